"""The two runs that show why a check failed."""

from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from ... import replay
from ...kernels.progress import no_progress
from ...replay import Check
from ...replay.checking.goldens import fresh_run
from ...replay.text import printable
from .document import Page
from .limits import require_board
from .two_runs import SHORT, diff_page

_STEPS_PAST_A_PROBLEM = 20


def failure_page(check: Check) -> Page | None:
    """A comparison that opens on the failure; None if it lies in no Step, as of a missing file."""
    if check.status != "failed":
        return None
    frame = next((problem.frame for problem in check.problems if problem.frame), None)
    if frame and (page := _beside_its_rules(check.path, frame)):
        return page
    if not (difference := check.difference):
        return None
    with replay.open(difference.a, "order") as a:
        require_board(a)
        if not check.scenario:
            with replay.open(difference.b, "order") as b:
                return diff_page(a, b, difference, reach=SHORT)
        with fresh_run(check.scenario, no_progress) as fresh, replay.open(fresh) as b:
            names = printable(a.path.name), "a fresh run"
            return diff_page(a, b, difference, reach=SHORT, names=names)


def _beside_its_rules(path: str, frame: int) -> Page | None:
    """The replay, and what its rules make of the frame before the wrong one."""
    with replay.open(path, "order") as stored, TemporaryDirectory(prefix="lifereplay-") as folder:
        require_board(stored)
        if (wrong := stored[frame]).event != "step":
            return None
        world, right = stored[frame - 1].world, Path(folder, "right.h5")
        last = min(wrong.generation + _STEPS_PAST_A_PROBLEM, stored.last_generation)
        with replay.recording(world, right, every=stored.stride) as recorder:
            recorder.step(last - world.generation)
        with replay.open(right) as expected:
            # That one run is shorter is our own doing.
            difference = replace(replay.diff(expected, stored), settings=())
            names = "what the rules give", printable(stored.path.name)
            return diff_page(expected, stored, difference, reach=SHORT, names=names)
