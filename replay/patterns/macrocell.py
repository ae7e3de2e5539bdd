"""Golly's macrocell format: a quadtree, a node to a line, the root last.

A tree of two states ends in 8×8 leaves. One of more ends at level 1, whose children are states.
"""

import numpy as np
from numpy.typing import NDArray

from ...kernels.errors import InputError
from ...kernels.grid import Cells, Mask, live_box
from .comments import split_comments, tagged
from .golly import Overrides, parse_rule_string
from .macrocell_lines import LEAF_LEVEL, LEAF_SIDE, Tree, parse_nodes
from .pattern import Pattern, check_extent, no_cells


def parse_macrocell(text: str, overrides: Overrides) -> Pattern:
    comments, body = split_comments(text.lstrip().partition("\n")[2])
    rule, grid, has_history = parse_rule_string(tagged(comments, "#R"), overrides)
    tree = parse_nodes(body, first_line=text.count("\n", 0, len(text) - len(body)) + 1)
    has_states = bool((tree.levels < LEAF_LEVEL).any())
    if has_states:
        tree = _odd_states_alive(tree, has_history)
    _check_branches(tree)
    leaf_side = 2 if has_states else LEAF_SIDE
    cells, position = _draw(tree, leaf_side) if _prune(tree) else (no_cells(), (0, 0))
    return Pattern(cells, rule=rule, grid=grid, position=position)


def _odd_states_alive(tree: Tree, has_history: bool) -> Tree:
    """LifeHistory's tree, with each node of level 1 made a leaf of 2×2."""
    if not has_history or tree.leaves.any():
        raise InputError("a macrocell for more than two states", "save it under a B/S rule")
    is_leaf = tree.levels == 1
    alive = tree.children[is_leaf].reshape(-1, 2, 2) % 2
    tree.leaves[is_leaf, :2] = np.packbits(alive, axis=2)[..., 0]
    tree.children[is_leaf] = 0
    return tree


def _has_cells(tree: Tree) -> Mask:
    """Which nodes are leaves with a live cell."""
    return tree.leaves.view(np.uint64).ravel() > 0


def _check_branches(tree: Tree) -> None:
    parents = np.flatnonzero(~_has_cells(tree))
    children, levels = tree.children.take(parents, axis=0), tree.levels[parents, None]
    is_misfit = tree.levels.take(children, mode="clip") != levels - 1
    is_faulty = (is_misfit | (children >= parents[:, None])) & (children > 0)
    if is_faulty.any():
        node = parents[is_faulty.any(axis=1)][0]
        raise InputError(
            f"node {node} is not made of earlier nodes one level below it",
            "save the file again from Golly",
        )
    # Children come before their parents, so a file that is cut leaves some without one.
    if not np.bincount(children.ravel(), minlength=len(tree.levels))[1:-1].all():
        raise InputError(
            "the file is cut short: its last node does not hold all the others",
            "fetch or save it again",
        )


def _prune(tree: Tree) -> bool:
    """Point to 0 in place of every node without life. Returns whether the root has any."""
    has_life = _has_cells(tree)
    for level in np.flatnonzero(np.bincount(tree.levels)):
        nodes = np.flatnonzero((tree.levels == level) & ~has_life)
        living = has_life.take(tree.children.take(nodes, axis=0))
        has_life[nodes] = living[:, 0] | living[:, 1] | living[:, 2] | living[:, 3]
    tree.children[:] *= has_life.take(tree.children)
    return bool(has_life[-1])


def _draw(tree: Tree, leaf_side: int) -> tuple[Cells, tuple[int, int]]:
    """Split the root level by level, cropping each time, so that a huge tree fails early."""
    nodes: NDArray[np.integer] = np.array([[len(tree.levels) - 1]])
    side = 2 ** int(tree.levels[-1])
    # Golly's root is centred on the origin, but one row down.
    x, y = -side // 2, 1 - side // 2
    while side > 1:
        parts = _quadrants(tree, nodes) if side > leaf_side else _cells(tree, nodes, leaf_side)
        side //= len(parts) // len(nodes)
        rows, columns = live_box(parts)
        nodes, x, y = parts[rows, columns], x + columns.start * side, y + rows.start * side
        height, width = (max(1, (count - 2) * side + 2) for count in nodes.shape)
        check_extent(width, height, at_least=side > 1)
    return np.ascontiguousarray(nodes, np.uint8), (x, y)


def _quadrants(tree: Tree, nodes: NDArray[np.integer]) -> NDArray[np.integer]:
    quadrants = tree.children.take(nodes, axis=0).reshape(*nodes.shape, 2, 2)
    return quadrants.swapaxes(1, 2).reshape(2 * len(nodes), -1)


def _cells(tree: Tree, nodes: NDArray[np.integer], side: int) -> NDArray[np.integer]:
    rows = tree.leaves.take(nodes, axis=0).swapaxes(1, 2)[:, :side]
    cells = np.unpackbits(np.ascontiguousarray(rows)).reshape(-1, LEAF_SIDE)[:, :side]
    return cells.reshape(side * len(nodes), -1)
