"""What the latest changes replaced, so that they can be taken back."""

from typing import NamedTuple

from ...kernels.world import Start
from .journal import Journal, Moment
from .openings import Opener

_MAX_UNDOS, _MAX_CELLS = 100, 1 << 24


class Before(NamedTuple):
    """All that a change can replace."""

    journal: Journal
    shown: Moment
    start: Start
    opener: Opener


def with_undo(undos: list[Before], latest: Before) -> list[Before]:
    """`undos` and then `latest`, without the oldest where they would take too much memory."""
    if undos:  # Checkpoints only save time, and may be large.
        undos[-1].journal.checkpoints.forget_from(0)
    kept = undos[-_MAX_UNDOS + 1 :]
    while sum(each.shown.world.grid.cells for each in kept) > _MAX_CELLS:
        del kept[0]
    return [*kept, latest]
