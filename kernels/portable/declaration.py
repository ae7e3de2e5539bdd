"""What a reader must know of a family, whatever its rules are set to."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from ..errors import InputError
from ..explanation import AFTER
from ..family import AnyFamily
from ..packing import OCCUPANCY
from ..rules import Rules, setting_text

PRINTABLE = r"\A[^\x00-\x1f\x7f-\x9f]*\Z"
FAMILY_NAME = r"\A[a-z0-9]+(-[a-z0-9]+)*\Z"

Label: TypeAlias = Annotated[str, Meta(max_length=80, pattern=PRINTABLE)]
Text: TypeAlias = Annotated[str, Meta(max_length=1000, pattern=PRINTABLE)]
Color: TypeAlias = Annotated[str, Meta(pattern=r"\A#[0-9a-fA-F]{6}\Z")]
ArrayName: TypeAlias = Annotated[str, Meta(pattern=r"\A\w[\w -]{0,63}\Z")]
RuleName: TypeAlias = Annotated[str, Meta(pattern=r"\A[a-z][a-z0-9_]{0,63}\Z")]
Nibble: TypeAlias = Annotated[int, Meta(ge=0, le=15)]
# msgspec crashes on a union of a tuple and a string with a pattern, so `rule_values` checks text.
_Scalar: TypeAlias = bool | int | float | str | None
_Value: TypeAlias = _Scalar | tuple[_Scalar | tuple[_Scalar, ...], ...]
RuleValues: TypeAlias = Annotated[dict[RuleName, _Value], Meta(max_length=64)]


class StoredOutcome(Struct, frozen=True):
    label: Label
    color: Color
    alive: bool
    optional: bool


class StoredCounter(Struct, frozen=True):
    name: Label
    singular: Label
    array: str
    values: Annotated[tuple[Nibble, ...], Meta(min_length=1, max_length=16)]
    cells_each: Literal[1, 2]
    departure: bool


class Declaration(Struct, frozen=True):
    name: Annotated[str, Meta(max_length=64, pattern=FAMILY_NAME)]
    title: Label
    summary: Text
    rules: RuleValues
    """The default of each."""
    evidence: Annotated[dict[ArrayName, Literal[1, 4]], Meta(max_length=16)]
    outcomes: Annotated[tuple[StoredOutcome, ...], Meta(min_length=1, max_length=16)]
    counters: Annotated[tuple[StoredCounter, ...], Meta(max_length=16)]
    stages: Annotated[tuple[tuple[Label, str], ...], Meta(max_length=6)]
    stage_counts: dict[str, str]
    matched: bool

    @property
    def arrays(self) -> dict[str, int]:
        return {OCCUPANCY: 1, **self.evidence}

    @property
    def stage_names(self) -> tuple[str, ...]:
        return (*(dict(self.stages) or ["before"]), AFTER)

    def __post_init__(self) -> None:
        evidence, labels = self.evidence, [label for label, _ in self.stages]
        require("outcome" in evidence, "evidence must have an array named outcome")
        require(OCCUPANCY not in evidence, f"no evidence array may be named {OCCUPANCY}")
        require(len({*labels, "", AFTER}) == len(labels) + 2, "each stage needs a label of its own")
        for name in rule_values(self.rules):
            require(not hasattr(Rules, name), f"no rule may be named {name}")
        for label, array in self.stages:
            require(evidence.get(array) == 1, f"stage {label!r} needs an evidence array of 1 bit")
        for label, array in self.stage_counts.items():
            is_known = label in self.stage_names and array in evidence
            require(is_known, "stage_counts must give an evidence array for a stage")
        for each in self.counters:
            require(each.array in evidence, f"counter {each.name!r} needs an evidence array")
            is_named = each.array != "outcome" or max(each.values) < len(self.outcomes)
            require(is_named, f"counter {each.name!r} counts an outcome that is not declared")


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise InputError(otherwise)


def rule_values(values: Mapping[str, object]) -> dict[str, Any]:
    """As a reader finds them, with tuples for lists."""
    plain: dict[str, Any] = msgspec.convert(msgspec.to_builtins(values), RuleValues)
    for name, value in plain.items():
        require(re.match(PRINTABLE, setting_text(value)), f"{name} holds a control character")
    return plain


def declaration_of(family: AnyFamily) -> Declaration:
    """Raises `msgspec.ValidationError` if a reader would refuse it."""
    fields: dict[str, Any] = {name: getattr(family, name) for name in Declaration.__struct_fields__}
    fields |= {name: dict(fields[name]) for name in ("evidence", "stage_counts")}
    fields["rules"] = family.rules().as_dict()
    for name in ("outcomes", "counters"):
        fields[name] = [each._asdict() for each in fields[name]]
    return msgspec.convert(msgspec.to_builtins(fields), Declaration)
