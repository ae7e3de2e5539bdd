"""Reads a replay's family, and the settings and matching that each of its frames is under."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import msgspec

from ...kernels import AnyFamily, Grid, InputError, Matching, Rules
from ...kernels.errors import cause_of
from ...kernels.families import BUILT_IN
from ...kernels.portable.carrying import CarriedRule, Carrier
from ...kernels.registry import family_key, find_family
from ..errors import DamagedReplay, ForeignFile, Problem
from ..files.threads import submit
from .hdf5_reading import Container
from .schema import (
    CARRYING_VERSION,
    CHECKSUMMED,
    MAX_CARRYING_CONFIG_BYTES,
    MAX_CONFIG_BYTES,
    CarryingConfig,
    Config,
    Header,
    StoredConfig,
    has_array_digests,
)


class StoredConfigs:
    """The rows of `/configs` and `/matchings`."""

    def __init__(self, container: Container, header: Header, family: AnyFamily | None) -> None:
        """`family` is used in place of the one that the file names or carries."""
        self._container = container
        self._texts = container.dataset("configs/text", "u1", 1)
        self._offsets = container.dataset("configs/offsets", "<u8", 1)
        # A built-in's name always means the built-in rule, whatever else the file holds.
        carries = header.version >= CARRYING_VERSION and family_key(header.family) not in BUILT_IN
        self._limit = MAX_CARRYING_CONFIG_BYTES if carries else MAX_CONFIG_BYTES
        self.carrier = self._read_carrier(header.family) if carries and not family else None
        """What holds the rule, if the frames are read with one that the file carries."""
        self.family = self.carrier.family if self.carrier else family or self._named(header.family)
        self._form = CarryingConfig if self.carrier else StoredConfig
        self.at = lru_cache(maxsize=2)(self._read)
        self._matching = lru_cache(maxsize=1)(self._read_matching)

    def altered_settings(self, row: int, config: Config) -> list[str]:
        """Which of that row's rules, topology and matching no longer fit their checksums."""
        stored = self._container.find("configs/checksums", "<u4", 2)
        if stored is None or stored.shape[1] != len(CHECKSUMMED) or row >= stored.length:
            return []
        pairs = zip(stored.read(row, row + 1)[0], config.checksums(), strict=True)
        return [name for name, (was, now) in zip(CHECKSUMMED, pairs, strict=True) if was != now]

    def have_unknown_keys(self, grid: Grid) -> bool:
        """Whether any has a key or a rule that reading ignores, and writing would drop."""
        keys = set(self._form.__struct_fields__)
        rules = set(self.family.rules.__struct_fields__)
        texts = (self.at(row, grid).text for row in range(self._offsets.length - 1))
        return any(
            stored.keys() - keys or stored["rules"].keys() - rules
            for stored in map(msgspec.json.decode, texts)
        )

    def _named(self, name: str) -> AnyFamily:
        try:
            if family := find_family(name):
                return family
            raise InputError(
                f"unknown family {name[:64]!r}, whose rule it does not carry",
                "install its package, or add --load FILE.py",
            )
        except InputError as error:
            raise ForeignFile(f"{self._container.path}: {error.cause}", error.remedy) from None

    def _read_carrier(self, name: str) -> Carrier:
        with self._text(0) as text:
            stored = msgspec.json.decode(text, type=CarryingConfig)
            declared = _decoded(bytes(stored.carries)).family
            if declared.name != name:
                raise InputError(f"it declares the family {declared.name}")
            return Carrier(declared, find_family)

    def _read(self, row: int, grid: Grid) -> Config:
        with self._text(row) as text:
            stored = msgspec.json.decode(text, type=self._form)
            settings = stored.settings(self.family, self._rules(stored))
            if settings.grid.shape != grid.shape:
                raise InputError(f"its size is {settings.grid} but the arrays are {grid}")
            if self.family.matched == (stored.matching is None):
                raise InputError(f"its matching does not suit {self.family.title}")
        matching = None if stored.matching is None else self._matching(stored.matching, grid)
        return Config(text, settings, matching)

    def _rules(self, stored: StoredConfig) -> Rules:
        names = self.family.rules.__struct_fields__
        if missing := [name for name in names if name not in stored.rules]:
            raise InputError(f"its rules lack {missing[0]}")
        if self.carrier and isinstance(stored, CarryingConfig):
            return self.carrier.learn(stored.rules, _decoded(bytes(stored.carries)))
        rules: Rules = self.family.make_rules({name: stored.rules[name] for name in names})
        return rules

    def _read_matching(self, row: int, grid: Grid) -> Matching:
        matchings = self._container.find("matchings", "<u4", 2)
        if matchings is None or matchings.shape[1] != grid.cells or row >= matchings.length:
            missing = Problem(f"matching {row} is missing", array="matching")
            raise DamagedReplay(self._container.path, missing)
        matching = Matching(matchings.read(row, row + 1)[0], grid.width)
        if has_array_digests(grid):  # It is hashed while the caller checks its pairs.
            submit(lambda: matching.digest)
        return matching

    @contextmanager
    def _text(self, row: int) -> Iterator[bytes]:
        """Yield a row's JSON. Whatever the block finds wrong with it is reported as damage."""
        try:
            if row + 2 > self._offsets.length:
                raise InputError("it is not in /configs")
            start, stop = self._offsets.read(row, row + 2).tolist()
            if not 0 < stop - start <= self._limit:
                raise InputError(f"its text is not 1 to {self._limit} bytes long")
            yield self._texts.read(start, stop).tobytes()
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            message = f"config {row} (rules, topology, size) is invalid: {cause_of(error)}"
            raise DamagedReplay(self._container.path, Problem(message)) from None


@lru_cache(maxsize=8)
def _decoded(text: bytes) -> CarriedRule:
    return msgspec.json.decode(text, type=CarriedRule)
