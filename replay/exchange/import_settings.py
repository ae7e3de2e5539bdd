"""What an imported run was made under: by the options, a replay that it is like, or its file."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...kernels import AnyFamily, Grid, InputError, World, family_named
from ...kernels.grid import Size, parse_size, parse_topology
from ..runs.reader import open_replay
from .array_files import Shape
from .matching_files import as_partners
from .records import SETTINGS, Record, first_generation


@dataclass(frozen=True)
class Claims:
    """The settings that one source gives. Each is None if it gives none."""

    family: AnyFamily | None = None
    rules: Mapping[str, object] = field(default_factory=dict)
    topology: str | None = None
    shape: Shape | None = None
    seed: int | None = None
    matching: NDArray[Any] | None = None
    generation: int | None = None

    def over(self, other: "Claims") -> "Claims":
        """These, with `other`'s where they are silent. Another family's rules do not carry over."""
        merged = replace(other, **{k: each for k, each in vars(self).items() if each is not None})
        if self.family and other.family and self.family.name != other.family.name:
            return replace(merged, matching=self.matching)
        return replace(merged, rules={**other.rules, **self.rules})

    def overruled_by(self, world: World) -> list[str]:
        """The names of the settings that `world` has otherwise."""
        if self.family and self.family.name != world.family.name:
            return ["family"]
        partners = world.matching.partners if world.matching else ()
        agrees = {
            "rules": world.with_rules(self.rules).rules == world.rules,
            "topology": parse_topology(self.topology or world.grid.topology) == world.grid.topology,
            "size": self.shape in (None, world.grid.shape),
            "matching": self.matching is None or np.array_equal(self.matching.ravel(), partners),
        }
        return [name for name, is_same in agrees.items() if not is_same]

    def opening(self, family: AnyFamily, board: NDArray[Any], name: str) -> World:
        if family.matched and self.matching is None and self.seed is None:
            raise InputError(
                f"a {family.title} run cannot be checked without its matching; "
                "give --like RUN.h5, --matching FILE, or the --seed that it was drawn from"
            )
        return World.create(
            family,
            cells=board,
            size=(self.shape[1], self.shape[0]) if self.shape else None,
            topology=self.topology or "torus",
            rules=self.rules,
            seed=self.seed,
            name=name,
            matching=self.matching,
            generation=self.generation or 0,
        )


def shape_of(size: Size | None) -> Shape | None:
    return None if size is None else Grid(*parse_size(size)).shape


def claims_of_replay(path: str | Path, generation: int | None) -> Claims:
    """What is in force at `generation`, or at the replay's nearest; by default, at its first."""
    with open_replay(path) as run:
        first, last = run.first_generation, run.last_generation
        start = first if generation is None else generation
        world = run.at(min(max(start, first), last)).world
    partners = world.matching.partners if world.matching else None
    rules, grid = world.rules.as_dict(), world.grid
    return Claims(world.family, rules, grid.topology, grid.shape, None, partners, start)


class _Stated(msgspec.Struct):
    family: str | None = None
    rules: dict[str, Any] = {}
    topology: str | None = None
    size: int | tuple[int, int] | str | None = None
    width: int | None = None
    height: int | None = None
    seed: int | None = None


def claims_of_record(record: Record, label: str, known: AnyFamily | None) -> Claims:
    """The settings that a file states beside its first boards.

    It may name the `known` family, or a registered one. It cannot name a file to run.
    """
    try:
        stated = msgspec.convert(record, _Stated, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{label}: {error}; correct that setting or leave it out") from None
    if "matching" in record:
        record["matching"] = as_partners(record["matching"])
    sides = stated.width, stated.height
    return Claims(
        _family_called(stated.family, known),
        stated.rules,
        stated.topology,
        shape_of(stated.size if None in sides else f"{stated.width}x{stated.height}"),
        stated.seed,
        record.get("matching"),
        first_generation(record),
    )


def _family_called(name: str | None, known: AnyFamily | None) -> AnyFamily | None:
    if name is None:
        return None
    return known if known and known.name == name else family_named(name)


def under_one_setting(first: Record, rest: Iterable[Record], label: str) -> Iterator[Record]:
    """The records, refusing one that states other settings than the first."""
    yield first
    for record in rest:
        for key in record.keys() & SETTINGS:
            found = as_partners(record[key]) if key == "matching" else record[key]
            if not np.array_equal(found, first.get(key)):  # type: ignore[arg-type]
                raise InputError(
                    f"{label}: {key} changes after the first board; import each part by itself"
                )
        yield record
