"""Checks many replays at once: alone, against one golden, or against their scenarios."""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeAlias

import msgspec

from ...kernels import InputError, LifeReplayError, World
from ..diffing.comparison import diff
from ..diffing.difference import Difference
from ..diffing.report import describe, headline
from ..errors import ForeignFile, Problem, UnreadableReplay
from ..files.control import Progress, no_progress
from ..files.output import is_hdf5, staged_output
from ..runs.recording import record
from ..scenarios.loading import Scenario
from .verification import verify

Status: TypeAlias = Literal["passed", "created", "updated", "failed", "error"]
_SUFFIXES = ".h5", ".hdf5"


class Check(msgspec.Struct, frozen=True):
    path: str
    status: Status
    """`error` when a file could not be read, `failed` when it is wrong or missing."""
    summary: str
    problems: tuple[Problem, ...] = ()
    difference: Difference | None = None
    seconds: float = 0.0

    @property
    def ok(self) -> bool:
        return self.status not in ("failed", "error")

    def details(self) -> list[str]:
        lines = [str(problem) for problem in self.problems[1:]]
        return lines + (describe(self.difference)[1:] if self.difference else [])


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
    jobs: dict[Path, Callable[[Progress], Check]] = {}
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        if seeds is None:
            found = {file: partial(_check_replay, file, against) for file in _replays(path)}
        else:
            pairs = _goldens(path, Path(seeds)).items()
            found = {file: partial(_check_golden, file, seed, update) for file, seed in pairs}
        jobs |= found or {path: partial(_check_nothing, path)}
    if not jobs:
        raise InputError("there is nothing to check; give at least one path")
    return [
        _attempted(path, job, _share(progress, done, len(jobs)))
        for done, (path, job) in enumerate(jobs.items())
    ]


def assert_golden(
    source: str | Path | Scenario | World, golden: str | Path, **options: Any
) -> None:
    """For tests: fail, saying where and why, unless `source` gives the run in `golden`.

    `source` is a replay, or anything that `record` takes, with its `options`.
    """
    __tracebackhide__ = True
    if isinstance(source, str | Path) and Path(source).is_file() and is_hdf5(Path(source)):
        if options:
            raise InputError(f"{next(iter(options))} cannot change a replay that is already made")
        check = _check_replay(Path(source), golden, no_progress)
    else:
        with _fresh_run(source, no_progress, **options) as fresh:
            check = _compared(Path(golden), fresh, "a fresh run", exactly=False)
    if not check.ok:
        raise AssertionError("\n".join([f"{check.path}: {check.summary}", *check.details()]))


def _replays(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(f for f in path.rglob("*") if f.suffix.lower() in _SUFFIXES)


def _goldens(path: Path, seeds: Path) -> dict[Path, Path]:
    """Each golden that is there or should be, with where its scenario should be."""
    if path.suffix.lower() in _SUFFIXES and not path.is_dir():
        return {path: seeds / f"{path.stem}.toml"}
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is not a golden; give the folder of goldens or one NAME.h5")
    present = _replays(path) if path.is_dir() else []
    pairs = {file: seeds / file.relative_to(path).with_suffix(".toml") for file in present}
    for seed in seeds.rglob("*"):
        if seed.suffix.lower() == ".toml" and seed not in pairs.values():
            pairs[path / seed.relative_to(seeds).with_suffix(".h5")] = seed
    return dict(sorted(pairs.items()))


def _share(progress: Progress, finished: int, jobs: int) -> Progress:
    return lambda done, total: progress(finished * 1000 + done * 1000 // (total or 1), jobs * 1000)


def _attempted(path: Path, job: Callable[[Progress], Check], progress: Progress) -> Check:
    began = time.perf_counter()
    try:
        check = job(progress)
    except LifeReplayError as error:
        check = Check(str(path), "error", str(error))
    return msgspec.structs.replace(check, seconds=round(time.perf_counter() - began, 3))


def _check_nothing(path: Path, progress: Progress) -> Check:
    return Check(str(path), "failed", "nothing to check: no replays or scenarios were found")


def _check_replay(path: Path, against: str | Path | None, progress: Progress) -> Check:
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
    with _fresh_run(seed, progress) as fresh:
        check = Check(str(golden), "created", f"recorded from {seed}")
        try:
            if golden.exists():
                check = _compared(golden, fresh, f"a fresh run of {seed}", exactly=True)
        except ForeignFile:
            raise
        except UnreadableReplay as error:
            check = Check(str(golden), "error", str(error))
        if check.status == "passed" or not update:
            return check
        with staged_output(golden, inputs=[seed], force=True, is_replay=True) as staged:
            shutil.copyfile(fresh, staged)
    return check if check.ok else msgspec.structs.replace(check, status="updated")


@contextmanager
def _fresh_run(source: Any, progress: Progress, **options: Any) -> Iterator[Path]:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="lifereplay-") as folder:
        yield record(source, Path(folder, "fresh.h5"), progress=progress, **options).path


def _compared(golden: Path, fresh: Path, label: str, exactly: bool) -> Check:
    """`exactly` also pins how the run was made and stored."""
    difference = msgspec.structs.replace(diff(golden, fresh), b=label)
    if difference.equal and not (exactly and difference.notes):
        return Check(str(golden), "passed", f"equal to {label}")
    names = ", ".join(note.name for note in difference.notes)
    summary = f"the same run, with another {names}" if difference.equal else headline(difference)
    return Check(str(golden), "failed", summary, (), difference)
