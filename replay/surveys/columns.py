"""A run's measures as the named cells of a table's row, and back."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import msgspec

from ...kernels.measure.damage import sampled_steps
from ...kernels.measure.objects import ObjectCount
from ...kernels.rules import setting_text
from .measuring import Measured, totals_of
from .trial import Trial

Row: TypeAlias = dict[str, Any]

_PLAIN = Measured._fields[: Measured._fields.index("totals")]


def measure_names(trial: Trial) -> list[str]:
    census = ["remainder", "objects"] if trial.census else []
    return [*_PLAIN, *totals_of(trial.family), *_damage_names(trial), *census]


def measure_values(run: Measured) -> list[Any]:
    """In the order of `measure_names`."""
    values: list[Any] = [*run[: len(_PLAIN)], *run.totals]
    if run.damage:
        values += [run.damage.healed_at, run.damage.radius, *run.damage.cells]
    if run.objects is not None:
        remainder = run.population - sum(each.cells for each in run.objects)
        values += [remainder, list(map(msgspec.structs.astuple, run.objects))]
    return values


def parse_measures(trial: Trial, row: Mapping[str, str]) -> Measured:
    """Raises ValueError or `msgspec.MsgspecError` unless the cells are as they were written."""
    plain = [row[name].lower() or None for name in _PLAIN]
    totals = [row[name] for name in totals_of(trial.family)]
    damage = [row[name] or None for name in _damage_names(trial)]
    objects = None
    if trial.census:
        found = msgspec.json.decode(row["objects"], type=list[list[Any]])
        objects = [dict(zip(ObjectCount.__struct_fields__, each, strict=True)) for each in found]
    fields = [*plain, totals, [*damage[:2], damage[2:]] if damage else None, objects]
    return msgspec.convert(fields, Measured, strict=False)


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


def _damage_names(trial: Trial) -> list[str]:
    if not trial.perturb:
        return []
    earlier = (f"damage_{step}" for step in sampled_steps(trial.steps)[:-1])
    return ["healed_at", "damage_radius", *earlier, "damage"]
