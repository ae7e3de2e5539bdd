"""How much a page can hold."""

from ...kernels import InputError
from ...replay import Replay
from .stretches import Break, stretches

MAX_CELLS = 1 << 20
MAX_STEPS, MAX_CELL_STEPS = 1_000_000, 1 << 33
MAX_STORED_FRAMES, MAX_STORED_BYTES = 10_000, 32_000_000


class TooLong(InputError):
    """A page could hold a shorter part of this run."""


def require_board(run: Replay) -> None:
    if run.grid.cells > MAX_CELLS:
        raise InputError(
            f"{run.path} is {run.grid}, and a page holds at most {MAX_CELLS:,} cells (1024x1024)",
            "use lifereplay view, or draw a picture",
        )


def require_room(run: Replay, first: int, last: int) -> None:
    require_board(run)
    if last - first > (most := min(MAX_STEPS, MAX_CELL_STEPS // run.grid.cells)):
        raise TooLong(
            f"a page holds at most {most:,} Steps of a {run.grid} board, not {last - first:,}",
            f"choose a part, such as --from {first} --to {first + most}",
        )


def require_few_breaks(run: Replay, first: int, last: int) -> None:
    if len(run) > MAX_STORED_FRAMES:
        breaks = (each for each in stretches(run, first, last) if isinstance(each, Break))
        for count, each in enumerate(breaks, 1):
            require_storage(count, 0, each.generation)


def require_storage(frames: int, size: int, generation: int) -> None:
    """`frames` and `size`, in bytes, are what the page stores as far as `generation`."""
    if frames > MAX_STORED_FRAMES or size > MAX_STORED_BYTES:
        raise TooLong(
            f"a page stores at most {MAX_STORED_FRAMES:,} edits and wrong Steps, in "
            f"{MAX_STORED_BYTES // 10**6} MB, which this run passes at generation {generation:,}",
            "choose a part with --from and --to",
        )
