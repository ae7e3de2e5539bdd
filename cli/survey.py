from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from . import options
from .terminal import progress_bar, show, tell_notes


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
        Option(
            "--sweep",
            metavar="KEY=A,B",
            help="Vary a rule, family, pattern, density, size or topology.",
        ),
    ] = None,
    steps: Annotated[int, Option("--steps", "-n", metavar="N", help="Steps in each run.")] = 2000,
    size: options.Size = None,
    density: options.Density = None,
    topology: options.Topology = None,
    pattern: options.Pattern = None,
    rules: options.Set = None,
    perturb: Annotated[
        bool, Option("--perturb", help="Also follow a copy of each run with one cell flipped.")
    ] = False,
    census: Annotated[
        Path | None,
        Option("--census", metavar="OBJECTS.csv", help="Total the objects that the runs leave."),
    ] = None,
    plot: Annotated[
        Path | None,
        Option("--plot", metavar="FILE", help="Chart the results as .png, .svg or .pdf."),
    ] = None,
    panel: Annotated[
        list[str] | None,
        Option("--panel", metavar="A,B", help="Chart only these: map, active, damage, objects."),
    ] = None,
    dpi: options.Dpi = None,
    workers: Annotated[
        int | None, Option("--workers", "-j", metavar="N", help="By default one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, Option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")
    ] = None,
) -> None:
    """Classify many runs without storing them."""
    from .. import replay
    from ..replay.surveys.summary import summary_lines

    swept, dpi = _parse_sweeps(sweep or []), options.chart_dpi(dpi, plot)
    panels = [name for names in panel or [] for name in names.split(",")]
    if plot:
        from ..render.charts.survey_chart import chosen_panels, require_survey_chart, survey_chart

        require_survey_chart(plot, dpi, [output, census] if census else [output])
        chosen_panels(panels, len(swept), perturb, bool(census))
    elif panels:
        raise BadParameter("there is no chart; add --plot FILE", param_hint="--panel")
    with progress_bar("Surveying") as progress:
        result = replay.survey(
            source,
            output,
            seeds=seeds,
            sweep=swept,
            steps=steps,
            perturb=perturb,
            census=census or False,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            size=size,
            density=density,
            topology=topology,
            pattern=pattern,
            rules=options.parse_rules(rules),
        )
    tell_notes(result.plan.notes)
    show(*summary_lines(result))
    if plot:
        show("", f"{survey_chart(result, plot, panels, dpi)}: chart")


def _parse_sweeps(assignments: list[str]) -> dict[str, str]:
    sweep: dict[str, str] = {}
    for assignment in assignments:
        key, values = options.split_assignment(assignment, "--sweep", "KEY=A,B")
        if key in sweep:
            raise BadParameter(f"{key} is swept twice", param_hint="--sweep")
        sweep[key] = values
    return sweep
