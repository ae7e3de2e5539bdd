"""A family's rule settings, from typed values or from text as people type it."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

import msgspec
import numpy as np

from .errors import InputError, unknown

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Rules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The base of every family's settings. Each field has a default."""

    def __str__(self) -> str:
        return " ".join(f"{key}={setting_text(value)}" for key, value in self.as_dict().items())

    def as_dict(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)

    def changes(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        defaults = type(self)().as_dict()
        return {key: value for key, value in self.as_dict().items() if value != defaults[key]}


R = TypeVar("R", bound=Rules)


def setting_text(value: object) -> str:
    """A value as `--set` takes it."""
    if isinstance(value, tuple | list):
        return ",".join(map(setting_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def setting_key(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


def changed_rules(rules: R, changes: Mapping[str, object]) -> R:
    values = rules.as_dict()
    for typed_key, value in changes.items():
        key = setting_key(typed_key)
        if key not in values:
            raise unknown("rule", typed_key, values)
        values[key] = _converted(type(rules), key, value, values[key])
    return type(rules)(**values)


@cache
def _field_types(rules: type[Rules]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(rules)}


def _converted(rules: type[Rules], key: str, value: object, current: object) -> object:
    field_type = _field_types(rules)[key]
    value = _plain(value)
    try:
        return msgspec.convert(_normalized(value, current), field_type, strict=False)
    except msgspec.ValidationError:
        raise InputError(
            f"{key} cannot be {setting_text(value)[:60]!r}", f"use {_expected(field_type)}"
        ) from None


def _plain(value: object) -> object:
    if isinstance(value, list | tuple | set | frozenset | range):
        return [_plain(entry) for entry in value]
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def _normalized(value: object, current: object) -> object:
    if isinstance(current, tuple) and isinstance(value, int):
        return [value]
    if not isinstance(value, str):
        return value
    text = value.strip().lower()
    if isinstance(current, tuple):
        return re.findall(r"[^\s,]+", text.removeprefix("[").removesuffix("]"))
    if isinstance(current, bool):
        return _TRUTH.get(text, text)
    return text.replace("neighbour", "neighbor")


def _expected(field_type: Any) -> str:
    def describe(schema: dict[str, Any]) -> str:
        if "enum" in schema:
            return " or ".join(schema["enum"])
        if "items" in schema:
            return f"a list with commas, each entry {describe(schema['items'])}"
        if "minimum" in schema and "maximum" in schema:
            return f"a whole number from {schema['minimum']} to {schema['maximum']}"
        return (
            "true or false" if schema["type"] == "boolean" else f"a value of type {schema['type']}"
        )

    return describe(msgspec.json.schema(field_type))
