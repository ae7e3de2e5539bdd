"""The regime map: a tile for each combination of two swept settings, split by regime."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from ...kernels.measure.regime import RegimeName
from ...replay.surveys import Group, Survey
from ...replay.surveys.columns import value_text

# From Paul Tol's light scheme, which stays distinct for color-blind readers and under black text.
COLORS: dict[RegimeName, str] = {
    "extinct": "#bbbbbb",
    "settled": "#77aadd",
    "quiet": "#eedd88",
    "sustained": "#ee8866",
    "too short": "#ffaabb",
}
_TILE_INCHES, _TILE_SHARE = (0.8, 0.65), 0.94
_MOST_LABELED, _LONGEST_LEVEL_LABEL = 24, 10


def map_inches(survey: Survey) -> tuple[float, float]:
    across, upward = (min(len(values), _MOST_LABELED) for _, values in _axes_of(survey))
    return max(across * _TILE_INCHES[0] + 1, 5.5), upward * _TILE_INCHES[1] + 1.2


def draw_map(survey: Survey, part: SubFigure) -> None:
    """The first swept setting runs across and the second upward."""
    (x_name, xs), (y_name, ys) = _axes_of(survey)
    axes = part.subplots()
    _draw_tiles(axes, survey, xs, ys)
    for axis, name, values in ((axes.xaxis, x_name, xs), (axes.yaxis, y_name, ys)):
        ticks = range(0, len(values), -(-len(values) // _MOST_LABELED))
        axis.set_ticks(ticks, [value_text(values[tick]) for tick in ticks])
        axis.set_label_text(name)
    axes.set(xlim=(-0.5, len(xs) - 0.5), ylim=(-0.5, len(ys) - 0.5), frame_on=False)
    axes.tick_params(length=0)
    if len(xs) > 4 and max(len(value_text(x)) for x in xs) > _LONGEST_LEVEL_LABEL:
        for label in axes.get_xticklabels():
            label.set(rotation=20, horizontalalignment="right")
    part.legend(loc="outside lower center", ncols=len(COLORS), frameon=False)


def _axes_of(survey: Survey) -> list[tuple[str, tuple[Any, ...]]]:
    return [*survey.plan.axes.items(), ("", (None,)), ("", (None,))][:2]


def _draw_tiles(axes: Axes, survey: Survey, xs: Sequence[Any], ys: Sequence[Any]) -> None:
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
            _label_tile(axes, x, y, group)
        for each in survey.plan.left_out:
            axes.text(*position(each.swept), "invalid", ha="center", va="center", size=8, c="gray")


def _label_tile(axes: Axes, x: int, y: int, group: Group) -> None:
    """The commonest regime, its share, and that share's 95% interval."""
    name = max(group.regimes, key=group.regimes.__getitem__)
    share = f"{name}\n{100 * group.regimes[name] // group.runs}%"
    axes.text(x, y, share, ha="center", va="center", size=8)
    if group.trial.is_seeded:
        interval = f"({group.shares[name].percent_range})"
        axes.annotate(interval, (x, y), (0, -17), textcoords="offset points", ha="center", size=6.5)
