"""Checks many replays at once: alone, against one golden, or against their scenarios."""

import os
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeAlias

import msgspec

from ...kernels import InputError, LifeReplayError
from ...kernels.progress import Progress, no_progress
from ..diffing.comparison import diff
from ..diffing.difference import Difference
from ..diffing.report import describe
from ..diffing.verdict import headline
from ..errors import ForeignFile, Problem, UnreadableReplay
from ..files.output import staged_output
from ..files.pipes import keeping_pipes
from ..runs.recording import record
from ..text import counted
from .discovery import REPLAY_SUFFIXES, Listing, pairs_of
from .verification import verify

Status: TypeAlias = Literal["passed", "created", "updated", "failed", "error"]
_Job: TypeAlias = "Callable[[Progress], Check] | Check"
"""The work that gives a check, or the check itself if it takes none."""


class Check(msgspec.Struct, frozen=True):
    path: str
    status: Status
    """`error` when a file could not be read, `failed` when it is wrong or missing."""
    summary: str
    problems: tuple[Problem, ...] = ()
    difference: Difference | None = None
    seconds: float = 0.0
    scenario: str | None = None
    """The file that was run afresh to check it."""

    @property
    def ok(self) -> bool:
        return self.status not in ("failed", "error")

    def details(self) -> list[str]:
        lines = [str(problem) for problem in self.problems[1:]]
        return lines + (describe(self.difference)[1:] if self.difference else [])


@keeping_pipes()
def verify_all(
    paths: str | Path | Iterable[str | Path],
    *,
    against: str | Path | None = None,
    seeds: str | Path | None = None,
    update: bool = False,
    progress: Progress = no_progress,
) -> list[Check]:
    """One check for each replay in `paths`, which may be folders. A failure stops no other."""
    if update and seeds is None:
        raise InputError("--update records goldens from their scenarios; give --seeds too")
    if against is not None and seeds is not None:
        raise InputError("--against and --seeds were both given; give one of them")
    if seeds is not None and not Path(seeds).is_dir():
        raise InputError(f"{seeds} is not a folder; give --seeds the folder of TOML scenarios")
    jobs: dict[Path, _Job] = {}
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        nothing = Check(str(path), "failed", "nothing to check: no replays or scenarios were found")
        jobs |= _jobs(path, against, seeds, update) or {path: nothing}
    if not jobs:
        raise InputError("there is nothing to check; give at least one path")
    return [
        _attempted(path, job, _share(progress, done, len(jobs)))
        for done, (path, job) in enumerate(jobs.items())
    ]


def status_totals(checks: Sequence[Check]) -> str:
    """Such as `3 replays: 2 passed, 1 failed`."""
    counts = Counter(check.status for check in checks)
    return f"{counted(len(checks), 'replay')}: " + ", ".join(f"{n} {s}" for s, n in counts.items())


def failures_first(checks: Iterable[Check]) -> list[Check]:
    """In a report's order: those that are not ok, those that changed a golden, then the rest."""
    return sorted(checks, key=lambda check: (check.ok, check.status == "passed"))


def files_behind(checks: Iterable[Check], inputs: Iterable[str | Path]) -> list[Path]:
    """What a report must not replace: the checked files, and those in or under `inputs`."""
    paths = [*inputs, *(check.path for check in checks)]
    return [file for path in paths for file in Listing(Path(path)).files]


def _jobs(
    path: Path, against: str | Path | None, seeds: str | Path | None, update: bool
) -> dict[Path, _Job]:
    jobs: dict[Path, _Job]
    if seeds is not None:
        pairs, obstacles = _goldens(path, Path(seeds))
        jobs = {file: partial(_check_golden, file, seed, update) for file, seed in pairs.items()}
    elif os.path.isdir(path):
        listing = Listing(path)
        replays, obstacles = listing.ending_in(*REPLAY_SUFFIXES), listing.obstacles
        jobs = {file: partial(check_replay, file, against) for file in replays}
    else:
        return {path: partial(check_replay, path, against)}
    return jobs | {each: Check(str(each), "error", why) for each, why in obstacles.items()}


