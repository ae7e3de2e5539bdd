"""Mistakes that no cell's evidence points at: in how a request is read, or in kept state."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ....kernels.matching import paired
from ...diffing.traits import Sample
from .protocol import Ask, Case, Reply

_REPEATS, _MOST_REPEATED_CELL_STEPS = 70, 400_000
_CHANCE = 1e-4


def fails(ask: Ask, cases: Iterable[Case]) -> bool | None:
    """Whether the program gets any of the cases wrong; None if it skips them all."""
    answered = False
    for reply in map(ask, cases):
        if reply.wrong_array:
            return True
        answered |= bool(reply.arrays)
    return False if answered else None


def is_steady(ask: Ask, case: Case) -> bool:
    """Whether a failing request gets the same wrong reply time after time."""
    first = ask(case)
    repeats = min(_REPEATS, _MOST_REPEATED_CELL_STEPS // (case.grid.cells * case.steps))
    return bool(first.wrong_array) and all(_are_alike(first, ask(case)) for _ in range(repeats))


def ignored_matching(ask: Ask, failing: Sequence[Case]) -> Iterator[str]:
    """Words if these cases of one size get the same replies with each other's matchings."""
    if len(failing) > 1 and failing[0].matching is not None:
        swapped = (replace(a, matching=b.matching) for a, b in pairwise([*failing, failing[0]]))
        if all(map(_are_alike, map(ask, failing), map(ask, swapped))):
            yield "the reply does not change with the matching, which is unused or an earlier one"


def exchanged_axes(ask: Ask, soups: Sequence[Case]) -> Iterator[str]:
    """Words if many `soups` fail, and none once it is made symmetric about the diagonal."""
    height, width = soups[0].grid.shape
    if height != width or (soups[0].matching is not None and width % 4):
        return
    passing = np.mean([not ask(soup).wrong_array for soup in soups])
    # A symmetric board has half as many cells that could go wrong by themselves.
    symmetric_ones_pass = (fails(ask, [_symmetric(soup)]) is False for soup in soups)
    if passing ** (len(soups) / 2) < _CHANCE and all(symmetric_ones_pass):
        part = "board" if soups[0].matching is None else "board and matching"
        yield f"never with the {part} symmetric about the diagonal, as if x and y were swapped"


def spared_end(samples: Sequence[Sample]) -> Iterator[str]:
    """Words if the cell that a loop would reach first is always right, beyond chance."""
    chance = np.prod([1 - sample.wrong.mean() for sample in samples])
    for index, words in ((0, "at 0,0"), (-1, "at the board's last position")):
        if chance < _CHANCE and not any(sample.wrong.flat[index] for sample in samples):
            yield f"never {words}, as when cells are updated in place from there"


def _symmetric(case: Case) -> Case:
    board = np.triu(case.board) | np.triu(case.board).T
    if case.matching is None:
        return replace(case, board=board)
    cells, upper = np.arange(board.size).reshape(board.shape), np.triu_indices(len(board), 1)
    order = np.argsort(case.matching[cells[upper]])
    pairs = [cells[upper][order], cells.T[upper][order], cells.diagonal()]
    return replace(case, board=board, matching=paired(np.concatenate(pairs)))


def _are_alike(one: Reply, other: Reply) -> bool:
    a, b = one.arrays, other.arrays
    return bool(a) and a.keys() == b.keys() and all(np.array_equal(a[n], b[n]) for n in a)
