"""What a replay is, without reading its evidence."""

from pathlib import Path
from typing import Any

import msgspec

from ...kernels.measure.objects import ObjectCount, ships_in_cycle
from ...kernels.measure.regime import Regime
from ...kernels.progress import Progress, no_progress
from .reader import open_replay
from .series import regime as classified
from .timeline import fresh_frames

# A second's work, or a few where boards must be read. A small board's Step costs like 128x128.
_QUICK_CELL_STEPS, _LEAST_CELLS = 1 << 33, 1 << 14


class Summary(msgspec.Struct, frozen=True):
    """What `info` prints. Rules, topology and population are those of the last frame."""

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
    ships: tuple[ObjectCount, ...]
    """What moves in a run that has settled."""


def info(path: str | Path, regime: bool | None = None, progress: Progress = no_progress) -> Summary:
    """Summarize a replay, and classify it if `regime` says so or, by default, if that is quick."""
    with open_replay(path, "used") as run:
        store, first, last = run.store, run[0], run[-1]
        fresh = [generation for _, generation in fresh_frames(run)]
        work = (last.generation - fresh[-1]) * max(run.grid.cells, _LEAST_CELLS)
        classify = work <= _QUICK_CELL_STEPS if regime is None else regime
        measured = classified(run, progress) if classify else None
        period = measured.period if measured else None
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
            edits=len(fresh) - 1,
            stride=run.stride,
            opening_population=first.population,
            population=last.population,
            evidence=store.array_names[1:],
            origin=run.origin,
            version=store.header.version,
            producer=store.producer,
            digest=run.digest,
            bytes=store.file_size,
            regime=measured,
            ships=ships_in_cycle(last.world, period) if period else (),
        )
