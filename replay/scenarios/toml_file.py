"""The TOML form of a scenario. Every mistake is reported with its key."""

from collections import Counter
from collections.abc import Container, Mapping
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, get_args

import msgspec

from ...kernels import AnyFamily, Grid, InputError, family_named
from ...kernels.errors import unknown
from ...kernels.grid import Cell, Size, parse_size, parse_topology
from ...kernels.opening import Opening
from ...kernels.world import require_count
from ..files.sources import blaming

MAX_BYTES = 1_000_000
MAX_PATTERNS = 1000
FLIPPED_AXES = {"none": (), "horizontal": (1,), "vertical": (0,)}

_Struct = TypeVar("_Struct", bound=msgspec.Struct)
# The words beside each type are what a message asks for in place of a wrong value.
_WholeNumber: TypeAlias = Annotated[int | None, "a whole number"]


class PatternEntry(msgspec.Struct):
    """A `[[patterns]]` table."""

    source: Annotated[str | None, "a file or a built-in name, in quotes"] = None
    cells: Annotated[str | None, "a picture in triple quotes"] = None
    at: Annotated[Cell | None, "[x, y]"] = None
    rotate: Annotated[Literal[0, 90, 180, 270, -90, -180, -270], "0, 90, 180 or 270"] = 0
    flip: Annotated[str, '"horizontal" or "vertical"'] = "none"

    def __post_init__(self) -> None:
        if (self.source is None) == (self.cells is None):
            raise InputError("give either source, a file or built-in name, or cells, a picture")
        self.flip = self.flip.strip().lower()
        if self.flip not in FLIPPED_AXES:
            raise unknown("flip", self.flip, FLIPPED_AXES)


class ScenarioFile(msgspec.Struct, frozen=True):
    """What a file says; None where it leaves a setting open."""

    family: Annotated[str, 'a name in quotes, such as "life"']
    description: Annotated[str, "text in quotes"] = ""
    size: Annotated[Size | None, 'a side such as 120, or "160x80"'] = None
    topology: Annotated[str | None, '"torus" or "bounded"'] = None
    seed: _WholeNumber = None
    density: Annotated[float | None, "a number from 0 to 1"] = None
    steps: _WholeNumber = None
    every: _WholeNumber = None
    rules: Annotated[dict[str, Any], "a [rules] table"] = {}
    patterns: Annotated[list[PatternEntry], "a [[patterns]] table for each pattern"] = []


def parse_scenario(data: bytes) -> ScenarioFile:
    table = _lowercased(_parse_toml(data))
    family = _family(table)
    _refuse_misplaced(table, family)
    if isinstance(entries := table.get("patterns"), list):
        table["patterns"] = _pattern_entries(entries)
    written = _converted(table, ScenarioFile)
    _check_ranges(written, family)
    return written


def _parse_toml(data: bytes) -> dict[str, Any]:
    import tomllib

    if len(data) > MAX_BYTES:
        raise InputError("more than 1 MB is no scenario; keep large patterns in their own files")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("not UTF-8 text; give a scenario in TOML, saved as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'not TOML: {error}; write lines such as family = "life", with text in straight '
            "quotes (a pattern file goes with --pattern)"
        ) from None


def _lowercased(table: Mapping[str, Any]) -> dict[str, Any]:
    keys = Counter(map(str.lower, table))
    if repeated := [key for key, count in keys.items() if count > 1]:
        raise InputError(f"{min(repeated)!r} is set twice; keep one")
    return dict(zip(keys, table.values(), strict=True))


def _family(table: Mapping[str, Any]) -> AnyFamily:
    if "family" not in table:
        from difflib import get_close_matches

        for misspelt in get_close_matches("family", table, n=1):
            raise unknown("key", misspelt, ScenarioFile.__struct_fields__)
        raise InputError('family is missing; begin with a line such as family = "life"')
    with blaming("family"):
        return family_named(str(table["family"]))


def _refuse_misplaced(table: Mapping[str, Any], family: AnyFamily) -> None:
    for key in family.rules.__struct_fields__:
        if key in table:
            raise InputError(f"{key} is a rule; move it under a [rules] line")


def _converted(table: Mapping[str, Any], struct: type[_Struct]) -> _Struct:
    """`table` as a `struct`, converted one key at a time so that a message can name the key."""
    types, values = struct.__annotations__, _lowercased(table)
    _refuse_strays(table, types)
    for key, value in values.items():
        if key not in types:
            raise unknown("key", key, types)
        try:
            values[key] = msgspec.convert(value, types[key], strict=False)
        except msgspec.ValidationError:
            _, expected = get_args(types[key])
            raise InputError(f"{key} cannot be {value!r:.60}; use {expected}") from None
    return struct(**values)


def _refuse_strays(table: Mapping[str, Any], own_keys: Container[str] = ()) -> None:
    """Refuse a scenario's own key inside a table, where TOML puts a line added at the end."""
    for key in table:
        if key in ScenarioFile.__struct_fields__ and key not in own_keys:
            raise InputError(f"{key} does not belong here; move it above the first [table]")


def _check_ranges(written: ScenarioFile, family: AnyFamily) -> None:
    """Try each value alone, so that a message can name this file and not an option."""
    Opening(seed=written.seed, density=written.density)
    parse_topology("torus" if written.topology is None else written.topology)
    require_count(written.steps or 0, "steps")
    require_count(1 if written.every is None else written.every, "every", minimum=1)
    if written.size is not None:
        family.require_size(Grid(*parse_size(written.size)))
    with blaming("[rules]"):
        _refuse_strays(written.rules)
        family.make_rules(written.rules)


def _pattern_entries(tables: list[Any]) -> list[Any]:
    if len(tables) > MAX_PATTERNS:
        raise InputError(f"more than {MAX_PATTERNS} patterns; join them in one pattern file")
    entries = []
    for number, table in enumerate(tables, 1):
        with blaming(pattern_label(number)):
            entries.append(_converted(table, PatternEntry) if isinstance(table, dict) else table)
    return entries


def pattern_label(number: int) -> str:
    return f"[[patterns]] number {number}"
