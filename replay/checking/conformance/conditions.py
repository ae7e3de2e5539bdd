"""Words for what sets the sizes, generations or settings that fail apart from those that pass."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from ....kernels import Grid
from ....kernels.rules import setting_text
from ...diffing.traits import alternatives
from .cases import LATE

T = TypeVar("T")
_MOST_PHASES = 3


def size_conditions(wrong: list[Grid], right: list[Grid]) -> list[str]:
    widths, heights = [g.width for g in wrong], [g.height for g in wrong]
    shortest = max(min(grid.shape) for grid in wrong)
    tests: dict[str, Callable[[Grid], bool]] = {
        "that is wider than it is high": lambda g: g.width > g.height,
        "that is higher than it is wide": lambda g: g.width < g.height,
        "that is not square": lambda g: g.width != g.height,
        f"with a side of at most {shortest}": lambda g: min(g.shape) <= shortest < 8,
        f"that is at least {min(widths)} wide": lambda g: g.width >= min(widths) > 16,
        f"that is at least {min(heights)} high": lambda g: g.height >= min(heights) > 16,
        "of odd width": lambda g: g.width % 2 == 1,
        "of odd height": lambda g: g.height % 2 == 1,
    }
    return [f"only on a board {words}" for words in _separating(tests, wrong, right)]


def generation_conditions(wrong: list[int], right: list[int], clock: int) -> list[str]:
    def phase(generation: int) -> int:
        return (generation + 1 + clock // 2) % clock - clock // 2

    def steps(phases: set[int]) -> str:
        return alternatives([f"{clock}n{each:+}".removesuffix("+0") for each in sorted(phases)])

    first, last, bad = min(wrong), max(wrong), set(map(phase, wrong))
    good = set(map(phase, right)) - bad
    tests: dict[str, Callable[[int], bool]] = {
        f"from generation {first:,} on": lambda g: g >= first > clock,
        f"up to generation {last:,}": lambda g: g <= last < LATE[-1],
        f"in Steps {steps(bad)}": lambda g: phase(g) in bad and len(bad) <= _MOST_PHASES,
        "at even generations": lambda g: g % 2 == 0,
        "at odd generations": lambda g: g % 2 == 1,
    }
    if 0 < len(good) <= _MOST_PHASES:
        tests[f"in Steps other than {steps(good)}"] = lambda g: phase(g) not in good
    found = _separating(tests, wrong, right)
    if left := [g for g in right if found and tests[found[0]](g)]:
        found += [w for w in _separating(tests, wrong, left) if not any(map(tests[w], left))]
    return [f"only {words}" for words in found or [f"at some generations, such as {first:,}"]]


def _separating(
    tests: Mapping[str, Callable[[T], bool]], wrong: list[T], right: list[T]
) -> list[str]:
    """The first test that all of `wrong` pass, and the fewest of `right`: at most half."""
    passing = {w: sum(map(test, right)) for w, test in tests.items() if all(map(test, wrong))}
    return [w for w in sorted(passing, key=passing.__getitem__)[:1] if passing[w] <= len(right) / 2]


def setting_condition(name: str, wrong: list[Any], right: list[Any]) -> str:
    if all(isinstance(value, tuple) for value in wrong + right):
        tests: dict[str, Callable[[Any], bool]] = {
            f"{name} empty": lambda value: not value,
            f"more than one entry in {name}": lambda value: len(value) > 1,
            **{f"{entry} in {name}": partial(_holds, entry) for entry in wrong[0]},
        }
        for words in _separating(tests, wrong, right):
            return words
    if all(type(value) is int for value in wrong):
        low, high = min(wrong), max(wrong)
        if high > low + 1 and not any(low < value < high for value in right):
            return f"{name} from {low} to {high}"
    if len(right) < len(wrong):
        return f"{name} other than {_listed(right)}"
    return f"{name}={_listed(wrong)}"


def _listed(values: list[Any]) -> str:
    texts = [f"[{setting_text(v)}]" if isinstance(v, tuple) else setting_text(v) for v in values]
    return alternatives(texts)


def _holds(entry: object, value: tuple[object, ...]) -> bool:
    return entry in value
