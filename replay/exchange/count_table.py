"""A range of a replay as CSV: one row of counts for each generation."""

from pathlib import Path

import numpy as np

from ...kernels import AnyFamily, Cells
from ...kernels.evidence import value_counts_by_name
from ..files.control import Progress
from ..runs.frame import Frame
from ..runs.reader import Replay


def write_counts(run: Replay, path: Path, first: int, last: int, progress: Progress) -> None:
    import csv

    frames = run.frames(max(first - 1, run.first_generation), last, edits=False)
    before = next(frames).occupancy if first > run.first_generation else None
    columns = ["generation", "population", "births", "deaths", *_step_columns(run.family)]
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(columns)
        for done, frame in enumerate(frames, 1):
            changes = _births_and_deaths(before, frame.occupancy)
            table.writerow([frame.generation, frame.population, *changes, *_step_counts(frame)])
            before = frame.occupancy
            progress(done, last - first + 1)


def _births_and_deaths(before: Cells | None, after: Cells) -> list[int | None]:
    if before is None:
        return [None, None]
    return [int(np.count_nonzero(after > before)), int(np.count_nonzero(after < before))]


def _step_columns(family: AnyFamily) -> list[str]:
    outcomes = (f"outcome_{outcome.label}" for outcome in family.outcomes)
    return [*(counter.name for counter in family.counters), *outcomes]


def _step_counts(frame: Frame) -> list[int | None]:
    family, evidence = frame.family, frame.world.evidence
    if evidence is None:
        return [None] * len(_step_columns(family))
    counts = value_counts_by_name(evidence)
    events = (counter.count_in(counts(counter.array)) for counter in family.counters)
    return [*events, *counts("outcome")[: len(family.outcomes)]]
