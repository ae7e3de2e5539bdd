from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..replay.text import aligned, counted
from . import options
from .terminal import progress_bar, show, show_json

if TYPE_CHECKING:
    from ..replay import ObjectCount, Summary


def info(
    run: options.Run,
    as_json: options.Json = False,
    regime: Annotated[
        bool | None,
        Option(
            "--regime/--no-regime", help="Classify the run; by default, unless it is very long."
        ),
    ] = None,
    plot: Annotated[
        Path | None,
        Option("--plot", metavar="FILE", help="Chart the run as .png, .svg or .pdf."),
    ] = None,
    dpi: options.Dpi = None,
) -> None:
    """Describe a replay and its regime."""
    from .. import replay

    dpi = options.chart_dpi(dpi, plot)
    with progress_bar("Measuring") as progress:
        summary = replay.info(run, regime, progress)
        if plot:
            from ..render import run_chart

            run_chart(run, plot, progress, dpi)
    if as_json:
        show_json(summary)
    else:
        chart = [("Chart", plot)] if plot else []
        show(summary.path, *aligned([*_rows(summary).items(), *chart], "  "))


def _rows(run: "Summary") -> dict[str, str]:
    from ..kernels.rules import rules_text
    from ..kernels.settings import opening_text

    stride = f", each {run.stride} generations" if run.stride > 1 else ""
    return {
        "Family": run.family,
        "Rules": rules_text(run.rules),
        "Board": f"{run.size[0]}x{run.size[1]} {run.topology}",
        "Opening": opening_text(run.opening, run.seed, run.density),
        "Generations": f"{run.first_generation} to {run.last_generation}",
        "Frames": f"{run.frames:,}{stride}, {counted(run.edits, 'edit')}",
        "Population": f"{run.opening_population:,} at first, {run.population:,} at last",
        "Regime": _regime(run),
        **({"Moves": "; ".join(map(_ship, run.ships))} if run.ships else {}),
        "Evidence": ", ".join(run.evidence) or "none",
        "File": f"format {run.version[0]}.{run.version[1]}, {run.origin} by {run.producer}, "
        f"{run.bytes / 1e6:.2f} MB",
        "Digest": run.digest,
    }


def _regime(run: "Summary") -> str:
    if run.regime is None:
        return "not measured; pass --regime"
    since_edit = f"; {counted(run.regime.steps, 'Step')} since the last edit" if run.edits else ""
    return f"{run.regime}{since_edit}"


def _ship(ship: "ObjectCount") -> str:
    pace = "by {},{} every ".format(*ship.displacement) + counted(ship.period, "Step")
    return f"{counted(ship.count, ship.name or f'{ship.apgcode} ship')}, {pace}"
