"""The regime map: a tile for each combination of two swept settings, split by regime."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...kernels import InputError
from ...kernels.measure.regime import RegimeName
from .chart_file import chart, require_chart_format

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ...replay.surveys import Group, Survey

# From Paul Tol's light scheme, which stays distinct for color-blind readers and under black text.
COLORS: dict[RegimeName, str] = {
    "extinct": "#bbbbbb",
    "settled": "#77aadd",
    "quiet": "#eedd88",
    "sustained": "#ee8866",
    "too short": "#ffaabb",
}
_TILE_INCHES, _TILE_SHARE = (0.8, 0.5), 0.94
_MOST_LABELED = 24


def require_mappable(path: str | Path, swept_settings: int, table: str | Path | None) -> None:
    """Refuse a map that could not be drawn, so that a long survey need not run to find out."""
    require_chart_format(Path(path))
    if swept_settings > 2:
        raise InputError(
            f"a regime map shows two swept settings, not {swept_settings}; sweep fewer"
        )
    if table is not None and Path(path).resolve() == Path(table).resolve():
        raise InputError(f"{path} cannot be both the table and the map; choose another path")


def regime_map(survey: "Survey", path: str | Path) -> Path:
    """Draw the first swept setting across and the second upward, as .png, .svg or .pdf."""
    from ...replay.surveys.results import value_text

    plan, path = survey.plan, Path(path)
    require_mappable(path, len(plan.axes), survey.path)
    (x_name, xs), (y_name, ys) = [*plan.axes.items(), ("", (None,)), ("", (None,))][:2]
    width = max(min(len(xs), _MOST_LABELED) * _TILE_INCHES[0] + 1, 5.5)
    height = min(len(ys), _MOST_LABELED) * _TILE_INCHES[1] + 1.7
    inputs = [*plan.files, *([survey.path] if survey.path else [])]
    with chart(path, _title(survey), (width, height), inputs) as figure:
        axes = figure.subplots()
        _draw_tiles(axes, survey, xs, ys)
        for axis, name, values in ((axes.xaxis, x_name, xs), (axes.yaxis, y_name, ys)):
            ticks = range(0, len(values), -(-len(values) // _MOST_LABELED))
            axis.set_ticks(ticks, [value_text(values[tick]) for tick in ticks])
            axis.set_label_text(name)
        axes.set(xlim=(-0.5, len(xs) - 0.5), ylim=(-0.5, len(ys) - 0.5), frame_on=False)
        axes.tick_params(length=0)
        figure.legend(loc="outside lower center", ncols=len(COLORS), frameon=False)
    return path


def _title(survey: "Survey") -> list[str]:
    from ...replay.surveys.results import value_text

    plan = survey.plan
    trial = next(iter(plan.trials.values()))
    shown = {key: trial.settings[key] for key in ("size", "topology", "density")}
    fixed = [
        f"{key}={value_text(value)}"
        for key, value in (shown | trial.rules.changes()).items()
        if key not in plan.axes and value is not None
    ]
    seeds = f"{len(plan.seeds):,} seed{'s' * (len(plan.seeds) > 1)}"
    return [f"{plan.family.title}: {seeds}, {plan.steps:,} Steps", "  ".join(fixed)]


def _draw_tiles(axes: "Axes", survey: "Survey", xs: Sequence[Any], ys: Sequence[Any]) -> None:
    def position(swept: tuple[Any, ...]) -> tuple[int, int]:
        x, y = (*swept, None, None)[:2]
        return xs.index(x), ys.index(y)

    tiles = {position(group.swept): group for group in survey.groups}
    left = [x - _TILE_SHARE / 2 for x, _ in tiles]
    for name in survey.regimes:
        widths = [_TILE_SHARE * group.regimes[name] / group.runs for group in tiles.values()]
        axes.barh([y for _, y in tiles], widths, _TILE_SHARE, left, color=COLORS[name], label=name)
        left = [edge + width for edge, width in zip(left, widths, strict=True)]
    if max(len(xs), len(ys)) <= _MOST_LABELED:
        for (x, y), group in tiles.items():
            axes.text(x, y, _commonest(group), ha="center", va="center", size=8)
        for each in survey.plan.left_out:
            axes.text(*position(each.swept), "invalid", ha="center", va="center", size=8, c="gray")


def _commonest(group: "Group") -> str:
    name = max(group.regimes, key=group.regimes.__getitem__)
    return f"{name}\n{100 * group.regimes[name] // group.runs}%"
