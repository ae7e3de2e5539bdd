"""Finds where two runs first part, and why."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ...kernels import Cell, Explanation, LifeReplayError
from ..errors import DamagedReplay
from ..files.control import Progress, no_progress
from ..files.output import staged_output
from ..format.block import Block, differing_frames
from ..format.integrity import first_cell
from ..format.packing import populations
from ..format.schema import OCCUPANCY, STEP, Config
from ..format.store import Store
from ..runs.reader import Replay
from ..text import counted
from .alignment import Pair, Side, aligned, identical_frames
from .cell_table import HEADER, differing_rows
from .difference import (
    ArrayDifference,
    Difference,
    Divergence,
    GenerationCount,
    SettingDifference,
)

_CELLS_LISTED = 100


def diff(
    a: str | Path,
    b: str | Path,
    *,
    cells: str | Path | None = None,
    progress: Progress = no_progress,
) -> Difference:
    """Compare two replays on all that they share. `cells` names a CSV of every differing cell."""
    with ExitStack() as stack:
        comparison = _Comparison(
            Side(stack.enter_context(Store(a))), Side(stack.enter_context(Store(b)))
        )
        table = None
        if cells is not None:
            partial = stack.enter_context(staged_output(cells, inputs=[a, b]))
            table = stack.enter_context(partial.open("wb"))
            table.write(HEADER)
        comparison.run(table, progress)
        return comparison.result()


class _Comparison:
    def __init__(self, a: Side, b: Side) -> None:
        self._a, self._b = a, b
        self._settings: dict[str, SettingDifference] = {}
        self._notes: list[SettingDifference] = []
        self._configs: tuple[Config, Config] | None = None
        self._compared: tuple[int, int] | None = None
        self._first: Divergence | None = None
        self._counts: dict[int, GenerationCount] = {}

    def run(self, table: BinaryIO | None, progress: Progress) -> None:
        a, b = self._a, self._b
        self._note_setting("family", a.store.family.name, b.store.family.name)
        self._note_setting("size", str(a.store.grid), str(b.store.grid))
        self._note_setting("length", _length(a), _length(b))
        if not (a.span and b.span):
            return
        first, last = max(a.span[0], b.span[0]), min(a.span[1], b.span[1])
        a.start_with(b, first)
        b.start_with(a, first)
        self._compare_openings(first)
        if a.store.grid != b.store.grid or first > last:
            return
        identical = identical_frames(a.store, b.store, progress)
        resume = a.store.generation(identical - 1) if identical else first
        for pair in aligned(a, b, resume, last):
            self._compare(pair, table)
            self._compared = first, int(pair.a.generations[-1])
            progress(self._compared[1] - first, last - first)

    def result(self) -> Difference:
        damage = self._a.problems(), self._b.problems()
        last = self._settings.pop("length", None)
        settings = (*self._settings.values(), *([last] if last else []))
        return Difference(
            equal=bool(self._compared) and not (settings or any(damage) or self._first),
            a=str(self._a.store.path),
            b=str(self._b.store.path),
            settings=settings,
            damage=damage,
            notes=tuple(self._notes),
            compared=self._compared,
            first=self._first,
            generations=tuple(self._counts.values()),
            meets_again=self._meeting(),
        )

    def _note_setting(self, name: str, a: str, b: str, generation: int | None = None) -> None:
        if a != b:
            self._settings.setdefault(name, SettingDifference(name, a, b, generation))

    def _compare_openings(self, first: int) -> None:
        stores = self._a.store, self._b.store
        with suppress(DamagedReplay):  # It is reported when its frame is read.
            made_a, made_b = map(_provenance, stores)
            self._notes = [
                SettingDifference(name, made_a[name], made_b[name])
                for name in made_a
                if made_a[name] != made_b[name]
                and (name != "evidence" or "family" not in self._settings)
            ]
            self._compare_configs(self._a.config_at(first), self._b.config_at(first), None)

    def _compare_configs(self, a: Config, b: Config, generation: int | None) -> None:
        if self._configs and self._configs[0] is a and self._configs[1] is b:
            return
        self._configs = a, b
        in_a, in_b = a.settings.dynamics(), b.settings.dynamics()
        for name in filter(in_b.__contains__, in_a):
            self._note_setting(name, in_a[name], in_b[name], generation)
        if a.matching and b.matching and "size" not in self._settings and a.matching != b.matching:
            differs = (a.matching.partners != b.matching.partners).reshape(a.settings.grid.shape)
            x, y = cell = first_cell(differs)
            pairs = (
                "{},{} with {},{}".format(x, y, *m.counterpart(cell))
                for m in (a.matching, b.matching)
            )
            self._note_setting("matching", next(pairs), next(pairs), generation)

    def _compare(self, pair: Pair, table: BinaryIO | None) -> None:
        a, b, extra_edit = pair
        self._compare_configs(a.config, b.config, int(a.generations[0]))
        if extra_edit:
            generation = int(a.generations[0])
            in_a, in_b = (counted(side.edits_at(generation), "edit") for side in (self._a, self._b))
            self._note_setting("edits", in_a, in_b, generation)
        differs = dict(_differing_arrays(a, b))
        self._count(a, b, [frames for name, frames in differs.items() if name != OCCUPANCY])
        for offset in np.flatnonzero(np.logical_or.reduce(list(differs.values()))).tolist():
            names = [name for name, frames in differs.items() if frames[offset]]
            self._first = self._first or self._divergence(a, b, offset, names)
            if not table:
                break
            for name in names:
                table.writelines(differing_rows(a, b, offset, name))

    def _count(self, a: Block, b: Block, evidence: list[NDArray[np.bool_]]) -> None:
        """A generation's count is that of its last frame."""
        cells = populations(a.arrays[OCCUPANCY] ^ b.arrays[OCCUPANCY])
        flags = np.logical_or.reduce([np.zeros(len(a), bool), *evidence])
        for generation, count, flag in zip(
            a.generations.tolist(), cells.tolist(), flags.tolist(), strict=True
        ):
            earlier = self._counts.get(generation)
            if count or flag or earlier:
                flag = flag or (earlier is not None and earlier.evidence)
                self._counts[generation] = GenerationCount(generation, count, flag)

    def _divergence(self, a: Block, b: Block, offset: int, names: list[str]) -> Divergence:
        arrays = {name: _array_difference(a, b, offset, name) for name in names}
        cell = arrays[names[0]].cells[0]
        index_a, index_b = (None if run.start is None else run.start + offset for run in (a, b))
        explanations = (
            _explanation(self._a.store, a, offset, cell),
            _explanation(self._b.store, b, offset, cell),
        )
        return Divergence(
            int(a.generations[offset]), arrays, cell, (index_a, index_b), explanations
        )

    def _meeting(self) -> int | None:
        apart = {count.generation for count in self._counts.values() if count.cells}
        together = min((g + 1 for g in apart if g + 1 not in apart), default=None)
        return together if together and self._compared and together <= self._compared[1] else None


