"""A range of a replay as CSV: one row of counts for each generation."""

import codecs
import csv
from typing import IO

import numpy as np

from ...kernels import AnyFamily, Cells
from ...kernels.evidence import value_counts_by_name
from ..runs.frame import Frame
from .range_files import Range


def write_counts(file: IO[bytes], part: Range) -> None:
    run, table = part.run, csv.writer(codecs.getwriter("utf-8")(file), lineterminator="\n")
    table.writerow(["generation", "population", "births", "deaths", *_step_columns(run.family)])
    before = run.at(part.first - 1).occupancy if part.first > run.first_generation else None
    for frame in part.frames():
        changes = _births_and_deaths(before, frame.occupancy)
        table.writerow([frame.generation, frame.population, *changes, *_step_counts(frame)])
        before = frame.occupancy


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
