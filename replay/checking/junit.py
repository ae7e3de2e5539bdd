"""Checks as the JUnit XML that CI services display."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..files.output import staged_output
from ..text import printable
from .goldens import Check, files_behind


def write_junit(
    checks: Sequence[Check],
    path: str | Path,
    inputs: Iterable[str | Path] = (),
    name: str = "lifereplay verify",
) -> None:
    """Write a suite called `name`, with a case for each check. It replaces none of `inputs`."""
    from xml.etree import ElementTree

    statuses = [check.status for check in checks]
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        name=printable(name),
        tests=str(len(checks)),
        failures=str(statuses.count("failed")),
        errors=str(statuses.count("error")),
    )
    for check in checks:
        case = ElementTree.SubElement(
            suite,
            "testcase",
            classname="lifereplay",
            name=printable(check.path),
            time=str(check.seconds),
        )
        if not check.ok:
            tag = "error" if check.status == "error" else "failure"
            failure = ElementTree.SubElement(case, tag, message=printable(check.summary))
            failure.text = "\n".join(map(printable, [check.summary, *check.details()]))
    ElementTree.indent(root)
    with staged_output(path, inputs=files_behind(checks, inputs)) as partial:
        ElementTree.ElementTree(root).write(partial, encoding="utf-8", xml_declaration=True)
