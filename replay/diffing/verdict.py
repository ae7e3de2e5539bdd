"""Whether and where two runs differ, in the words that every report, picture and page uses."""

from ...kernels.explanation import cell_text
from ...kernels.packing import OCCUPANCY
from .difference import Difference


def headline(difference: Difference) -> str:
    """The verdict on one line, which begins with `equal` or `different`."""
    if difference.equal and difference.compared:
        return "equal: every frame of generations {} to {}".format(*difference.compared)
    causes = [each.name for each in difference.settings] + list(_damage(difference))
    if first := difference.first:
        where = f"cell {cell_text(first.cell)} of {first.array}"
        causes.append(f"first at generation {first.generation}, {where}")
    return "different: " + "; ".join(dict.fromkeys(causes))


def verdict(difference: Difference) -> str:
    """The verdict in sentences, for a place that shows the settings beside it."""
    damage = (f"{words}: {why}." for words, why in _damage(difference).items())
    return " ".join([cell_verdict(difference), *damage])


def cell_verdict(difference: Difference) -> str:
    """What comparing the cells found, as one sentence."""
    if first := difference.first:
        subject = "runs first differ" if OCCUPANCY in first.arrays else "evidence first differs"
        return f"The {subject} at generation {first.generation:,}, in cell {cell_text(first.cell)}."
    if difference.equal:
        return "The runs are equal."
    if difference.compared:
        return "No cell differs in generations {} to {}.".format(*difference.compared)
    return "No cells could be compared."


def _damage(difference: Difference) -> dict[str, str]:
    """That a run is damaged, and its first problem."""
    runs = zip("AB", difference.damage, strict=True)
    return {f"{run} is damaged": str(problems[0]) for run, problems in runs if problems}
