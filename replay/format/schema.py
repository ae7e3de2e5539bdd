"""Replay format 1: its names, limits and digests, as docs/format.md describes them."""

import hashlib
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...kernels import AnyFamily, Grid, InputError, Matching, Rules, Settings
from ...kernels.grid import Topology
from ...kernels.opening import Opening
from ...kernels.packing import OCCUPANCY, Packed
from ...kernels.portable.carrying import carried_rule

FORMAT = "lifereplay"
PLAIN_VERSION, CARRYING_VERSION = (1, 0), (1, 1)
"""A replay of a built-in family has the first. One that carries its rule has the second."""
MAX_FRAMES = 100_000_000
MAX_STRIDE = 1_000_000
MAX_CONFIG_BYTES, MAX_CARRYING_CONFIG_BYTES = 1 << 16, 1 << 20
ARRAY_DIGESTS = "array_digests"

Origin: TypeAlias = Literal["recorded", "imported"]
FrameEvent: TypeAlias = Literal["opening", "step", "edit"]
EVENTS: tuple[FrameEvent, ...] = ("opening", "step", "edit")
OPENING, STEP, EDIT = range(3)

ENTRY = np.dtype(
    [
        ("generation", "<i8"),
        ("event", "u1"),
        ("evidence_valid", "u1"),
        ("config", "<u4"),
        ("population", "<u4"),
    ]
)
"""A frame's values in `/frames`, laid out as its digest reads them."""
COLUMNS: tuple[str, ...] = ENTRY.names or ()
Entries: TypeAlias = NDArray[Any]
Digests: TypeAlias = NDArray[np.uint8]
CHECKSUMMED = ("rules", "topology", "matching")

# A megabit a plane keeps a chunk's arithmetic in cache and a seek to about a millisecond.
_CELLS_PER_CHUNK = 1 << 20
_MAX_CELLS_HASHED_TOGETHER = 1 << 18


def frames_per_chunk(grid: Grid) -> int:
    return min(max(_CELLS_PER_CHUNK // grid.cells, 1), 256)


def has_array_digests(grid: Grid) -> bool:
    """Whether each array is hashed apart, to be checked alone. A small board does not repay it."""
    return grid.cells > _MAX_CELLS_HASHED_TOGETHER


def array_path(name: str) -> str:
    return name if name == OCCUPANCY else f"evidence/{name}"


class Header(msgspec.Struct, frozen=True):
    """The root attributes that the run digest covers."""

    format: str
    version: tuple[int, int]
    family: str
    stride: Annotated[int, msgspec.Meta(ge=1, le=MAX_STRIDE)]
    origin: Origin
    frames: Annotated[int, msgspec.Meta(ge=0)]

    def run_digest(self, frame_digests: "hashlib._Hash") -> str:
        """Finish a hash that has read every frame digest in order."""
        version = ".".join(map(str, self.version))
        fields = (self.format, version, self.family, self.stride, self.origin, self.frames)
        whole = frame_digests.copy()
        whole.update("".join(f"{field}\n" for field in fields).encode())
        return whole.hexdigest()


class StoredConfig(msgspec.Struct, frozen=True):
    """The JSON in a row of `/configs`."""

    rules: dict[str, Any]
    topology: Topology
    size: tuple[int, int]
    seed: int | None
    density: float | None
    opening: str
    matching: Annotated[int, msgspec.Meta(ge=0)] | None

    def settings(self, family: AnyFamily, rules: Rules) -> Settings:
        grid = Grid(*self.size, self.topology)
        family.require_size(grid)
        Opening(self.opening, self.seed, self.density)
        return Settings(rules, grid, self.seed, self.density, self.opening)


class CarryingConfig(StoredConfig, frozen=True):
    carries: msgspec.Raw
    """A `CarriedRule`."""


@dataclass(frozen=True)
class Config:
    """A row of `/configs` with the matching that it points to."""

    text: bytes
    settings: Settings
    matching: Matching | None

    @classmethod
    def of(
        cls,
        settings: Settings,
        matching: Matching | None,
        row: int | None,
        carried: AnyFamily | None = None,
    ) -> "Config":
        """These settings, with their matching at `row` and the rule of a `carried` family."""
        grid, origin = settings.grid, (settings.seed, settings.density, settings.opening)
        size = grid.width, grid.height
        stored = StoredConfig(settings.rules.as_dict(), grid.topology, size, *origin, row)
        if carried:
            rule = msgspec.Raw(msgspec.json.encode(carried_rule(carried, settings.rules)))
            stored = CarryingConfig(**msgspec.structs.asdict(stored), carries=rule)
        text = msgspec.json.encode(stored)
        if len(text) > (limit := MAX_CARRYING_CONFIG_BYTES if carried else MAX_CONFIG_BYTES):
            raise InputError(f"the rules take more than {limit:,} bytes to store", "shorten them")
        return cls(text, settings, matching)

    @cached_property
    def matching_digest(self) -> bytes:
        return self.matching.digest if self.matching else hashlib.sha256().digest()

    def checksums(self) -> list[int]:
        """One for each of `CHECKSUMMED`, to tell which of them broke a digest."""
        rules, topology = str(self.settings.rules), self.settings.grid.topology
        return [zlib.crc32(p) for p in (rules.encode(), topology.encode(), self.matching_digest)]

    def context(self, arrays: Iterable[str]) -> bytes:
        """The hash of this config and these arrays' names, which is part of each frame's digest."""
        names = "".join(f"{name}\n" for name in arrays).encode()
        own = hashlib.sha256(self.text).digest()
        return hashlib.sha256(own + self.matching_digest + names).digest()


def frame_digests(entries: Entries, config: Config, parts: Mapping[str, Packed]) -> Digests:
    """The SHA-256 of each frame, `[frame, 32]`.

    `parts` holds each array's digests if the board `has_array_digests`, or else its cells.
    """
    names = sorted(parts)
    context = np.frombuffer(config.context(names), np.uint8)
    heads = entries.view(np.uint8).reshape(len(entries), -1)
    columns = [heads, np.tile(context, (len(entries), 1)), *(parts[name] for name in names)]
    # One buffer a frame: each call into hashlib hands the interpreter to another thread.
    return row_digests(np.concatenate(columns, axis=1))


def row_digests(rows: Packed) -> Digests:
    joined = b"".join(hashlib.sha256(row).digest() for row in rows)
    return np.frombuffer(joined, np.uint8).reshape(-1, 32)
