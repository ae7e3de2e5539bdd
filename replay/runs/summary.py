"""What a replay is, without reading its evidence."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ...kernels.measure.regime import Regime
from ..files.control import Progress, no_progress
from ..format.schema import EDIT
from .reader import open_replay
from .regimes import is_quick_to_classify
from .regimes import regime as classified


class Summary(msgspec.Struct, frozen=True):
    """Rules, topology and population are those of the last frame."""

    path: str
    family: str
    rules: dict[str, Any]
    size: tuple[int, int]
    topology: str
    opening: str
    seed: int | None
    density: float | None
    first_generation: int
    last_generation: int
    frames: int
    edits: int
    stride: int
    opening_population: int
    population: int
    evidence: tuple[str, ...]
    origin: str
    version: tuple[int, int]
    producer: str
    digest: str
    bytes: int
    regime: Regime | None
    """Counted from the last edit. None if it was not measured."""


def info(path: str | Path, regime: bool | None = None, progress: Progress = no_progress) -> Summary:
    """`regime` says whether to classify the run; by default it is, unless that would be slow."""
    with open_replay(path) as run:
        store, first, last = run.store, run[0], run[-1]
        classify = is_quick_to_classify(run) if regime is None else regime
        return Summary(
            path=str(run.path),
            family=run.family.name,
            rules=last.settings.rules.as_dict(),
            size=(store.grid.width, store.grid.height),
            topology=last.settings.grid.topology,
            opening=first.settings.opening,
            seed=first.settings.seed,
            density=first.settings.density,
            first_generation=first.generation,
            last_generation=last.generation,
            frames=len(run),
            edits=sum(int(np.count_nonzero(e["event"] == EDIT)) for _, e in store.all_entries()),
            stride=run.stride,
            opening_population=first.population,
            population=last.population,
            evidence=store.array_names[1:],
            origin=run.origin,
            version=store.header.version,
            producer=store.producer,
            digest=run.digest,
            bytes=run.path.stat().st_size,
            regime=classified(run, progress) if classify else None,
        )
