"""The peer: each automaton as a careful NumPy user would write it, one byte to a cell."""

import numpy as np


def opening(size, seed, density=0.3):
    draws = _stream(seed, 0).random_raw(size * size)
    return ((draws >> 11) * 2.0**-53 < density).astype(np.uint8).reshape(size, size)


def matching(size, seed):
    cells = size * size
    order = list(range(cells))
    targets = _stream(seed, 1).random_raw(cells - 1) % np.arange(cells, 1, -1, dtype=np.uint64)
    for i, j in zip(range(cells - 1, 0, -1), targets.tolist(), strict=True):
        order[i], order[j] = order[j], order[i]
    pairs = np.array(order).reshape(-1, 2)
    partners = np.empty(cells, np.intp)
    partners[pairs] = pairs[:, ::-1]
    return partners


def _stream(seed, index):
    return np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(index,)))


def neighbors(board, torus):
    padded = np.zeros((board.shape[0] + 2, board.shape[1] + 2), np.uint8)
    padded[1:-1, 1:-1] = board
    if torus:
        padded[0], padded[-1] = padded[-2], padded[1]
        padded[:, 0], padded[:, -1] = padded[:, -2], padded[:, 1]
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:] - board


def _conway(board, count):
    return ((count | board) == 3).view(np.uint8)


def _outcome(before, after):
    return 3 * before + 2 * after - 4 * (before & after)


class Automaton:
    """A family under its default rules; Switchboard in either mode."""

    def __init__(self, family, size, seed, torus=True, periodic=False):
        self.torus, self.periodic = torus, periodic
        self.board, self.generation = opening(size, seed), 0
        self.partners = matching(size, seed) if family == "switchboard" else None
        self._rule = getattr(self, "_" + family.replace("-", "_"))

    def step(self):
        """Advance, and return a function that gives the Step's evidence only if it is wanted."""
        self.generation += 1
        self.board, evidence = self._rule(self.board)
        return evidence

    def _life(self, board):
        count = neighbors(board, self.torus)
        result = _conway(board, count)
        return result, lambda: {
            "previous": board,
            "count": count,
            "outcome": _outcome(board, result),
        }

    def _mutual_aid(self, board):
        count = neighbors(board, self.torus)
        proposal = _conway(board, count)
        forecast = neighbors(proposal, self.torus)
        result = (proposal | (forecast >= 8)) & (forecast > 0)

        def evidence():
            outcome, overridden = _outcome(board, proposal), result != proposal
            outcome[overridden] = 4 + proposal[overridden]
            arrays = {"previous": board, "proposal": proposal, "count": count}
            return arrays | {"forecast": forecast, "outcome": outcome}

        return result, evidence

    def _switchboard(self, board):
        trigger_count = None
        if self.periodic:
            fires = self.generation % 32 == 0
            exchanged = self._across(board) if fires else board
        else:
            trigger_count = neighbors(board, self.torus)
            here = (trigger_count == 6).view(np.uint8)
            there = self._across(2 * here + board)
            exchanged = board ^ ((board ^ there) & (here | there >> 1))
        count = neighbors(exchanged, self.torus)
        result = _conway(exchanged, count)

        def evidence():
            swapped = board ^ exchanged
            return {
                "previous": board,
                "trigger_count": neighbors(board, self.torus) if self.periodic else trigger_count,
                "trigger": np.full_like(board, 4 * fires) if self.periodic else here | there & 2,
                "swapped": swapped,
                "exchanged": exchanged,
                "count": count,
                "outcome": _outcome(exchanged, result) + 3 * (swapped & exchanged & result),
            }

        return result, evidence

    def _across(self, values):
        return values.ravel().take(self.partners).reshape(values.shape)
