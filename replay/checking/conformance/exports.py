"""Cases and failures as files."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from ....kernels import AnyFamily, World
from ....kernels.grid import Size
from ....kernels.packing import OCCUPANCY
from ...exchange.importing import import_run
from ...files.control import Progress, no_progress
from ...files.output import staged_output
from ...runs.publishing import recording
from .protocol import cells_of, spelled_reply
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
    shape, kind = (request["height"], request["width"]), family or request["family"]
    settings = {
        k: request[k] for k in ("rules", "topology", "matching", "generation") if k in request
    }
    board = cells_of(request["board"]).reshape(shape)
    world = World.create(kind, cells=board, seed=None, name="conformance case", **settings)
    with recording(world, ours, force=force) as recorder:
        recorder.step(request["steps"])

    # A program that skipped the shorter requests is taken to agree with us until the last Step.
    earlier = failure.earlier_replies
    if len(earlier) != request["steps"] - 1:
        steps = (world.step(count) for count in range(1, request["steps"]))
        earlier = tuple(spelled_reply({OCCUPANCY: step.board}) for step in steps)
    replies = [*earlier, failure.reply]
    evidence = {
        name: [cells_of(reply["evidence"][name]).reshape(shape) for reply in replies]
        for name in failure.reply["evidence"]
        if all(name in reply["evidence"] for reply in replies)
    }
    boards = [board, *(cells_of(reply["board"]).reshape(shape) for reply in replies)]
    import_run(boards, theirs, family=kind, evidence=evidence, force=force, **settings)
    return ours, theirs
