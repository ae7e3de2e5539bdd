from typing import TYPE_CHECKING

from ..replay.text import aligned, counted
from . import options
from .terminal import show, show_json

if TYPE_CHECKING:
    from ..replay import Census, ObjectCount


def census(
    run: options.Run,
    at: options.At = None,
    frame: options.FrameIndex = None,
    as_json: options.Json = False,
) -> None:
    """Count the still lifes, oscillators and ships."""
    from .. import replay

    result = replay.census(run, at=at, frame=frame)
    if as_json:
        show_json(result)
    else:
        show(_heading(result), *_table(result), *_remainder(result))


def _heading(result: "Census") -> str:
    objects = counted(sum(each.count for each in result.objects), "object")
    return f"Generation {result.generation}: {counted(result.population, 'live cell')}, {objects}"


def _table(result: "Census") -> list[str]:
    header = ("Count", "Name", "Period", "Moves", "apgcode")
    return aligned([header, *map(_row, result.objects)], "  ") if result.objects else []


def _row(each: "ObjectCount") -> tuple[object, ...]:
    moves = "{},{}".format(*each.displacement) if each.moves else "-"
    return f"{each.count:,}", each.name or "-", each.period, moves, each.apgcode


def _remainder(result: "Census") -> list[str]:
    from ..kernels.measure.objects import REMAINDERS

    return [
        f"Not counted: {counted(cells, 'cell')} {REMAINDERS[reason]}"
        for reason, cells in result.remainder.items()
    ]
