from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from ..replay.text import aligned, counted
from . import options
from .terminal import progress_bar, show, tell

if TYPE_CHECKING:
    from ..replay.surveys import Group, Survey


def survey(
    source: options.Source,
    output: Annotated[
        Path, Option("--output", "-o", metavar="TABLE.csv", help="The table to write or resume.")
    ],
    seeds: Annotated[
        str, Option("--seeds", "--seed", metavar="A-B,C", help="The seeds to run.")
    ] = "1-100",
    sweep: Annotated[
        list[str] | None,
        Option("--sweep", metavar="KEY=A,B", help="Vary a rule, density, size or topology."),
    ] = None,
    steps: Annotated[int, Option("--steps", "-n", metavar="N", help="Steps in each run.")] = 2000,
    size: options.Size = None,
    density: options.Density = None,
    topology: options.Topology = None,
    pattern: options.Pattern = None,
    rules: options.Set = None,
    plot: Annotated[
        Path | None,
        Option("--plot", metavar="FILE", help="Draw a regime map as .png, .svg or .pdf."),
    ] = None,
    workers: Annotated[
        int | None, Option("--workers", "-j", metavar="N", help="By default one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, Option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")
    ] = None,
) -> None:
    """Classify many runs without storing them."""
    from .. import replay

    swept = _parse_sweeps(sweep or [])
    if plot:
        from ..render.charts.regime_map import regime_map, require_mappable

        require_mappable(plot, len(swept), output)
    with progress_bar("Surveying") as progress:
        result = replay.survey(
            source,
            output,
            seeds=seeds,
            sweep=swept,
            steps=steps,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            size=size,
            density=density,
            topology=topology,
            pattern=pattern,
            rules=options.parse_rules(rules),
        )
    for note in result.plan.notes:
        tell(f"note: {note}")
    show(*_heading(result), "", *aligned(_summary(result)))
    if plot:
        show("", f"{regime_map(result, plot)}: regime map")


def _parse_sweeps(assignments: list[str]) -> dict[str, str]:
    sweep: dict[str, str] = {}
    for assignment in assignments:
        key, equals, values = assignment.partition("=")
        if not equals:
            raise BadParameter(f"{assignment!r} is not KEY=A,B", param_hint="--sweep")
        if key in sweep:
            raise BadParameter(f"{key} is swept twice", param_hint="--sweep")
        sweep[key] = values
    return sweep


def _heading(result: "Survey") -> list[str]:
    plan = result.plan
    resumed = f", {result.resumed:,} already in the table" if result.resumed else ""
    runs = f"{counted(plan.runs, 'run')} of {counted(plan.steps, 'Step')}"
    lines = [f"{result.path}: {plan.family.title}, {runs}{resumed}"]
    if plan.left_out:
        invalid = counted(len(plan.left_out), "invalid combination")
        lines.append(f"Left out {invalid}; first: {plan.left_out[0].cause}")
    return lines


def _summary(result: "Survey") -> list[list[object]]:
    rows = [_summary_row(result, group) for group in result.groups]
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def _summary_row(result: "Survey", group: "Group") -> dict[str, object]:
    from ..replay.surveys.results import value_text

    means = {name: f"{mean:,.1f}" for name, mean in group.means.items()}
    return {
        **dict(zip(result.plan.axes, map(value_text, group.swept), strict=True)),
        **{name: group.regimes[name] or "-" for name in result.regimes},
        "settled_at": "-" if group.settled_at is None else group.settled_at,
        **means,
        "activity": f"{group.means['activity']:.1%}",
    }
