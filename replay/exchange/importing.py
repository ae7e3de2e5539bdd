"""Stores a run that another program made, exactly as given, so that it can be verified."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...kernels import AnyFamily, Cells, Grid, InputError, World
from ...kernels.grid import MAX_SIDE, Size, small_integers
from ...kernels.packing import OCCUPANCY, pack
from ...kernels.progress import Progress, no_progress
from ...kernels.world import MAX_GENERATION
from ..files.output import staged_output
from ..files.pipes import STANDARD_INPUT, keeping_pipes
from ..files.sources import blaming
from ..format.block import given_block
from ..format.chunks import FilePlan
from ..format.schema import OPENING, STEP
from ..format.writer import require_room, writing
from ..runs.publishing import Recorded
from ..scenarios.family_files import load_family
from .array_files import Shape
from .import_settings import (
    Claims,
    claims_of_record,
    claims_of_replay,
    shape_of,
    under_one_setting,
)
from .incoming import open_incoming
from .matching_files import as_partners, read_matching
from .records import Frames, Record, records_in, uneven
from .shapes import Series, as_board, size_advice


def import_run(
    boards: str | Path | Iterable[ArrayLike],
    path: str | Path,
    *,
    family: str | AnyFamily | None = None,
    like: str | Path | None = None,
    rules: Mapping[str, object] | None = None,
    topology: str | None = None,
    size: Size | None = None,
    seed: int | None = None,
    matching: str | Path | ArrayLike | None = None,
    generation: int | None = None,
    evidence: Mapping[str, Iterable[ArrayLike]] | None = None,
    force: bool = False,
    progress: Progress = no_progress,
) -> Recorded:
    """Import consecutive `[y, x]` boards from an iterable, a file, or standard input for `-`.

    A setting that is not given comes from the replay `like`, or else from the file. Each
    `evidence` array has an entry for each board. If both have a length, it may leave out the
    first board's.
    """
    inputs = [each for each in (boards, matching, like, family) if isinstance(each, str | Path)]
    if [Path(each) for each in inputs].count(STANDARD_INPUT) > 1:
        raise InputError("standard input is named twice", "give a file for one of them")
    matching = read_matching(Path(matching)) if isinstance(matching, str | Path) else matching
    family = None if family is None else load_family(family)
    partners = None if matching is None else as_partners(matching)
    given = Claims(family, rules or {}, topology, shape_of(size), seed, partners, generation)
    with ExitStack() as stack:
        stack.enter_context(keeping_pipes())
        known = given if like is None else _liking(given, like, generation)
        label, records, notes = _records(stack, boards, known.shape)
        first = next(records, None)
        if first is None:
            raise _nothing()
        stated = claims_of_record(first, label, known.family)
        if like is not None and generation is None and stated.generation is not None:
            known = _liking(given, like, stated.generation)
        claims = known.over(stated)
        family = _family(claims)
        first |= {name: Series.of(entries) for name, entries in (evidence or {}).items()}
        frames = Frames(under_one_setting(first, records, label), family, claims.shape)
        stream = iter(frames)
        board = _first_board(next(stream, None), claims.shape)
        world = claims.opening(family, board, Path(label).name)
        if overruled := stated.overruled_by(world):
            notes.append(f"the options replace the {' and '.join(overruled)} that {label} states")
        staged = staged_output(path, inputs=inputs, force=force, is_replay=True)
        last = _write(stack.enter_context(staged), world, frames, stream, progress)
    if frames.ignored:
        notes.append(f"not stored or checked: {', '.join(frames.ignored)}")
    if frames.count == 1:
        notes.append(_lone_board(board.shape, claims.shape))
    return Recorded(Path(path), frames.count, last, tuple(notes))


def _liking(given: Claims, like: str | Path, generation: int | None) -> Claims:
    """A seed that is given draws the matching, in place of the replay's."""
    model = claims_of_replay(like, generation)
    return given.over(model if given.seed is None else replace(model, matching=None))


def _records(
    stack: ExitStack, boards: str | Path | Iterable[ArrayLike], shape: Shape | None
) -> tuple[str, Iterator[Record], list[str]]:
    """The source's name, its records, and what the user should be told about it."""
    if not isinstance(boards, str | Path):
        return "imported", iter([{OCCUPANCY: Series.of(boards)}]), []
    source = stack.enter_context(open_incoming(Path(boards)))
    values = stack.enter_context(closing(source.values(shape)))
    return source.label, records_in(values, source.label), source.notes()


def _nothing() -> InputError:
    return InputError("there are no boards to import; give at least one")


def _family(claims: Claims) -> AnyFamily:
    if claims.family is None:
        raise InputError("nothing says which automaton made the boards; give --family or --like")
    return claims.family


def _first_board(frame: Mapping[str, Any] | None, shape: Shape | None) -> NDArray[Any]:
    if frame is None:
        raise _nothing()
    board = as_board(frame[OCCUPANCY], shape)
    if shape is None and board.ndim == 2 and (board.shape[1] > MAX_SIDE or len(board) < 3):
        raise InputError(
            f"no board can be {board.shape[1]}x{len(board)}; {_flat_rows(board.shape)}"
        )
    return board


def _flat_rows(found: Shape) -> str:
    return f"if each of its rows is a whole board, {size_advice(found[1])}"


def _lone_board(found: Shape, known: Shape | None) -> str:
    advice = "save every generation" if known else _flat_rows(found)
    return f"there is only one board, of {found[1]}x{found[0]}, and so no Step to verify; {advice}"


def _write(
    path: Path,
    opening: World,
    frames: Frames,
    later: Iterator[Mapping[str, Any]],
    progress: Progress,
) -> World:
    """Write the opening and the `later` frames, and return the last one's world."""
    family, grid, second = opening.family, opening.grid, list(islice(later, 1))
    names = second[0] if second else [OCCUPANCY]
    bits = {name: bits for name, bits in family.arrays.items() if name in names}
    numbered = enumerate(chain(second, later), opening.generation + 1)
    checked = (_checked(frame, bits, grid, generation) for generation, frame in numbered)
    require_room(frames.expected)
    with writing(path, FilePlan(family, grid, tuple(bits), 1, "imported")) as writer:
        config = writer.configure(opening.settings, opening.matching)
        make, values = partial(given_block, family, config), {OCCUPANCY: opening.board[np.newaxis]}
        writer.add(1, partial(make, opening.generation, OPENING, values))
        while batch := list(islice(checked, writer.room)):
            values = {name: np.stack([frame[name] for frame in batch]) for name in bits}
            writer.add(len(batch), partial(make, opening.generation + writer.frames, STEP, values))
            progress(writer.frames, max(frames.expected, writer.frames))
    generation = opening.generation + writer.frames - 1
    return opening.restored(pack(values[OCCUPANCY][-1]), generation)


def _checked(
    frame: Mapping[str, Any], bits: Mapping[str, int], grid: Grid, generation: int
) -> dict[str, Cells]:
    """Copies of the frame's arrays, since a caller may fill one buffer again and again."""
    if generation > MAX_GENERATION:
        raise InputError(f"generation {generation} is past the last; use a smaller --generation")
    for name in frame.keys() ^ bits.keys():
        raise uneven(name)
    arrays = {}
    for name, entry in frame.items():
        what = f"{name} at generation {generation}"
        with blaming(what):
            array = as_board(entry, grid.shape)
        if array.shape != grid.shape:
            raise InputError(
                f"{what} has shape {array.shape}; give the first board's, {grid.shape}"
            )
        arrays[name] = small_integers(array, bits[name], what)
    return arrays
