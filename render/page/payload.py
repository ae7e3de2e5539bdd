"""The data inside a page: what a browser needs to rebuild a run, and to check what it rebuilds."""

import zlib
from base64 import b64encode
from collections.abc import Sequence
from typing import Any, TypeAlias

import msgspec
import numpy as np
from isal.isal_zlib import crc32
from numpy.typing import NDArray

from ...kernels import Matching, Rules, Settings, World
from ...kernels.packing import OCCUPANCY, Packed, pack, populations
from ...kernels.portable.carrying import CarriedRule, carried_rule
from ...kernels.progress import Progress
from ...replay import Frame, Replay
from ...replay.format.block import Block
from ...replay.runs.stacking import events_by_frame
from ...replay.text import counted, printable
from ..sessions.chart import event_counts
from ..sessions.ruler import Ruler
from .families import WORDS, about, family_data
from .limits import require_few_breaks, require_room, require_storage
from .stretches import Break, stretches

# A browser takes about 10 ms from one checkpoint to the next, unless they would fill the file.
_CELLS_BETWEEN_CHECKPOINTS, _MIN_SPACING, _CHECKPOINT_BYTES = 1 << 21, 32, 1 << 22
# Counting the rest is several times as quick as storing them, so a refusal comes sooner.
_MANY_BREAKS = 200

Part: TypeAlias = tuple[int, int]
"""Where an array starts and stops among a payload's bytes."""


class Payload:
    """JSON, and the arrays that it points to."""

    def __init__(self) -> None:
        self._arrays = bytearray()

    def __len__(self) -> int:
        return len(self._arrays)

    def add(self, array: NDArray[Any]) -> Part:
        start = len(self)
        self._arrays += array.tobytes()
        return start, len(self)

    def text(self, **data: object) -> str:
        """The JSON's length, the JSON and the arrays, deflated, in Base64 and so free of markup."""
        head = msgspec.json.encode({"words": WORDS, **data})
        return b64encode(zlib.compress(len(head).to_bytes(4) + head + self._arrays)).decode()


class RunPart:
    """Generations `first` to `last` of a run, whose arrays it adds to `payload`."""

    def __init__(
        self, payload: Payload, run: Replay, first: int, last: int, progress: Progress
    ) -> None:
        require_room(run, first, last)
        self._payload, self._run, self._first = payload, run, first
        self._rules: dict[Rules, int] = {}
        self._matchings: dict[Matching, int] = {}
        self._configs: dict[tuple[Settings, Matching | None], int] = {}
        self._tables: dict[str, list[Any]] = {
            name: [] for name in ("rules", "matchings", "configs", "stored", "checkpoints")
        }
        self._columns: list[list[int]] = [[] for _ in range(2 + len(run.family.events))]
        self._edits: list[int] = []
        self._wrong: list[int] = []
        self._rule_bytes, self._is_untraced = 0, False
        total_bytes = (last - first) * run.grid.cells // 8
        usual = max(_CELLS_BETWEEN_CHECKPOINTS // run.grid.cells, _MIN_SPACING)
        self._spacing = max(usual, total_bytes // _CHECKPOINT_BYTES)
        for stretch in stretches(run, first, last):
            if isinstance(stretch, Break):
                self._add_frame(run.frame_of(*stretch))
                if len(self._tables["stored"]) == _MANY_BREAKS:
                    require_few_breaks(run, first, last)
            else:
                self._add_steps(stretch)
            progress(self._length - len(self._edits), last - first + 1)

    @property
    def ruler(self) -> Ruler:
        return Ruler(self._first, tuple(self._edits))

    def notes(self) -> list[str]:
        """What a visitor should know that the board does not show."""
        notes = []
        if self._wrong:
            wrong = self._departures()
            notes.append(f"This run departs from its rules in {wrong}. It is shown as stored.")
        if self._is_untraced:
            notes.append("Some of this family’s words could not be stored, so plain ones stand in.")
        return notes

    def data(self) -> dict[str, Any]:
        run, add = self._run, self._payload.add
        return self._tables | {
            "name": printable(run.path.name),
            "about": ("Recording", self._provenance()),
            "size": (run.grid.width, run.grid.height),
            "family": family_data(run.family),
            "ruler": self.ruler,
            "opening": add(run[0].world.packed),
            "isPlain": self._first == 0 and len(self._tables["stored"]) == 1,
            "columns": [add(np.array(column, "<u4")) for column in self._columns],
        }

    def _provenance(self) -> list[tuple[str, str]]:
        run = self._run
        lines = [("Origin", run.origin), ("Generations", "{:,} to {:,}".format(*run.span()))]
        wrong = [("Wrong Steps", self._departures())] if self._wrong else []
        return [*lines, ("Digest", run.digest[:12]), *wrong]

    def _departures(self) -> str:
        return f"{counted(len(self._wrong), 'Step')}, first at generation {self._wrong[0]:,}"

    @property
    def _length(self) -> int:
        return len(self._columns[0])

    def _add_frame(self, frame: Frame) -> None:
        world, stored = frame.world, self._tables["stored"]
        if frame.event == "edit":
            self._edits.append(frame.generation)
        elif stored:
            self._wrong.append(frame.generation)
        arrays = _packed_arrays(world)
        parts = [self._payload.add(array) for array in arrays]
        place = {"position": self._length, "config": self._config(world)}
        stored.append(place | {"arrays": parts, "noEvidence": world.no_evidence})
        counts = world.population, *event_counts(world)
        self._extend([crc32(np.concatenate(arrays).data)], *([count] for count in counts))
        require_storage(len(stored), len(self._payload) + self._rule_bytes, frame.generation)

    def _add_steps(self, block: Block) -> None:
        boards = block.arrays[OCCUPANCY]
        for offset in range(-self._length % self._spacing, len(block), self._spacing):
            checkpoint = self._length + offset, self._payload.add(boards[offset])
            self._tables["checkpoints"].append(checkpoint)
        frames = np.concatenate([block.arrays[name] for name in block.family.arrays], axis=1)
        checksums = [crc32(frame) for frame in frames]
        self._extend(checksums, populations(boards).tolist(), *events_by_frame(block))

    def _extend(self, *columns: Sequence[int]) -> None:
        for column, more in zip(self._columns, columns, strict=True):
            column += more

    def _config(self, world: World) -> int:
        key = world.settings, world.matching
        if key not in self._configs:
            self._configs[key] = len(self._configs)
            rows = {"rule": self._rule(world), "matching": self._matching(world.matching)}
            config = rows | {"topology": world.grid.topology, "about": about(world)}
            self._tables["configs"].append(config)
        return self._configs[key]

    def _rule(self, world: World) -> int:
        if world.rules not in self._rules:
            self._rules[world.rules] = len(self._rules)
            rule: CarriedRule = carried_rule(world.family, world.rules)
            text = msgspec.json.encode({"circuit": rule.circuit, "explanation": rule.explanation})
            self._tables["rules"].append(msgspec.Raw(text))
            self._rule_bytes += len(text)
            self._is_untraced |= bool(rule.explanation.untraced)
        return self._rules[world.rules]

    def _matching(self, matching: Matching | None) -> int | None:
        if matching and matching not in self._matchings:
            self._matchings[matching], partners = len(self._matchings), matching.partners
            later = partners[partners > np.arange(len(partners))]
            self._tables["matchings"].append(self._payload.add(later.astype("<u4")))
        return self._matchings[matching] if matching else None


def _packed_arrays(world: World) -> list[Packed]:
    evidence, bits = world.evidence or {}, world.family.evidence
    return [world.packed, *(pack(evidence[name], bits[name]) for name in bits if evidence)]