def _goldens(path: Path, seeds: Path) -> tuple[dict[Path, Path], dict[Path, str]]:
    if path.suffix.lower() in REPLAY_SUFFIXES and not path.is_dir():
        return {path: seeds / f"{path.stem}.toml"}, {}
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is not a golden; give the folder of goldens or one NAME.h5")
    return pairs_of(path, seeds)


def _share(progress: Progress, finished: int, jobs: int) -> Progress:
    return lambda done, total: progress(finished * 1000 + done * 1000 // (total or 1), jobs * 1000)


def _attempted(path: Path, job: _Job, progress: Progress) -> Check:
    began = time.perf_counter()
    try:
        check = job if isinstance(job, Check) else job(progress)
    except LifeReplayError as error:
        check = Check(str(path), "error", str(error))
    except PermissionError:
        check = Check(str(path), "error", f"{path} may not be read; check its folder's permissions")
    return msgspec.structs.replace(check, seconds=round(time.perf_counter() - began, 3))


def check_replay(path: Path, against: str | Path | None, progress: Progress) -> Check:
    """Verify a replay, and compare it with the golden `against` if there is one."""
    result = verify(path, progress)
    difference = None if against is None else diff(against, path, progress=progress)
    difference = None if difference and difference.equal else difference
    if result.problems:
        return Check(str(path), "failed", str(result.problems[0]), result.problems, difference)
    if difference:
        return Check(str(path), "failed", headline(difference), (), difference)
    return Check(str(path), "passed", str(result) + (f", equal to {against}" if against else ""))


def _check_golden(golden: Path, seed: Path, update: bool, progress: Progress) -> Check:
    if not seed.is_file():
        return Check(str(golden), "failed", f"orphaned: {seed} is gone; restore it or delete this")
    if not golden.exists() and not update:
        return Check(
            str(golden), "failed", f"missing: {seed} has no golden; record it with --update"
        )
    with fresh_run(seed, progress) as fresh:
        compare = partial(updated, inputs=[seed]) if update else compared
        check = compare(golden, fresh, f"a fresh run of {seed}", exactly=True)
    return msgspec.structs.replace(check, scenario=str(seed))


def updated(
    golden: Path, fresh: Path, label: str, exactly: bool, inputs: Iterable[Path] = ()
) -> Check:
    """Make `golden` a copy of `fresh` unless it is already the same run, and say how it changed."""
    check = Check(str(golden), "created", f"recorded from {label}")
    try:
        if golden.exists():
            check = compared(golden, fresh, label, exactly)
    except ForeignFile:
        raise
    except UnreadableReplay as error:
        check = Check(str(golden), "error", error.cause)
    if check.status != "passed":
        with staged_output(golden, inputs=inputs, force=True, is_replay=True) as staged:
            shutil.copyfile(fresh, staged)
    return check if check.ok else msgspec.structs.replace(check, status="updated")


@contextmanager
def fresh_run(source: Any, progress: Progress, **options: Any) -> Iterator[Path]:
    """Record `source` into a file that lasts for the block."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="lifereplay-") as folder:
        yield record(source, Path(folder, "fresh.h5"), progress=progress, **options).path


def compared(golden: Path, fresh: Path, label: str, exactly: bool) -> Check:
    """Whether `fresh` is the golden's run. `exactly` also pins how it was made and stored."""
    difference = msgspec.structs.replace(diff(golden, fresh), b=label)
    if difference.equal and not (exactly and difference.notes):
        return Check(str(golden), "passed", f"equal to {label}")
    names = ", ".join(note.name for note in difference.notes)
    summary = f"the same run, with another {names}" if difference.equal else headline(difference)
    return Check(str(golden), "failed", summary, (), difference)
