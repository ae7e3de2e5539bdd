"""A replay for other tools: one generation as a pattern, or a range as arrays or counts."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...kernels import AnyFamily, Cells, InputError, World
from ...kernels.errors import unknown
from ...kernels.families import life
from ...kernels.life_rule import LIFE
from ..files.control import Progress, no_progress
from ..files.output import staged_output
from ..format.schema import EDIT, OCCUPANCY
from ..patterns import Pattern, format_cells, format_rle
from ..patterns.golly import centered, is_emulated
from ..runs.reader import Replay, open_replay
from .count_table import write_counts

PATTERN_FORMATS, RANGE_FORMATS = (".rle", ".cells"), (".npz", ".csv")

_Parts: TypeAlias = Iterable[NDArray[Any]]


class Exported(NamedTuple):
    path: Path
    first: int
    last: int
    """With `first`, the generations written."""
    notes: tuple[str, ...] = ()


def export(
    path: str | Path,
    output: str | Path,
    *,
    at: int | None = None,
    frame: int | None = None,
    first: int | None = None,
    last: int | None = None,
    progress: Progress = no_progress,
) -> Exported:
    """Write the format that `output`'s extension names.

    `.rle` and `.cells` take one generation, by default the last. `.npz` and `.csv` take `first`
    to `last`, by default all.
    """
    output = Path(output)
    kind = output.suffix.lower()
    _check_choice(kind, at, frame, has_range=(first, last) != (None, None))
    with open_replay(path) as source:
        run = Replay(source.store, lazy=True)
        if kind in PATTERN_FORMATS:
            return _export_pattern(run, output, run.select(at, frame).world)
        first, last = run.span(first, last) if at is None else run.span(at, at)
        with staged_output(output, inputs=[run.path]) as partial:
            (_write_arrays if kind == ".npz" else write_counts)(run, partial, first, last, progress)
        notes = _edit_notes(run, first, last) if kind == ".npz" else ()
        return Exported(output, first, last, notes)


def _check_choice(kind: str, at: int | None, frame: int | None, has_range: bool) -> None:
    if kind not in PATTERN_FORMATS + RANGE_FORMATS:
        raise unknown("extension", kind, PATTERN_FORMATS + RANGE_FORMATS)
    if kind in PATTERN_FORMATS and has_range:
        raise InputError(f"{kind} holds one generation; use --at, or .npz for a range")
    if kind in RANGE_FORMATS and frame is not None:
        raise InputError(f"{kind} goes by generation; use --at, or .rle for one frame")
    if at is not None and has_range:
        raise InputError("a generation and a range were both given; give one of them")


def pattern_of(world: World) -> Pattern:
    """The whole board, placed so that Golly opens it on the same grid in the same position."""
    grid, rule = world.grid, world.rules.as_dict().get("rule", LIFE)
    return Pattern(world.board, world.family.name, rule, grid, centered(grid.width, grid.height))


def _export_pattern(run: Replay, output: Path, world: World) -> Exported:
    pattern, is_rle = pattern_of(world), output.suffix.lower() == ".rle"
    comments = [f"{world.family.title}, generation {world.generation}", str(world.rules)]
    with staged_output(output, inputs=[run.path]) as partial:
        if is_rle:
            partial.write_bytes(format_rle(pattern, comments, world.generation))
        else:
            partial.write_bytes(format_cells(pattern.cells, comments))
    notes = tuple(_golly_notes(world.family, pattern.rule or LIFE)) if is_rle else ()
    return Exported(output, world.generation, world.generation, notes)


def _golly_notes(family: AnyFamily, rule: str) -> Iterator[str]:
    if family is not life.FAMILY:
        yield f"RLE cannot name {family.title}, so Golly will run it as plain {rule}"
    if is_emulated(rule):
        yield "Golly keeps the background dead under a rule with B0, so its run will differ"


def _write_arrays(run: Replay, path: Path, first: int, last: int, progress: Progress) -> None:
    """A zip holds one array after another, so the replay is read once for each."""
    import zipfile

    count, names = last - first + 1, run.store.array_names

    def boards(name: str) -> Iterator[Cells]:
        for done, frame in enumerate(run.frames(first, last, edits=False), 1):
            yield frame.occupancy if name == OCCUPANCY else frame.evidence[name]
            progress(names.index(name) * count + done, len(names) * count)

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def add(name: str, dtype: DTypeLike, shape: tuple[int, ...], parts: _Parts) -> None:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                _write_npy(member, dtype, shape, parts)

        for name in names:
            add(name, np.uint8, (count, *run.store.grid.shape), boards(name))
        add("generation", np.int64, (count,), map(np.array, range(first, last + 1)))
        if matching := run.at(first).world.matching:
            add("matching", np.uint32, matching.partners.shape, [matching.partners])


def _write_npy(file: IO[bytes], dtype: DTypeLike, shape: tuple[int, ...], parts: _Parts) -> None:
    header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    for part in parts:
        file.write(np.ascontiguousarray(part, dtype).data.cast("B"))


def _edit_notes(run: Replay, first: int, last: int) -> tuple[str, ...]:
    for _, entries in run.store.all_entries():
        edited = entries["generation"][entries["event"] == EDIT]
        if (inside := edited[(edited > first) & (edited <= last)]).size:
            return (
                f"generation {inside[0]} was edited, and the arrays record no edits; "
                "export from the last edit on for a run that verifies when imported",
            )
    return ()
