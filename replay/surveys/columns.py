"""The columns that a run fills in a survey's table, and the text of their cells."""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeAlias

import msgspec
from msgspec.json import Decoder

from ...kernels import AnyFamily, Counter
from ...kernels.measure.damage import sampled_steps
from ...kernels.measure.regime import RegimeName
from ...kernels.rules import setting_text
from .trial import Trial

Row: TypeAlias = dict[str, Any]
Measured: TypeAlias = Row
"""The part of a run's row that `measure_names` lists."""

REGIME_FIELDS = ("settled_at", "period", "abrupt_changes", "activity")
"""The columns that are fields of the run's `Regime`."""
OBJECT_COLUMNS = ("apgcode", "name", "period", "displacement", "count", "share", "runs")
"""Those of the census's own table, between the swept settings and an example of a run."""
_ObjectFields: TypeAlias = tuple[str, str | None, int, int, tuple[int, int], int]
_WHOLE_NUMBER = Decoder(int | None)
_DECODERS: dict[str, Decoder[Any]] = {
    "activity": Decoder(float | None),
    "objects": Decoder(list[_ObjectFields]),
}


def measure_names(trial: Trial) -> list[str]:
    names = ["regime", *REGIME_FIELDS, "population", *totals_of(trial.family)]
    if trial.perturb:
        names += ["healed_at", "damage_radius", *damage_names(trial.steps).values()]
    return [*names, "remainder", "objects"] if trial.census else names


@cache
def totals_of(family: AnyFamily) -> dict[str, tuple[Counter, ...]]:
    """The counters that add up to each departure from Life, and to each of its kinds."""
    totals = {}
    for counter in family.departures:
        totals[counter.name] = kinds = tuple(family.kinds_of(counter))
        totals |= {kind.name: (kind,) for kind in kinds}
    return totals


@cache
def damage_names(steps: int) -> dict[int, str]:
    """The column for each Step at which a perturbed run's differing cells are counted."""
    return {step: f"damage_{step}" for step in sampled_steps(steps)} | {steps: "damage"}


def parse_measures(trial: Trial, row: Mapping[str, str]) -> Measured:
    """Raises ValueError unless the cells are as they were written."""
    return {"regime": msgspec.convert(row["regime"].lower(), RegimeName)} | {
        name: _DECODERS.get(name, _WHOLE_NUMBER).decode(row[name] or "null")
        for name in measure_names(trial)[1:]
    }


def value_text(value: object) -> str:
    """A value as a table shows it, in a form that a spreadsheet saves again unchanged."""
    if type(value) in (int, str):  # Most cells, of which a survey writes each twice.
        return str(value)
    if isinstance(value, list):
        return msgspec.json.encode(value).decode()
    if isinstance(value, tuple):
        return f"[{setting_text(value)}]"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else setting_text(value)
