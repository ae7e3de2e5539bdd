from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from . import options
from .failures import FAILED, TROUBLE
from .terminal import progress_bar, show, show_json, tell

if TYPE_CHECKING:
    from ..replay import Check


def verify(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Replays, or folders of them.")],
    against: Annotated[
        Path | None, Option("--against", metavar="GOLDEN.h5", help="Also require this very run.")
    ] = None,
    seeds: Annotated[
        Path | None,
        Option("--seeds", metavar="DIR", help="Run each scenario afresh against its golden."),
    ] = None,
    update: Annotated[
        bool, Option("--update", help="With --seeds: rewrite the goldens that changed.")
    ] = False,
    as_json: options.Json = False,
    junit: options.Junit = None,
    markdown: Annotated[
        Path | None,
        Option("--markdown", metavar="FILE", help="Also write a summary for a CI job's page."),
    ] = None,
    html: Annotated[
        Path | None,
        Option("--html", metavar="FILE", help="Also write a page to inspect each failure in."),
    ] = None,
) -> None:
    """Check replays by re-simulating every Step."""
    from .. import replay

    with progress_bar("Verifying") as progress:
        checks = replay.verify_all(
            paths, against=against, seeds=seeds, update=update, progress=progress
        )
    ok = all(check.ok for check in checks)
    if as_json:
        show_json({"ok": ok, "checks": checks})
    else:
        _show(checks)
    inputs = [path for path in (seeds, against) if path]
    for report, write in ((junit, replay.write_junit), (markdown, replay.write_markdown)):
        if report:
            write(checks, report, inputs=inputs)
    if html:
        from ..render.page import write_report

        write_report(checks, html, inputs)
    if not ok:
        raise Exit(TROUBLE if any(check.status == "error" for check in checks) else FAILED)


def _show(checks: list["Check"]) -> None:
    from ..replay.checking.goldens import status_totals

    for check in checks:
        if check.status == "error":
            tell(f"error: {check.summary}")
            continue
        status = check.status if check.ok else check.status.upper()
        show(f"{status:7} {check.path}: {check.summary}")
        if details := check.details():
            show(*(f"      {line}".rstrip() for line in details))
    if len(checks) > 1:
        show("", status_totals(checks))
