"""How two runs are told apart, by cell and by name. Pictures and the viewer share it."""

from os.path import commonprefix
from pathlib import Path

import numpy as np

from ...kernels import AnyFamily, Cells, Outcome, World
from ...replay.text import printable
from ..drawing.theme import RUN_A, RUN_B

ONLY_A, ONLY_B, BOTH, EVIDENCE = 1, 2, 3, 4
KINDS = {
    ONLY_A: Outcome("alive only in A", RUN_A, alive=True),
    ONLY_B: Outcome("alive only in B", RUN_B, alive=True),
    BOTH: Outcome("alive and alike", "#4b5560", alive=True),
    EVIDENCE: Outcome("only evidence differs", "#8f7f26", alive=False),
}
PRECEDENCE = 0, BOTH, EVIDENCE, ONLY_A, ONLY_B
_SHARED_LETTERS = 12


def difference_codes(a: World, b: World) -> Cells:
    """Each cell's key in `KINDS`, or 0. Boards of unlike sizes share their top left corner."""
    shape = tuple(map(max, a.board.shape, b.board.shape))
    codes: Cells = padded(a.board, shape, 0) * ONLY_A + padded(b.board, shape, 0) * ONLY_B
    is_comparable = are_alike(a.family, b.family) and a.board.shape == b.board.shape
    if is_comparable and a.evidence and b.evidence:
        unlike = np.zeros(shape, bool)
        for name in a.evidence:
            unlike |= a.evidence[name] != b.evidence[name]
        codes[unlike & (a.board == b.board)] = EVIDENCE
    return codes


def are_alike(a: AnyFamily, b: AnyFamily) -> bool:
    """Whether their evidence can be compared. A family that two replays carry is two objects."""
    return (a.name, a.evidence) == (b.name, b.evidence)


def difference_colors(family: AnyFamily) -> tuple[str, ...]:
    return family.outcomes[0].color, *(kind.color for kind in KINDS.values())


def padded(codes: Cells, shape: tuple[int, ...], outside: int) -> Cells:
    if codes.shape == shape:
        return codes
    padding = [(0, side - own) for side, own in zip(shape, codes.shape, strict=True)]
    return np.pad(codes, padding, constant_values=outside)


def run_names(a: Path, b: Path) -> list[str]:
    """Names that differ early, because a label that is too long loses its end."""
    paths = a.absolute(), b.absolute()
    if a.name == b.name:
        names = [str(Path(path.parent.name, path.name)) for path in paths]
    else:
        names = [path.name for path in paths]
    surplus = len(commonprefix(names)) - _SHARED_LETTERS  # noqa: RUF071 (letters are meant)
    if surplus > 1 and names[0] != names[1]:
        names = [f"…{name[surplus:]}" for name in names]
    return [printable(name) for name in names]
