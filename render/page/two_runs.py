"""The page of two runs and their difference."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ...kernels.progress import Progress, no_progress
from ...kernels.world import MAX_GENERATION
from ...replay import DamagedReplay, Difference, Replay
from ..figures.contrast import EVIDENCE, ONLY_A, ONLY_B, are_alike
from ..sessions.panes import difference_key
from ..sessions.recording import Recording
from ..sessions.side_by_side import SideBySide
from .document import Page
from .limits import TooLong, require_board, require_room
from .payload import Payload, RunPart

WHOLE, SHORT = MAX_GENERATION, 200
"""How many generations a page holds on each side of where the runs part."""
_REACHES = WHOLE, 2000, SHORT, 20, 2, 0


def diff_page(
    a: Replay,
    b: Replay,
    difference: Difference,
    *,
    reach: int = WHOLE,
    names: Sequence[str] = (),
    progress: Progress = no_progress,
) -> Page:
    """A page that opens where the runs part, with as much around it as fits within `reach`."""
    require_board(a)
    session = SideBySide(Recording(a), Recording(b), difference, names)
    start = session.ruler.locate(session.position)
    contrast = {
        "comparison": session.comparison,
        "labels": session.labels,
        **difference_key(a.family),
        "kinds": {"onlyA": ONLY_A, "onlyB": ONLY_B, "evidence": EVIDENCE},
        "sameFamily": are_alike(a.family, b.family),
    }
    for each in _REACHES[_REACHES.index(reach) : -1]:
        # Damage elsewhere in a run must not hide where it parts from the other.
        with suppress(TooLong, DamagedReplay):
            return _page((a, b), start, each, contrast, progress)
    return _page((a, b), start, 0, contrast, progress)


def _page(
    runs: tuple[Replay, Replay],
    start: tuple[int, int],
    reach: int,
    contrast: dict[str, Any],
    progress: Progress,
) -> Page:
    payload, spans = Payload(), [_span(run, start[0], reach) for run in runs]
    for run, span in zip(runs, spans, strict=True):
        require_room(run, *span)
    a, b = (RunPart(payload, run, *span, progress) for run, span in zip(runs, spans, strict=True))
    first, last = min(span[0] for span in spans), max(span[1] for span in spans)
    is_whole = spans == [run.span() for run in runs]
    text = payload.text(
        runs=[a.data(), b.data()],
        start=start,
        contrast=contrast | {"ruler": a.ruler.joined(b.ruler)},
        catalog={},
        notes=[] if is_whole else [f"This page holds only generations {first:,} to {last:,}."],
    )
    size = runs[0].grid.width, runs[0].grid.height
    return Page(range(first, last + 1), size, tuple(run.path for run in runs), text)


def _span(run: Replay, middle: int, reach: int) -> tuple[int, int]:
    first, last = run.span()
    return min(max(middle - reach, first), last), max(min(middle + reach, last), first)
