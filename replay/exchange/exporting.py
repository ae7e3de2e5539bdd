"""A replay for other tools: one generation as a pattern, or a range as boards or counts."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from ...kernels import InputError, World
from ...kernels.errors import unknown
from ...kernels.families import life
from ...kernels.life_rule import LIFE
from ...kernels.progress import Progress, no_progress
from ..files.output import staged_output
from ..patterns import Pattern, format_cells, format_rle
from ..patterns.golly import centered, is_emulated
from ..runs.reader import Replay, open_replay
from ..runs.timeline import fresh_frames
from .count_table import write_counts
from .matching_files import write_matching
from .range_files import WRITERS, Range

_PATTERN_FORMATS = ".rle", ".cells"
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
    with open_replay(path, "used") as run, ExitStack() as stack:
        if kind in _PATTERN_FORMATS:
            world = run.select(at, frame).world
            last = world.generation
        else:
            first, last = run.span(first, last) if at is None else run.span(at, at)
            world = run.at(first).world
        if matching is not None:
            _stage_matching(stack, run, world, Path(matching), output)
        part = Range(run, world, last, progress)
        _WRITERS[kind](stack.enter_context(_opened(output, run)), part)
        return Exported(output, part.first, last, tuple(_notes(part, kind, matching is not None)))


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
    if kind not in _WRITERS:
        raise unknown("extension", kind, _WRITERS)
    if kind in _PATTERN_FORMATS and has_range:
        raise InputError(f"{kind} holds one generation; use --at, or .npz for a range")
    if kind not in _PATTERN_FORMATS and frame is not None:
        raise InputError(f"{kind} goes by generation; use --at, or .rle for one frame")
    if at is not None and has_range:
        raise InputError("a generation and a range were both given; give one of them")


def pattern_of(world: World) -> Pattern:
    """The whole board, placed so that Golly opens it on the same grid in the same position."""
    grid, rule = world.grid, world.rules.as_dict().get("rule", LIFE)
    return Pattern(world.board, world.family.name, rule, grid, centered(grid.width, grid.height))


def _write_rle(file: IO[bytes], part: Range) -> None:
    file.write(format_rle(pattern_of(part.world), _comments(part.world), part.first))


def _write_cells(file: IO[bytes], part: Range) -> None:
    file.write(format_cells(part.world.board, _comments(part.world)))


def _comments(world: World) -> list[str]:
    return [f"{world.family.title}, generation {world.generation}", str(world.rules)]


_WRITERS = {".rle": _write_rle, ".cells": _write_cells, **WRITERS, ".csv": write_counts}


def _notes(part: Range, kind: str, has_matching: bool) -> Iterator[str]:
    """What the user should know that the export leaves out."""
    world = part.world
    if kind == ".rle":
        rule = pattern_of(world).rule or LIFE
        if world.family is not life.FAMILY:
            yield f"RLE cannot name {world.family.title}, so Golly will run it as plain {rule}"
        if is_emulated(rule):
            yield "Golly keeps the background dead under a rule with B0, so its run will differ"
    edits = (at for _, at in fresh_frames(part.run) if part.first < at <= part.last)
    if kind in WRITERS and (edited := next(edits, None)):
        yield (
            f"generation {edited} was edited, and the export records no edits; "
            "export from the last edit on for a run that verifies when imported"
        )
    if kind in _BOARDS_ALONE and world.matching and not has_matching:
        yield f"{kind} holds only boards; add --matching FILE to write the matching too"
