"""Golly's macrocell format: a quadtree of 8×8 leaves, a node to a line, the root last."""

import re
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...kernels.errors import InputError
from ...kernels.grid import Cells
from .comments import split_comments, tagged
from .golly import Overrides, parse_header
from .pattern import Pattern, check_extent, live_box, no_cells, split_lines

_LEAF_LEVEL = 3
_LEAF_SIDE = 2**_LEAF_LEVEL
_LEAF = r"[.*]{0,8}+(?:\$[.*]{0,8}+){0,7}+\$?"
_BRANCH = r"[0-9]{1,3}+" + r"[ \t]++[0-9]{1,9}+" * 4
_LINES = re.compile(rf"(?:(?:{_LEAF}|{_BRANCH}|#.*+|\[M2\].*+)\n)*+", re.IGNORECASE)


class _Tree(NamedTuple):
    """Arrays indexed by a node's number. Number 0 is empty space of any size."""

    levels: NDArray[np.int32]
    children: NDArray[np.int32]
    leaves: Cells


def parse_macrocell(text: str, overrides: Overrides) -> Pattern:
    _, _, after_signature = text.lstrip().partition("\n")
    rule, grid, _ = parse_header(tagged(split_comments(after_signature)[0], "#R"), overrides)
    tree = _parse_nodes(_node_lines(text))
    _check_branches(tree)
    cells, position = _draw(tree) if _prune(tree) else (no_cells(), (0, 0))
    return Pattern(cells, rule=rule, grid=grid, position=position)


def _node_lines(text: str) -> list[str]:
    lines = [line.strip() for line in split_lines(text)]
    clean = "\n".join([*lines, ""])
    if (valid := _LINES.match(clean)) and valid.end() < len(clean):
        number = clean.count("\n", 0, valid.end()) + 1
        raise _damaged(f"line {number} is neither an 8x8 leaf nor a level and four nodes")
    return [line for line in lines if line and line[0] not in "#["]


def _parse_nodes(lines: list[str]) -> _Tree:
    lines = ["$", *lines]
    is_leaf = np.array([line[0] in ".*$" for line in lines])
    table = np.zeros((len(lines), 5), np.int32)
    table[is_leaf, 0] = _LEAF_LEVEL
    if branches := list(compress(lines, (~is_leaf).tolist())):
        table[~is_leaf] = np.loadtxt(branches, np.int32)
    if (table[~is_leaf, 0] <= _LEAF_LEVEL).any():
        raise InputError("a macrocell for more than two states; save it under a B/S rule")
    bits = np.zeros((len(lines), _LEAF_SIDE), np.uint8)
    bits[is_leaf] = _leaf_bits(list(compress(lines, is_leaf.tolist())))
    return _Tree(table[:, 0], table[:, 1:], np.unpackbits(bits[..., None], axis=2))


def _leaf_bits(lines: list[str]) -> NDArray[np.uint8]:
    """For each leaf, a byte for each of its rows, the leftmost cell in the high bit."""
    # Writers leave out the empty rows at the end.
    text = "".join([line + "$" * (_LEAF_SIDE - line.count("$")) for line in lines])
    codes = np.frombuffer(text.encode() + bytes(_LEAF_SIDE), np.uint8)
    ends = np.flatnonzero(codes == ord("$"))
    starts = np.concatenate([[0], ends[:-1] + 1])
    # Each window of eight characters runs on into the next rows, which the mask cuts off.
    windows = sliding_window_view(codes == ord("*"), _LEAF_SIDE)[starts]
    mask = (0xFF00 >> (ends - starts)).astype(np.uint8)
    bits: NDArray[np.uint8] = np.packbits(windows) & mask
    return bits.reshape(-1, _LEAF_SIDE)


def _check_branches(tree: _Tree) -> None:
    is_later = tree.children >= np.arange(len(tree.levels))[:, None]
    is_misfit = tree.levels.take(tree.children, mode="clip") != tree.levels[:, None] - 1
    faults = np.flatnonzero(((is_later | is_misfit) & (tree.children > 0)).any(axis=1))
    if faults.size:
        raise _damaged(f"node {faults[0]} is not made of earlier nodes one level below it")
    # Children come before their parents, so a file that is cut leaves some without one.
    has_parent = np.bincount(tree.children.ravel(), minlength=len(tree.levels))
    if not has_parent[1:-1].all():
        raise InputError(
            "the file is cut short: its last node does not hold all the others; fetch or save it "
            "again"
        )


def _prune(tree: _Tree) -> bool:
    """Point to 0 in place of every node without life. Returns whether the root has any."""
    has_life = np.asarray(tree.leaves.any(axis=(1, 2)))
    for level in np.unique(tree.levels[tree.levels > _LEAF_LEVEL]):
        nodes = np.flatnonzero(tree.levels == level)
        tree.children[nodes] *= has_life[tree.children[nodes]]
        has_life[nodes] = tree.children[nodes].any(axis=1)
    return bool(has_life[-1])


def _draw(tree: _Tree) -> tuple[Cells, tuple[int, int]]:
    """Split the root level by level, cropping each time, so that a huge tree fails early."""
    quadrants = tree.children.reshape(-1, 2, 2)
    nodes, side = np.array([[len(tree.levels) - 1]]), 2 ** int(tree.levels[-1])
    # Golly's root is centred on the origin, but one row down.
    x, y = -side // 2, 1 - side // 2
    while side > 1:
        tiles = quadrants if side > _LEAF_SIDE else tree.leaves
        side //= tiles.shape[1]
        nodes = tiles[nodes].swapaxes(1, 2).reshape(len(nodes) * tiles.shape[1], -1)
        rows, columns = live_box(nodes)
        nodes, x, y = nodes[rows, columns], x + columns.start * side, y + rows.start * side
        height, width = (max(1, (count - 2) * side + 2) for count in nodes.shape)
        check_extent(width, height, at_least=side > 1)
    return nodes.astype(np.uint8), (x, y)


def _damaged(cause: str) -> InputError:
    return InputError(f"{cause}; save the file again from Golly")
