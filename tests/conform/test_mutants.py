"""Every circuit that differs from a family's in one gate is caught, or proved to be the same.

A mutant reports its board alone. It is run on the default cases by NumPy, and a SAT solver proves
that a survivor agrees with the family on every board, topology and matching. A circuit for other
settings than the defaults meets the cases that `--set` gives for them.
"""

import operator
from collections import defaultdict
from contextlib import suppress
from functools import cache
from itertools import count

import numpy as np
import pytest
from pysat.solvers import Solver
from support import THOROUGH

from lifereplay import kernels, replay
from lifereplay.kernels.engine.circuit import Gate, build_circuit
from lifereplay.kernels.engine.tracing import traced

LOGIC = {"and": operator.and_, "or": operator.or_, "xor": operator.xor, "not": operator.inv}
MOVES = {"west": (-1, 0), "east": (1, 0), "above": (0, -1), "below": (0, 1)}
MARGIN = 4
INSIDE = np.s_[:, MARGIN:-MARGIN, MARGIN:-MARGIN]


def mutants(gates):
    """Each gate stuck, inverted, bypassed, or replaced by another of its kind."""
    for at, gate in enumerate(gates):
        kind = ("and", "or", "xor") if len(gate.args) == 2 else MOVES if gate.op in MOVES else ()
        changes = [Gate("constant", value=bit) for bit in (0, 1)]
        changes += [Gate("wire", (arg,)) for arg in gate.args]
        changes += [gate._replace(op=op) for op in (*kind, f"!{gate.op}")]
        yield from ((*gates[:at], new, *gates[at + 1 :]) for new in changes if new != gate)


class Batch:
    """Requests of one size, topology, length and clock phase, as `[case, y, x]` with a margin."""

    def __init__(self, requests, due):
        first = requests[0]
        self.steps = first["steps"]
        self.shape = len(requests), first["height"], first["width"]
        self.mode, self.due = "wrap" if first["topology"] == "torus" else "constant", due
        self.board = np.frombuffer("".join(r["board"] for r in requests).encode(), np.uint8) == 49
        self.matching = np.array([request.get("matching", []) for request in requests], int)

    def padded(self, cells):
        return np.pad(cells.reshape(self.shape), [(0, 0), *[(MARGIN, MARGIN)] * 2], self.mode)

    def run(self, gates, output):
        cells = self.board
        for _ in range(self.steps):
            values, board = [], self.padded(cells)
            for op, args, bit in gates:
                value = self.gate(op.lstrip("!"), [values[arg] for arg in args], bit, board)
                values.append(~value if op[0] == "!" else value)
            cells = values[output][INSIDE]
        return cells

    def gate(self, op, args, bit, board):
        if op in LOGIC:
            return LOGIC[op](*args)
        if op in MOVES:
            return np.roll(args[0], np.negative(MOVES[op]), (2, 1))
        if op == "counterpart":
            flat = args[0][INSIDE].reshape(self.matching.shape)
            return self.padded(np.take_along_axis(flat, self.matching, 1))
        return {
            "board": lambda: board,
            "wire": lambda: args[0],
            "bordered": lambda: self.padded(args[0][INSIDE]),
            "inside": lambda: self.padded(np.ones_like(self.board)),
            "constant": lambda: np.full_like(board, bit),
            "clock": lambda: np.full_like(board, self.due),
        }[op]()


class Formula:
    """One cell's next state in terms of free cells, edges, counterparts and clock.

    A place is an anchor and an offset from it. Places with different anchors are taken to be
    different cells, which allows every real board and more.
    """

    def __init__(self, solver):
        self.solver, numbers = solver, count(1)
        self.variable = cache(lambda *name: next(numbers))
        self.true, self.both = self.variable("true"), cache(self._both)
        solver.add_clause([self.true])

    def _both(self, a, b):
        both = self.variable("and", a, b)
        self.solver.append_formula([[-both, a], [-both, b], [both, -a, -b]])
        return both

    def differ(self, a, b):
        return self.both(-self.both(a, b), -self.both(-a, -b))

    def inside(self, anchor, x, y):
        inside = self.true
        for axis, offset in enumerate((x, y)):
            for distance in range(abs(offset)):
                inside = self.both(inside, self.variable(anchor, axis, offset > 0, distance))
        return inside

    def of(self, gates, output):
        @cache
        def value(at, place):
            op, args, bit = gates[at]
            return gate(op.lstrip("!"), args, bit, place) * (-1 if op[0] == "!" else 1)

        def gate(op, args, bit, place):
            anchor, x, y = place
            if op in MOVES:
                return value(args[0], (anchor, x + MOVES[op][0], y + MOVES[op][1]))
            if op == "counterpart":
                partner = anchor if anchor and x == y == 0 else (place, 0, 0)
                return self.both(value(args[0], partner), self.inside(*place))
            a, b, *_ = *(value(arg, place) for arg in args), None, None
            return {
                "and": lambda: self.both(a, b),
                "or": lambda: -self.both(-a, -b),
                "xor": lambda: self.differ(a, b),
                "not": lambda: -a,
                "wire": lambda: a,
                "board": lambda: self.both(self.variable("board", place), self.inside(*place)),
                "bordered": lambda: self.both(a, self.inside(*place)),
                "inside": lambda: self.inside(*place),
                "constant": lambda: self.true if bit else -self.true,
                "clock": lambda: self.variable("clock"),
            }[op]()

        return value(output, (None, 0, 0))


def are_the_same(gates, mutant, output):
    with Solver() as solver:
        formula = Formula(solver)
        return not solver.solve([formula.differ(*(formula.of(g, output) for g in (gates, mutant)))])


class OtherRulesReached(Exception):
    """The cases under the given rules come first."""


def batches(family, rules, clocks, given):
    groups = defaultdict(list)

    def keep(request):
        if family.make_rules(request["rules"]) != rules:
            raise OtherRulesReached
        if request["steps"] <= (1 if clocks else 2):
            due = any((request["generation"] + 1) % clock == 0 for clock in clocks)
            kind = map(request.get, ("width", "height", "topology", "steps"))
            groups[*kind, due].append(request)
        return {"skip": "only collecting"}

    with suppress(OtherRulesReached):
        replay.conform(family, keep, rules=given)
    return [Batch(requests, key[-1]) for key, requests in groups.items()]


SETTINGS = [
    ("mutual-aid", {}),
    ("mutual-aid", {"support_min": 5, "drain_max": 2, "support_birth": 0, "drain_survival": 0}),
    ("switchboard", {}),
    ("switchboard", {"mode": "periodic"}),
]


@pytest.mark.parametrize(("name", "settings"), [("life", {}), *SETTINGS * THOROUGH])
def test_every_single_gate_mutant_is_caught_or_changes_nothing(name, settings):
    family = kernels.family_named(name)
    rules = family.make_rules(settings)
    circuit = build_circuit(traced(family, rules)["occupancy"].bits)
    gates, (output,) = circuit.wiring.gates, circuit.wiring.outputs
    asked = batches(family, rules, circuit.clocks, settings)
    cases = [(batch, batch.run(gates, output)) for batch in asked]

    def is_caught(mutant, cases):
        return any((batch.run(mutant, output) != right).any() for batch, right in cases)

    caught = [mutant for mutant in mutants(gates) if is_caught(mutant, cases[:2])]
    assert len(caught) > len(gates) and not any(are_the_same(gates, m, output) for m in caught[::9])
    for mutant in set(mutants(gates)) - set(caught):
        changed = set(enumerate(mutant)) - set(enumerate(gates))
        assert are_the_same(gates, mutant, output) or is_caught(mutant, cases[2:]), changed
