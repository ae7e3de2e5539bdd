"""Cases and failures as files."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from ....kernels import AnyFamily, World
from ....kernels.grid import Size
from ....kernels.packing import OCCUPANCY
from ....kernels.progress import Progress, no_progress
from ...exchange.importing import import_run
from ...files.output import staged_output
from ...runs.publishing import recording
from .protocol import arrays_of, spelled_reply
from .result import Failure
from .scope import Scope
from .suite import Suite


def write_vectors(
    family: str | AnyFamily,
    path: str | Path,
    *,
    rules: Mapping[str, object] | None = None,
    size: Size | None = None,
    topology: str | None = None,
    exhaustive: bool = False,
    progress: Progress = no_progress,
) -> int:
    """Write `conform`'s requests, one a line, each with its reply under `expected`; count them."""
    suite, count = Suite(Scope.of(family, rules, size, topology), exhaustive), 0
    with staged_output(path) as partial, partial.open("wb") as file:
        for case in suite.cases(progress):
            vector = case.request() | {"expected": spelled_reply(case.expected)}
            file.write(msgspec.json.encode(vector) + b"\n")
            count += 1
    return count


def save_failure(
    failure: Failure,
    folder: str | Path,
    *,
    family: AnyFamily | None = None,
    force: bool = False,
) -> tuple[Path, Path]:
    """Write `ours.h5` and `theirs.h5`, and return their paths. Give an unregistered `family`."""
    request, ours, theirs = failure.request, Path(folder, "ours.h5"), Path(folder, "theirs.h5")
    width, kind = request["width"], family or request["family"]
    settings = {
        k: request[k] for k in ("rules", "topology", "matching", "generation") if k in request
    }
    board = arrays_of(request, width)[OCCUPANCY]
    world = World.create(kind, cells=board, seed=None, name="conformance case", **settings)
    with recording(world, ours, force=force) as recorder:
        recorder.step(request["steps"])

    # A program that skipped the shorter requests is taken to agree with us until the last Step.
    earlier = [arrays_of(reply, width) for reply in failure.earlier_replies]
    if len(earlier) != request["steps"] - 1:
        earlier = [{OCCUPANCY: world.step(count).board} for count in range(1, request["steps"])]
    replies = [*earlier, arrays_of(failure.reply, width)]
    names = [name for name in replies[-1] if all(name in reply for reply in replies)]
    evidence = {name: [reply[name] for reply in replies] for name in names}
    boards = [board, *evidence.pop(OCCUPANCY)]
    import_run(boards, theirs, family=kind, evidence=evidence, force=force, **settings)
    return ours, theirs
