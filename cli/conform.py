from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from . import options
from .failures import FAILED, TROUBLE
from .terminal import progress_bar, show, show_json, tell


def conform(
    family: Annotated[str, Argument(metavar="FAMILY", help="The family that it implements.")],
    command: Annotated[
        list[str] | None,
        Argument(metavar="-- COMMAND...", help="A program that answers one JSON request a line."),
    ] = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Ask only with this setting.")
    ] = None,
    size: Annotated[
        str | None, Option("--size", metavar="N|WxH", help="Ask only at this size.")
    ] = None,
    topology: options.Topology = None,
    exhaustive: Annotated[
        bool, Option("--exhaustive", help="Also ask about every neighborhood.")
    ] = False,
    timeout: Annotated[
        float, Option("--timeout", metavar="SECONDS", help="How long a small case may take.")
    ] = 10,
    save: Annotated[
        Path | None, Option("--save", metavar="DIR", help="Write a failure as replays and a page.")
    ] = None,
    force: options.Force = False,
    as_json: options.Json = False,
    junit: options.Junit = None,
    vectors: Annotated[
        Path | None,
        Option("--vectors", metavar="CASES.jsonl", help="Only write the cases and their answers."),
    ] = None,
) -> None:
    """Prove another implementation right, or find its smallest mistake."""
    from .. import replay

    rules = options.parse_rules(assignments)
    if vectors:
        if command or save or junit:
            raise BadParameter("it takes no COMMAND, --save or --junit", param_hint="--vectors")
        with progress_bar("Writing") as progress:
            count = replay.write_vectors(
                family, vectors, rules=rules, size=size, topology=topology,
                exhaustive=exhaustive, progress=progress,
            )  # fmt: skip
        show_json({"cases": count}) if as_json else show(f"wrote {count:,} cases to {vectors}")
        return
    if not command:
        raise BadParameter("give the program after --, as in -- node port.js", param_hint="COMMAND")
    with progress_bar("Checking") as progress:
        result = replay.conform(
            family, command, rules=rules, size=size, topology=topology,
            exhaustive=exhaustive, timeout=timeout, progress=progress,
        )  # fmt: skip
    show_json(result) if as_json else show(*result.lines())
    if junit:
        replay.write_junit([result.as_check()], junit, name="lifereplay conform", inputs=command)
    if save and result.failures:
        ours, theirs = replay.save_failure(result.failures[0], save, force=force)
        tell(f"saved {ours} and {theirs}")
        _save_page(ours, theirs, save / "diff.html")
    if not result.ok:
        raise Exit(TROUBLE if result.status == "error" else FAILED)


def _save_page(ours: Path, theirs: Path, page: Path) -> None:
    from ..render import render_diff
    from ..replay import InputError

    try:
        tell(f"open {render_diff(ours, theirs, page).path} to inspect the failure")
    except InputError as error:  # The verdict stands, even if the board is too large for a page.
        tell(f"no page: {error}")
