"""A `Difference` in words."""

from collections.abc import Iterator

from ...kernels import Explanation
from ...kernels.explanation import cell_text
from ..text import aligned, counted
from .difference import Difference, Divergence, SettingDifference
from .verdict import cell_verdict, headline

_CELLS_SHOWN, _GENERATIONS_SHOWN = 6, 12


def describe(difference: Difference) -> list[str]:
    """The whole report, a line at a time."""
    sections = [
        [headline(difference), f"  A: {difference.a}", f"  B: {difference.b}"],
        _settings("Settings that differ", difference.settings),
        *(
            [f"{run} is damaged", *(f"  {problem}" for problem in problems)]
            for run, problems in zip("AB", difference.damage, strict=True)
            if problems
        ),
        *_cells(difference),
        _settings(
            "Made or stored differently, which is no difference in the run", difference.notes
        ),
    ]
    return [line for section in sections if section for line in ("", *section)][1:]


def _settings(title: str, settings: tuple[SettingDifference, ...]) -> list[str]:
    rows = [
        (s.name, s.a, s.b, "" if s.generation is None else f"at generation {s.generation}")
        for s in settings
    ]
    return [title, *aligned([("", "A", "B", ""), *rows], "  ")] if rows else []


def _cells(difference: Difference) -> Iterator[list[str]]:
    if difference.first:
        yield _first(difference.first)
        yield _culprit(difference.first)
        yield _side_by_side(difference.first)
        yield _spread(difference)
    elif not difference.equal:
        yield [cell_verdict(difference)]


def _first(first: Divergence) -> list[str]:
    rows = []
    for name, array in first.arrays.items():
        shown = zip(array.cells[:_CELLS_SHOWN], array.values, strict=False)
        cells = [f"{cell_text(cell)} ({a}|{b})" for cell, (a, b) in shown]
        more = ["..."] * (array.count > len(cells))
        rows.append((name, counted(array.count, "cell"), "  ".join(cells + more)))
    return [f"First difference: generation {first.generation}, as x,y (A|B)", *aligned(rows, "  ")]


def _culprit(first: Divergence) -> list[str]:
    lines = [f"The earliest stage that differs is {first.array}."] if len(first.arrays) > 1 else []
    if first.shared:
        lines.append(f"What the differing cells share: {'; '.join(first.shared)}")
    if first.events:
        lines.append(f"Events of this Step that bear on cell {cell_text(first.cell)}:")
    return [*lines, *(f"  {event.text}" for event in first.events)]


def _side_by_side(first: Divergence) -> list[str]:
    rows = [("", "", "A", "B")]
    for (title_a, a), (title_b, b) in zip(*map(_sections, first.explanations), strict=True):
        rows.append(("", "", "", ""))
        for index, label in enumerate(_merged_labels(a, b)):
            title = "" if index else title_a or title_b
            texts = a.get(label, "-"), b.get(label, "-")
            differs = label in a and label in b and texts[0] != texts[1]
            rows.append((title, f"{'*' if differs else ' '} {label}", *texts))
    title = f"Cell {cell_text(first.cell)} at generation {first.generation}; * marks what differs"
    return [title, *aligned(rows[:1] + rows[2:], "  ")]


def _sections(explanation: Explanation | None) -> list[tuple[str, dict[str, str]]]:
    """The last Step first: it is what made the runs differ."""
    if not explanation:
        return [("", {"Why": "too damaged to explain"}), ("", {})]
    upcoming, last = (dict(lines) for _, lines in explanation.sections())
    now = {"Now": "alive" if explanation.alive else "dead"}
    return [("Last Step", last | now), ("Next Step", upcoming)]


def _merged_labels(a: dict[str, str], b: dict[str, str]) -> list[str]:
    """A's labels, with each that only B has placed before the one that follows it in B."""
    labels = list(a)
    place = len(labels)
    for label in reversed(b):
        if label not in labels:
            labels.insert(place, label)
        place = labels.index(label)
    return labels


def _spread(difference: Difference) -> list[str]:
    counts, half = difference.generations, _GENERATIONS_SHOWN // 2
    if not any(count.cells for count in counts):
        where = "evidence" if all(count.evidence for count in counts) else "evidence or an edit"
        return [
            f"Only {where} differs, in {counted(len(counts), 'generation')}.",
            _ending(difference),
        ]
    shown, title = counts, "Cells whose occupancy differs"
    if len(counts) > _GENERATIONS_SHOWN:
        later = counts[half:]
        shown = (*counts[:half], *(later[(len(later) - 1) * n // half] for n in range(1, half + 1)))
        title += (
            f", in {len(shown)} of the {len(counts):,} generations that differ (--json has all)"
        )
    rows = [
        ("generation", *(count.generation for count in shown)),
        ("cells", *(count.cells for count in shown)),
    ]
    return [title, *aligned(rows, "  "), _ending(difference)]


def _ending(difference: Difference) -> str:
    apart = [count.generation for count in difference.generations if count.cells]
    end = difference.compared[1] if difference.compared else None
    if not apart:
        return "The boards agree at the end of every generation."
    if difference.meets_again is None:
        return f"The runs do not meet again up to generation {end}."
    meeting = f"The runs meet again at generation {difference.meets_again}"
    if apart[-1] < difference.meets_again:
        return f"{meeting} and stay together up to generation {end}."
    return f"{meeting} but part again; they last differ at generation {apart[-1]}."
