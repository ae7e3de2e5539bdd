"""Random families, each with a NumPy statement of the same rule."""

import operator

import numpy as np

from lifereplay import kernels
from lifereplay.kernels import planes

BINARY = [operator.and_, operator.or_, operator.xor, operator.xor]


def shifted(board, dx, dy, topology):
    padded = np.pad(board, 1, "wrap" if topology == "torus" else "constant")
    return padded[1 + dy : 1 + dy + board.shape[0], 1 + dx : 1 + dx + board.shape[1]]


def random_recipe(seed):
    rng = np.random.default_rng(seed)
    kinds = ["binary"] * 4 + ["neighbor"] * 3 + ["not", "count", "counterpart", "clock"]
    recipe = []
    for made in range(1, 12):
        a, b = max(rng.integers(made, size=2)), rng.integers(made)
        recipe.append((rng.choice(kinds), a, b, *rng.integers(-1, 2, 2).tolist(), rng.integers(4)))
    return recipe


def cooked(recipe, board, neighbor, count, counterpart, clock):
    made = [board]
    for kind, a, b, dx, dy, n in recipe:
        a, b = made[a], made[b]
        made.append(
            {
                "binary": lambda: BINARY[n](a, b),  # noqa: B023
                "neighbor": lambda: neighbor(a, dx, dy),  # noqa: B023
                "not": lambda: ~a,  # noqa: B023
                "count": lambda: count(a, n + 2),  # noqa: B023
                "counterpart": lambda: counterpart(a),  # noqa: B023
                "clock": lambda: a ^ (b & clock(n + 1)),  # noqa: B023
            }[kind]()
        )
    return made[-1] ^ made[-2], made[-3]


def random_family(recipe):
    def step(board, rules):
        def count(plane, least):
            return planes.neighbor_count(plane).at_least(least)

        words = planes.neighbor, count, planes.counterpart, planes.every
        result, outcome = cooked(recipe, board, *words)
        return kernels.Transition(result, {"outcome": outcome})

    outcomes = (kernels.Outcome("off", "#000000", False), kernels.Outcome("on", "#ffffff", True))
    return kernels.Family(
        "random", "Random", "", kernels.Rules, step, {"outcome": 1}, outcomes, (), matched=True
    )


def expected_step(recipe, world):
    def neighbor(plane, dx, dy):
        return shifted(plane, dx, dy, world.grid.topology)

    def count(plane, least):
        offsets = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
        return sum(neighbor(plane, *each).astype(int) for each in offsets) >= least

    def clock(interval):
        return (world.generation + 1) % interval == 0

    board = world.board.astype(bool)
    return cooked(recipe, board, neighbor, count, world.matching.counterparts, clock)
