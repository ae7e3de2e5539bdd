"""Comparing a run with its golden from inside a test."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...kernels import InputError, World
from ...kernels.progress import no_progress
from ..files.kinds import is_hdf5
from ..files.output import quoted
from ..scenarios.loading import Scenario
from ..text import printable
from .discovery import REPLAY_SUFFIXES
from .goldens import Check, check_replay, compared, fresh_run, updated
from .pytest_plugin import FLAG, Updating


def assert_golden(
    source: str | Path | Scenario | World, golden: str | Path, **options: Any
) -> None:
    """For tests: fail, saying where and why, unless `source` gives the run in `golden`.

    `source` is a replay, or anything that `record` takes, with its `options`. Under
    `pytest --lifereplay-update`, a golden that is missing or different is recorded instead.
    """
    __tracebackhide__ = True
    golden, session = Path(golden), Updating.current
    with _replay_of(source, options) as (run, label, soundness):
        if soundness and not soundness.ok:
            check = check_replay(run, golden, no_progress) if golden.exists() else soundness
        elif session and _may_update(session, golden):
            check = updated(golden, run, label, exactly=False)
            if check.status != "passed":
                session.changes.append(printable(f"{check.status} {golden}: {check.summary}"))
        elif golden.exists():
            check = compared(golden, run, label, exactly=False)
        else:
            check = Check(str(golden), "failed", _no_golden(source, golden, options))
    if not check.ok:
        raise AssertionError("\n".join([f"{check.path}: {check.summary}", *check.details()]))


@contextmanager
def _replay_of(source: Any, options: dict[str, Any]) -> Iterator[tuple[Path, str, Check | None]]:
    """The run, what to call it, and its own check if we did not just make it."""
    if not (isinstance(source, str | Path) and is_hdf5(Path(source))):
        with fresh_run(source, no_progress, **options) as fresh:
            yield fresh, "a fresh run", None
    elif options:
        raise InputError(f"{next(iter(options))} cannot change a replay that is already made")
    else:
        yield Path(source), str(source), check_replay(Path(source), None, no_progress)


def _may_update(session: Updating, golden: Path) -> bool:
    """Once for each golden, so that two tests that disagree about it cannot both pass."""
    is_new = str(golden.resolve()) not in session.settled
    session.settled.add(str(golden.resolve()))
    return is_new and (golden.suffix.lower() in REPLAY_SUFFIXES or not golden.exists())


def _no_golden(source: object, golden: Path, options: dict[str, Any]) -> str:
    remedy = f"record it with pytest {FLAG}"
    if (
        isinstance(source, str | Path)
        and Path(source).name == f"{golden.stem}.toml"
        and not options
    ):
        seeds = quoted(Path(source).parent)
        remedy += f", or lifereplay verify {quoted(golden)} --seeds {seeds} --update"
    place = "" if golden.is_absolute() else f" (looked from {Path.cwd()})"
    return f"there is no golden yet{place}; {remedy}"
