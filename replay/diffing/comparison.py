"""Finds where two runs first part, and why."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ...kernels.evidence import LazyArrays
from ...kernels.grid import Mask, first_cell
from ...kernels.packing import OCCUPANCY, differing_frames
from ...kernels.progress import Progress, no_progress
from ..errors import DamagedReplay, Problem
from ..files.output import staged_output
from ..format.block import Block
from ..format.integrity import file_problems
from ..format.schema import STEP, Config
from ..format.store import Store
from ..runs.reader import Replay
from ..text import counted
from .alignment import (
    Gaps,
    Pair,
    edits_at,
    first_frames,
    identical_frames,
    readable_parts,
    side_by_side,
)
from .cell_table import HEADER, differing_rows
from .culprit import Side, divergence
from .difference import Difference, Divergence, SettingDifference
from .generation_counts import GenerationCounts, evidence_follows_boards


def diff(
    a: str | Path | Replay,
    b: str | Path | Replay,
    *,
    cells: str | Path | None = None,
    progress: Progress = no_progress,
) -> Difference:
    """Compare two replays on all that they share. `cells` names a CSV of every differing cell."""
    with ExitStack() as stack:
        runs = [
            run.checking("order")
            if isinstance(run, Replay)
            else Replay(stack.enter_context(Store(run)), "order")
            for run in (a, b)
        ]
        comparison = _Comparison(*runs)
        table = None
        if cells is not None:
            partial = stack.enter_context(staged_output(cells, inputs=[run.path for run in runs]))
            table = stack.enter_context(partial.open("wb"))
            table.write(HEADER)
        comparison.run(table, progress)
        return comparison.result()


class _Comparison:
    def __init__(self, a: Replay, b: Replay) -> None:
        self._a, self._b = a, b
        self._settings: dict[str, SettingDifference] = {}
        self._notes: list[SettingDifference] = []
        self._configs: tuple[Config, Config] | None = None
        self._compared: tuple[int, int] | None = None
        self._first: Divergence | None = None
        self._counts = GenerationCounts()

    def run(self, table: BinaryIO | None, progress: Progress) -> None:
        a, b = self._a, self._b
        self._note_setting("family", a.family.name, b.family.name)
        self._note_setting("size", str(a.grid), str(b.grid))
        if not (len(a) and len(b)):
            return
        firsts, lasts = zip(_span(a), _span(b), strict=True)
        first, last = max(firsts), min(lasts)
        starts = list(zip((a, b), first_frames(a, b, first), strict=True))
        self._compare_openings(starts, first)
        if a.grid != b.grid or first > last:
            return
        identical = identical_frames(a.store, b.store, progress)
        resume = a.store.generation(identical - 1) if identical else first
        streams = (readable_parts(run, start, resume, last) for run, start in starts)
        for part in side_by_side(*streams):
            for generation in self._through(part, table):
                self._compared = first, generation
                progress(generation - first, last - first)

    def result(self) -> Difference:
        damage = _damage(self._a), _damage(self._b)
        self._note_setting("length", _length(self._a), _length(self._b))
        settings = tuple(self._settings.values())
        return Difference(
            equal=bool(self._compared) and not (settings or any(damage) or self._first),
            a=str(self._a.path),
            b=str(self._b.path),
            settings=settings,
            damage=damage,
            notes=tuple(self._notes),
            compared=self._compared,
            first=self._first,
            generations=tuple(self._counts.values()),
            meets_again=self._counts.meeting(self._compared[1]) if self._compared else None,
        )

    def _note_setting(self, name: str, a: str, b: str, generation: int | None = None) -> None:
        if a != b:
            self._settings.setdefault(name, SettingDifference(name, a, b, generation))

    def _compare_openings(self, starts: list[tuple[Replay, int]], first: int) -> None:
        stores = self._a.store, self._b.store
        with suppress(DamagedReplay):  # It is reported when its frame is read.
            made_a, made_b = map(_provenance, stores)
            self._notes = [
                SettingDifference(name, made_a[name], made_b[name])
                for name in made_a
                if made_a[name] != made_b[name]
                and (name != "evidence" or "family" not in self._settings)
            ]
            # That of the first frame compared, or of the gap before it.
            a, b = (
                run.store.block(min(start, max(run.indices(first).stop - 1, 0))).config
                for run, start in starts
            )
            self._compare_configs(a, b, None)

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

    def _through(self, part: Pair | Gaps, table: BinaryIO | None) -> Iterator[int]:
        """Compare it, and give the generations that are reached on the way."""
        if isinstance(part, Pair):
            self._compare(part, table)
            yield int(part.a.generations[-1])
            return
        pairs, may_count = part.pairs(), table is None
        while pair := next(pairs, None):
            self._compare(pair, table)
            yield (generation := int(pair.a.generations[-1]))
            is_apart = self._counts.are_apart(generation)
            if not is_apart and _have_one_rule(pair.a, pair.b):
                yield part.a.generations[-1]
                return
            if is_apart and may_count and evidence_follows_boards(pair.a, pair.b):
                reached = generation
                for reached in self._counts.add_while_apart(part, generation):
                    yield reached
                # Boards that meet under two rules may part again, and each new count must seek.
                pairs, may_count = part.after(reached).pairs(), False

    def _compare(self, pair: Pair, table: BinaryIO | None) -> None:
        a, b, extra_edit = pair
        self._compare_configs(a.config, b.config, int(a.generations[0]))
        if extra_edit:
            generation = int(a.generations[0])
            in_a, in_b = (counted(edits_at(run, generation), "edit") for run in (self._a, self._b))
            self._note_setting("edits", in_a, in_b, generation)
        if self._follow_alike(a, b):
            return
        differs = _differing_arrays(a, b)
        in_evidence = np.zeros(len(a), bool)
        for name in differs:  # One array mostly shows it, and the rest need never be rebuilt.
            if name != OCCUPANCY and not in_evidence.all():
                in_evidence |= differs[name]
        self._counts.add_frames(a, b, in_evidence)
        if self._first and not table:
            return
        for offset in np.flatnonzero(differs[OCCUPANCY] | in_evidence).tolist():
            names = [name for name, frames in differs.items() if frames[offset]]
            sides = Side(self._a, a, offset), Side(self._b, b, offset)
            self._first = self._first or divergence(*sides, names)
            if not table:
                break
            for name in names:
                table.writelines(differing_rows(a, b, offset, name))

    def _follow_alike(self, a: Block, b: Block) -> bool:
        """Whether both are rebuilt from equal boards under one config, and so cannot differ."""
        were_alike = self._compared and not self._counts.are_apart(int(a.generations[0]) - 1)
        return bool(were_alike) and a.start is None and b.start is None and _have_one_rule(a, b)


def _have_one_rule(a: Block, b: Block) -> bool:
    return len({(x.family.name, x.config.text, x.config.matching_digest) for x in (a, b)}) == 1


def _differing_arrays(a: Block, b: Block) -> Mapping[str, Mask]:
    """Each shared array, with the frames in which it differs. They are compared on first use."""
    # An opening or edit has no evidence to set against the other run's Step.
    comparable: Mask = (a.entries["event"] == STEP) == (b.entries["event"] == STEP)

    def frames(name: str) -> Mask:
        differs = differing_frames(a.arrays[name], b.arrays[name])
        return differs if name == OCCUPANCY else differs & comparable

    alike = (name for name, bits in a.family.arrays.items() if bits == b.family.arrays.get(name))
    return LazyArrays([name for name in alike if name in a.arrays and name in b.arrays], frames)


def _span(run: Replay) -> tuple[int, int]:
    """As stored, since either end may be damaged."""
    return run.store.generation(0), run.store.generation(len(run) - 1)


def _length(run: Replay) -> str:
    return "generations {} to {}".format(*_span(run)) if len(run) else "no frames"


def _damage(run: Replay) -> tuple[Problem, ...]:
    """What the comparison met. The span rests on the two end frames, so they are checked too."""
    try:
        for end in (0, -1) if len(run) and not run.damage else ():
            run[end]
    except DamagedReplay as damage:
        run.damage.append(damage.problem)
    return tuple(dict.fromkeys(file_problems(run.store) + run.damage))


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
