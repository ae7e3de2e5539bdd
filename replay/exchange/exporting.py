"""A replay for other tools: one generation as a pattern, or a range as boards or counts."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

from ...kernels import AnyFamily, InputError, World
from ...kernels.errors import unknown
from ...kernels.families import life
from ...kernels.life_rule import LIFE
from ..files.control import Progress, no_progress
from ..files.output import staged_output
from ..patterns import Pattern, format_cells, format_rle
from ..patterns.golly import centered, is_emulated
from ..runs.reader import Replay, open_replay
from ..runs.timeline import fresh_frames
from .count_table import write_counts
from .matching_files import write_matching
from .range_files import WRITERS, Range

PATTERN_FORMATS, RANGE_FORMATS = (".rle", ".cells"), (*WRITERS, ".csv")
STANDARD_OUTPUT = Path("-")
_SYNONYMS = {".ndjson": ".jsonl", ".text": ".txt", ".raw": ".bin"}
_BOARDS_ALONE = ".npy", ".txt", ".bin"
_MATCHING_FORMATS = *_BOARDS_ALONE, ".json", ".jsonl"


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
    format: str | None = None,
    matching: str | Path | None = None,
    progress: Progress = no_progress,
) -> Exported:
    """Write `format`, or the one that `output`'s extension names. `-` is standard output.

    `.rle` and `.cells` take one generation, by default the last. The others take `first` to
    `last`, by default all. `matching` names a second file, for the run's matching.
    """
    output = Path(output)
    kind = _kind(output, format)
    _check_choice(kind, at, frame, has_range=(first, last) != (None, None))
    with open_replay(path) as source, ExitStack() as stack:
        run = source.checking("used")
        if kind in PATTERN_FORMATS:
            world = run.select(at, frame).world
        else:
            first, last = run.span(first, last) if at is None else run.span(at, at)
            part = Range(run, first, last, progress)
            world = part.world
        if matching is not None:
            _stage_matching(stack, run, world, Path(matching), output)
        if kind in PATTERN_FORMATS:
            return _export_pattern(run, output, kind, world)
        notes = _export_range(part, output, kind)
    if kind in _BOARDS_ALONE and world.matching and matching is None:
        notes += (f"{kind} holds only boards; add --matching FILE to write the matching too",)
    return Exported(output, part.first, part.last, notes)


def _kind(output: Path, format: str | None = None) -> str:
    if format is None and output == STANDARD_OUTPUT:
        raise InputError("standard output has no extension", "give --format, such as jsonl")
    kind = (output.suffix if format is None else "." + format.lstrip(".")).lower()
    return _SYNONYMS.get(kind, kind)


@contextmanager
def _opened(output: Path, run: Replay) -> Iterator[IO[bytes]]:
    if output == STANDARD_OUTPUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with staged_output(output, inputs=[run.path]) as partial, partial.open("wb") as file:
            yield file


def _stage_matching(stack: ExitStack, run: Replay, world: World, path: Path, boards: Path) -> None:
    """The file appears only if the boards are written too."""
    if world.matching is None:
        raise InputError(f"{world.family.title} has no matching", "leave --matching out")
    if path.resolve() == boards.resolve():
        raise InputError(f"{path} is named for both boards and matching", "give two files")
    if (kind := _kind(path)) not in _MATCHING_FORMATS:
        raise unknown("extension for a matching", kind, _MATCHING_FORMATS)
    write_matching(stack.enter_context(_opened(path, run)), world.matching, kind)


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


def _export_pattern(run: Replay, output: Path, kind: str, world: World) -> Exported:
    pattern, is_rle = pattern_of(world), kind == ".rle"
    comments = [f"{world.family.title}, generation {world.generation}", str(world.rules)]
    with _opened(output, run) as file:
        if is_rle:
            file.write(format_rle(pattern, comments, world.generation))
        else:
            file.write(format_cells(pattern.cells, comments))
    notes = tuple(_golly_notes(world.family, pattern.rule or LIFE)) if is_rle else ()
    return Exported(output, world.generation, world.generation, notes)


def _golly_notes(family: AnyFamily, rule: str) -> Iterator[str]:
    if family is not life.FAMILY:
        yield f"RLE cannot name {family.title}, so Golly will run it as plain {rule}"
    if is_emulated(rule):
        yield "Golly keeps the background dead under a rule with B0, so its run will differ"


def _export_range(part: Range, output: Path, kind: str) -> tuple[str, ...]:
    with _opened(output, part.run) as file:
        if kind == ".csv":
            _write_table(file, part)
            return ()
        WRITERS[kind](file, part)
    return _edit_notes(part.run, part.first, part.last)


def _write_table(file: IO[bytes], part: Range) -> None:
    with TemporaryDirectory() as folder:
        write_counts(part.run, path := Path(folder, "counts"), part.first, part.last, part.progress)
        with path.open("rb") as table:
            shutil.copyfileobj(table, file)


def _edit_notes(run: Replay, first: int, last: int) -> tuple[str, ...]:
    for _, generation in fresh_frames(run):
        if first < generation <= last:
            return (
                f"generation {generation} was edited, and the export records no edits; "
                "export from the last edit on for a run that verifies when imported",
            )
    return ()