def _differing_arrays(a: Block, b: Block) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    """Each shared array, with the frames in which it differs."""
    yield OCCUPANCY, differing_frames(a.arrays[OCCUPANCY], b.arrays[OCCUPANCY])
    # An opening or edit has no evidence to set against the other run's Step.
    comparable = (a.entries["event"] == STEP) == (b.entries["event"] == STEP)
    for name, bits in a.family.evidence.items():
        if name in a.arrays and name in b.arrays and bits == b.family.evidence[name]:
            yield name, differing_frames(a.arrays[name], b.arrays[name]) & comparable


def _array_difference(a: Block, b: Block, offset: int, name: str) -> ArrayDifference:
    in_a, in_b = a.cells(name, offset), b.cells(name, offset)
    differing = np.flatnonzero(in_a != in_b)
    y, x = np.divmod(differing[:_CELLS_LISTED], a.grid.width)
    cells = zip(x.tolist(), y.tolist(), strict=True)
    values = zip(in_a[y, x].tolist(), in_b[y, x].tolist(), strict=True)
    return ArrayDifference(len(differing), tuple(cells), tuple(values))


def _explanation(store: Store, block: Block, offset: int, cell: Cell) -> Explanation | None:
    try:
        return Replay(store).frame_of(block, offset).world.explain(cell)
    except LifeReplayError:
        return None


def _length(side: Side) -> str:
    return "generations {} to {}".format(*side.span) if side.span else "no frames"


def _provenance(store: Store) -> dict[str, str]:
    settings = store.block(0).config.settings
    values = {
        "opening": settings.opening,
        "seed": settings.seed,
        "density": settings.density,
        "origin": store.header.origin,
        "stride": store.header.stride,
        "evidence": ",".join(store.array_names[1:]) or None,
    }
    return {name: "none" if value is None else str(value) for name, value in values.items()}
