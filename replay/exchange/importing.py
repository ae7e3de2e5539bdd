"""Stores a run that another program made, exactly as given, so that it can be verified."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...kernels import AnyFamily, Cells, Grid, InputError, World, family_named
from ...kernels.errors import unknown
from ...kernels.grid import small_integers
from ...kernels.world import MAX_GENERATION
from ..files.control import Progress, no_progress
from ..files.output import staged_output
from ..format.block import given_block
from ..format.chunks import Plan
from ..format.schema import OCCUPANCY, OPENING, STEP, array_bits
from ..format.writer import require_room, writing
from ..runs.recording import Recorded

_BOARD_NAMES = (OCCUPANCY, "boards", "arr_0")


def import_run(
    boards: str | Path | Iterable[ArrayLike],
    path: str | Path,
    *,
    family: str | AnyFamily,
    rules: Mapping[str, object] | None = None,
    topology: str | None = None,
    seed: int | None = None,
    matching: str | Path | ArrayLike | None = None,
    generation: int | None = None,
    evidence: Mapping[str, Iterable[ArrayLike]] | None = None,
    force: bool = False,
    progress: Progress = no_progress,
) -> Recorded:
    """Import consecutive `[y, x]` boards from an iterable, a `.npy` or a `.npz`.

    Each evidence array has an entry for each board. If both have a length, it may leave out the
    first board's.
    """
    family = family_named(family) if isinstance(family, str) else family
    inputs = [each for each in (boards, matching) if isinstance(each, str | Path)]
    with ExitStack() as stack:
        found = (
            _file_contents(stack, Path(boards))
            if isinstance(boards, str | Path)
            else {OCCUPANCY: boards}
        )
        if isinstance(matching, str | Path):
            matching = _matching_file(stack, Path(matching))
        matching, stored_generation = (
            _given(matching, found.pop("matching", None)),
            found.pop("generation", None),
        )
        if family.matched and matching is None and seed is None:
            raise InputError(
                f"a {family.title} run cannot be checked without its matching; "
                "add an array named matching, or give the --seed that it was drawn from"
            )
        arrays = {**found, **(evidence or {})}
        for name in arrays.keys() - array_bits(family).keys():
            raise unknown(f"{family.title} array", name, array_bits(family))
        frames = _frames(arrays)
        world = World.create(
            family,
            cells=next(frames),
            topology=topology or "torus",
            rules=rules,
            seed=seed,
            name=Path(boards).name if isinstance(boards, str | Path) else "imported",
            matching=matching,
            generation=_given(generation, stored_generation) or 0,
        )
        staged = stack.enter_context(
            staged_output(path, inputs=inputs, force=force, is_replay=True)
        )
        count, last = _write(staged, world, arrays, frames, progress)
    return Recorded(Path(path), count, last)


def _given(option: Any, stored: Any) -> Any:
    return stored if option is None else option


def _file_contents(stack: ExitStack, path: Path) -> dict[str, Any]:
    from .array_files import open_arrays

    arrays: dict[str, Any] = stack.enter_context(open_arrays(path))
    named = [name for name in _BOARD_NAMES if name in arrays] or list(arrays)
    if len(named) != 1:
        raise InputError(f"{path} does not say which array holds the boards; name it occupancy")
    boards = arrays[OCCUPANCY] = arrays.pop(named[0])
    if "matching" in arrays:
        arrays["matching"] = arrays["matching"].whole()
    if "generation" in arrays:
        arrays["generation"] = _first_generation(arrays["generation"].whole(), len(boards), path)
    return arrays


def _matching_file(stack: ExitStack, path: Path) -> ArrayLike:
    from .array_files import open_arrays

    arrays = stack.enter_context(open_arrays(path))
    if len(arrays) != 1 and "matching" not in arrays:
        raise InputError(f"{path} does not say which array is the matching; name it matching")
    return (arrays["matching"] if "matching" in arrays else arrays.popitem()[1]).whole()


def _first_generation(generations: Any, boards: int, path: Path) -> int:
    numbers = generations.ravel()
    is_run = generations.dtype.kind in "iu" and len(numbers) in {1, boards} and len(numbers) > 0
    if not (is_run and (np.diff(numbers) == 1).all()):
        raise InputError(f"{path}: generation does not count the boards by ones; save every Step")
    return int(numbers[0])


def _frames(arrays: Mapping[str, Iterable[ArrayLike]]) -> Iterator[Any]:
    """The first board, then all the arrays of each later frame."""
    boards, streams = arrays[OCCUPANCY], {name: iter(each) for name, each in arrays.items()}
    first = next(streams[OCCUPANCY], None)
    if first is None:
        raise InputError("there are no boards to import; give at least one")
    yield first
    for name, entries in arrays.items():
        is_short = (
            isinstance(boards, Sized)
            and isinstance(entries, Sized)
            and len(entries) == len(boards) - 1
        )
        if name != OCCUPANCY and not is_short:
            next(streams[name], None)  # An opening has no evidence.
    while frame := {name: entry for name, s in streams.items() for entry in islice(s, 1)}:
        if len(frame) < len(streams):
            odd = next(name for name in streams if (name in frame) != (OCCUPANCY in frame))
            raise InputError(
                f"{odd} and the boards differ in length; give one entry for each board"
            )
        yield frame


def _write(
    path: Path,
    opening: World,
    arrays: Mapping[str, Iterable[ArrayLike]],
    frames: Iterator[Mapping[str, ArrayLike]],
    progress: Progress,
) -> tuple[int, World]:
    family, grid, boards = opening.family, opening.grid, arrays[OCCUPANCY]
    bits = {name: bits for name, bits in array_bits(family).items() if name in arrays}
    total = len(boards) if isinstance(boards, Sized) else 0
    require_room(total)
    with writing(path, Plan(family, grid, tuple(bits), 1, "imported")) as writer:
        config = writer.configure(opening.settings, opening.matching)
        make, values = partial(given_block, family, config), {OCCUPANCY: opening.board[np.newaxis]}
        writer.add(1, partial(make, opening.generation, OPENING, values))
        while batch := [
            {name: _checked(frame[name], name, bits[name], grid, generation) for name in bits}
            for generation, frame in enumerate(
                islice(frames, writer.room), opening.generation + writer.frames
            )
        ]:
            values = {name: np.stack([frame[name] for frame in batch]) for name in bits}
            writer.add(len(batch), partial(make, opening.generation + writer.frames, STEP, values))
            progress(writer.frames, max(total, writer.frames))
    generation = opening.generation + writer.frames - 1
    return writer.frames, replace(opening, generation=generation, board=values[OCCUPANCY][-1])


def _checked(values: ArrayLike, name: str, bits: int, grid: Grid, generation: int) -> Cells:
    """A copy, since a caller may fill one buffer again and again."""
    what, array = f"{name} at generation {generation}", np.asarray(values)
    if generation > MAX_GENERATION:
        raise InputError(f"{what} is past the last generation; use a smaller --generation")
    if array.shape != grid.shape:
        raise InputError(f"{what} has shape {array.shape}; give the first board's, {grid.shape}")
    return small_integers(array, bits, what)
