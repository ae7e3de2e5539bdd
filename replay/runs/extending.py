"""Takes a recorded run further, in place or as a branch."""

import filecmp
import shutil
from collections.abc import Mapping
from pathlib import Path

from ...kernels import Cell, InputError, World
from ...kernels.progress import Progress, no_progress
from ...kernels.world import require_count
from ..errors import OutputError
from ..files.output import staged_output
from ..files.pipes import is_pipe
from ..files.signals import held_signals
from ..format.chunks import FilePlan
from ..scenarios.open_plane import first_at_edge
from .publishing import Recorded, publishing
from .reader import open_replay
from .recorder import stop_for


def step(
    path: str | Path,
    steps: int = 1,
    *,
    output: str | Path | None = None,
    at: int | None = None,
    frame: int | None = None,
    rules: Mapping[str, object] | None = None,
    topology: str | None = None,
    paint: Mapping[Cell, bool | int] | None = None,
    force: bool = False,
    progress: Progress = no_progress,
) -> Recorded:
    """Make any edits, as one frame, then take `steps` Steps.

    The replay is extended in place, or branched into `output` from generation `at`. If its board
    was chosen to stand in for the open plane, Steps that reach the edge need a `topology`.
    """
    if output is None and (at, frame) != (None, None):
        raise InputError("going on from an earlier frame would drop the later ones; give -o NEW.h5")
    if output is None and is_pipe(Path(path)):
        raise InputError(f"{path} is a pipe, which cannot be extended; give -o NEW.h5")
    target, steps = Path(path if output is None else output), require_count(steps, "steps")
    open_replay(path).close()  # A bad input is refused before anything is created.
    inputs = [] if output is None else [path]
    with held_signals(), publishing(target, inputs, force, extends=output is None) as publication:
        # The input is read under the output's lock, or another writer's Steps could be lost.
        source = publication.enter_context(open_replay(path))
        start, plan = source.select(at, frame), FilePlan.of(source.store)
        edited = _edited(start.world, rules, topology, paint)
        if topology is not None:
            plan = plan._replace(open_plane=False)
        if plan.open_plane:
            _refuse_the_edge(edited or start.world, steps, progress)
        would_lose_data = output is None and source.store.has_additions()
        notes = _keep_original(target, start.generation) if would_lose_data else ()
        recorder = publication.continuing(plan, source, start)
        if edited:
            recorder.edit(edited)
        recorder.step(steps, progress)
    return Recorded(target, recorder.frames, recorder.world, notes)


def _edited(
    world: World,
    rules: Mapping[str, object] | None,
    topology: str | None,
    paint: Mapping[Cell, bool | int] | None,
) -> World | None:
    """The world after these edits, or None if none was asked for."""
    if not (rules or paint) and topology is None:
        return None
    if rules:
        world = world.with_rules(rules)
    if topology is not None:
        world = world.with_topology(topology)
    return world.paint(paint) if paint else world


def _refuse_the_edge(world: World, steps: int, progress: Progress) -> None:
    with held_signals() as signals:

        def watch(done: int, total: int) -> None:
            stop_for(signals)
            progress(done, total)

        reached = first_at_edge(world, steps, watch)
    if reached is not None:
        raise InputError(
            f"the pattern reaches the edge of its {world.grid} board at generation {reached}, and "
            "would then differ from the open plane",
            f"record it again with --steps {world.generation + steps} for a larger board, or give "
            "--topology torus or bounded to accept a finite world",
        )


def _keep_original(path: Path, generation: int) -> tuple[str, ...]:
    """Copy a replay that `step` would strip of others' additions, and return a note of it."""
    kept = path.with_suffix(f".at-{generation}{path.suffix}")
    if not kept.is_file():
        with staged_output(kept, is_replay=True, suffix=".copy", like=path) as partial:
            shutil.copyfile(path, partial)
    elif not filecmp.cmp(path, kept, shallow=False):
        raise OutputError(
            f"{path} holds data that lifereplay does not carry over, and {kept} exists",
            "move that away to make room for a backup, or give -o NEW.h5",
        )
    return (f"{path} held data that lifereplay does not carry over; the original is now {kept}",)
