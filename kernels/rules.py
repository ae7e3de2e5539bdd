"""A family's rule settings, from typed values or from text as people type it."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, Self, TypeVar

import msgspec
import numpy as np

from .errors import InputError, blaming_author, unknown

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Rules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The base of every family's settings. Each field has a default."""

    def __str__(self) -> str:
        return rules_text(self.as_dict())

    def as_dict(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)

    def changes(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        defaults = type(self)().as_dict()
        return {key: value for key, value in self.as_dict().items() if value != defaults[key]}

    def with_changes(self, changes: Mapping[str, object]) -> Self:
        """These rules with other values, each typed or as text that `--set` takes."""
        values = self.as_dict()
        for typed_key, value in changes.items():
            key = setting_key(typed_key)
            if key not in values:
                raise unknown("rule", typed_key, values)
            values[key] = _converted(type(self), key, value, values[key])
        with blaming_author():
            return type(self)(**values)


R = TypeVar("R", bound=Rules)


def setting_text(value: object) -> str:
    """A value as `--set` takes it."""
    if isinstance(value, tuple | list):
        return ",".join(map(setting_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def rules_text(rules: Mapping[str, object]) -> str:
    """Such as `rule=B3/S23 interval=2`."""
    return " ".join(f"{key}={setting_text(value)}" for key, value in rules.items())


def setting_key(typed: str) -> str:
    """A setting's own name, from one typed in any letter case or with hyphens."""
    return typed.strip().lower().replace("-", "_")


@cache
def _field_types(rules: type[Rules]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(rules)}


def _converted(rules: type[Rules], key: str, value: object, current: object) -> object:
    field_type = _field_types(rules)[key]
    value = _plain(value)
    try:
        return msgspec.convert(_normalized(value, current, field_type), field_type, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        raise InputError(
            f"{key} cannot be {setting_text(value)[:60]!r}", f"use {_expected(field_type)}"
        ) from None


def _plain(value: object) -> object:
    if isinstance(value, list | tuple | set | frozenset | range):
        return [_plain(entry) for entry in value]
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def _normalized(value: object, current: object, field_type: Any) -> object:
    if isinstance(current, tuple) and isinstance(value, int):
        return [value]
    if not isinstance(value, str):
        return value
    if isinstance(current, tuple):
        entries = re.findall(r"[^\s,]+", value.strip().removeprefix("[").removesuffix("]"))
        return [_chosen(entry, field_type) for entry in entries]
    if isinstance(current, bool):
        return _TRUTH.get(value.strip().lower(), value.strip())
    return _chosen(value if isinstance(current, str) else value.strip(), field_type)


@lru_cache(maxsize=256)
def _chosen(text: str, field_type: Any) -> str:
    """The choice that `text` means, in whatever case or spelling. Free text stays as it is."""
    choices = list(_choices(msgspec.inspect.type_info(field_type)))
    meant = (choice for choice in choices if _spelling(choice) == _spelling(text))
    return text if text in choices else next(meant, text)


def _choices(kind: Any) -> Iterator[str]:
    values = [each.value for each in kind.cls] if isinstance(kind, msgspec.inspect.EnumType) else []
    yield from (each for each in getattr(kind, "values", values) if isinstance(each, str))
    inner = [getattr(kind, name) for name in ("type", "item_type") if hasattr(kind, name)]
    for each in (*inner, *getattr(kind, "types", ())):
        yield from _choices(each)


def _spelling(text: str) -> str:
    return text.strip().lower().replace("neighbour", "neighbor")


def _expected(field_type: Any) -> str:
    def describe(schema: dict[str, Any]) -> str:
        if "enum" in schema:
            return " or ".join(map(str, schema["enum"]))
        if "items" in schema:
            return f"a list with commas, each entry {describe(schema['items'])}"
        if "minimum" in schema and "maximum" in schema:
            return f"a whole number from {schema['minimum']} to {schema['maximum']}"
        kind = schema.get("type")
        return "true or false" if kind == "boolean" else f"a value of type {kind or field_type}"

    return describe(msgspec.json.schema(field_type))
