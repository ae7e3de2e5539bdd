"""A family that is made from data steps and explains as its code does."""

import dataclasses
import pickle

import msgspec
import numpy as np
import pytest
from circuits import expected_step, random_family, random_recipe

from lifereplay import kernels
from lifereplay.kernels import Fact, Outline, World
from lifereplay.kernels.engine.reach import reach
from lifereplay.kernels.engine.tracing import circuit_of
from lifereplay.kernels.explanation import cell_text
from lifereplay.kernels.portable.carrying import CarriedRule, Carrier, carried_rule

SETTINGS = [
    ("life", {}),
    ("life", {"rule": "B2-a/S12"}),
    ("mutual-aid", {"support_min": 4, "drain_max": 1, "drain_birth": False}),
    ("switchboard", {"trigger_counts": [2, 3]}),
    ("switchboard", {"mode": "periodic", "interval": 2, "rule": "B2/S34H"}),
]


def from_data(world):
    text = msgspec.json.encode(carried_rule(world.family, world.rules))
    rule = msgspec.json.decode(text, type=CarriedRule)
    carrier = Carrier(rule.family, kernels.registry.find_family)
    rules = carrier.learn(world.rules.as_dict(), rule)
    settings = dataclasses.replace(world.settings, rules=rules)
    return dataclasses.replace(world, family=carrier.family, settings=settings)


def assert_explained_alike(world):
    stored = from_data(world)
    for cell in np.ndindex(world.grid.width, world.grid.height):
        ours, theirs = (msgspec.json.encode(each.explain(cell)) for each in (stored, world))
        assert ours == theirs


@pytest.mark.parametrize(("size", "topology"), [(4, "torus"), (6, "bounded")])
@pytest.mark.parametrize(("family", "rules"), SETTINGS)
def test_built_ins_explain_alike_from_data(family, rules, size, topology):
    world = World.create(family, size=size, topology=topology, rules=rules, density=0.4).step()
    assert not carried_rule(world.family, world.rules).explanation.untraced
    assert_explained_alike(world)
    rng, arrays = np.random.default_rng(1), world.family.evidence.items()
    impossible = {name: rng.integers(2**bits, size=(size, size)) for name, bits in arrays}
    assert_explained_alike(dataclasses.replace(world, evidence=impossible))


@pytest.mark.parametrize(("family", "rules"), SETTINGS)
def test_a_stored_circuit_takes_no_more_passes(family, rules):
    def passes(world):
        gates = circuit_of(world.family, world.rules).wiring.gates
        return sum(gate.op in ("bordered", "counterpart") for gate in gates)

    world = World.create(family, size=6, rules=rules)
    assert passes(from_data(world)) <= passes(world)


def wordy(**changes):
    family = dataclasses.replace(kernels.FAMILIES["life"], name="wordy", **changes)
    return World.create(family, size=5, topology="bounded", density=0.5).step()


def test_one_function_may_walk_the_neighbors_and_name_cells():
    def facts(step, cell):
        alive = [
            other for other in step.grid.around(cell) if step.evidence["previous"][other[::-1]]
        ]
        yield Fact("alive", "{Alive}", len(alive), " ".join(map(cell_text, alive)).upper())
        yield Fact("where", "Where", cell, f"{cell} at {step.generation} {{generation}}")

    def outlines(step, cell):
        return [
            Outline("left", "left", "#112233", [c] if (c := step.grid.beside(cell, -1, 0)) else [])
        ]

    assert_explained_alike(wordy(facts=facts, outlines=outlines))


@pytest.mark.parametrize(
    ("compute", "reason"),
    [
        (lambda step, cell: cell[0] % 2, "computes with a coordinate"),
        (lambda step, cell: cell == (0, 0), "computes with a coordinate"),
        (lambda step, cell: step.generation > 3, "computes with the generation"),
        (lambda step, cell: step.grid.width, "reads `width`"),
        (lambda step, cell: step.board.sum(), "AttributeError"),
        (lambda step, cell: sum(step.at("count", c) for c in step.ring(cell)), "combinations"),
    ],
)
def test_a_function_that_cannot_be_traced_leaves_the_values_and_a_note(compute, reason):
    world = wordy(facts=lambda step, cell: [Fact("own", "Own", int(compute(step, cell)), "own")])
    (why,) = carried_rule(world.family, world.rules).explanation.untraced
    assert reason in why
    last = from_data(world).explain((2, 2)).last
    assert (last["count"], last["untraced"]) == (world.evidence["count"][2, 2], True)


@pytest.mark.parametrize("seed", range(24))
def test_random_circuits_step_alike_and_depend_only_on_their_reach(seed):
    recipe, topology = random_recipe(seed), ("torus", "bounded")[seed % 2]
    options = {"size": (70, 22), "density": 0.5, "seed": seed, "generation": seed // 2}
    world = World.create(random_family(recipe), topology=topology, **options)
    board, outcome = expected_step(recipe, world)
    rng = np.random.default_rng(seed)
    for each in (world, pickle.loads(pickle.dumps(from_data(world)))):
        after = each.step()
        assert np.array_equal(after.board, board)
        assert np.array_equal(after.evidence["outcome"], outcome)
        for y, x in [(0, 0), (21, 69), (11, 63)]:
            cell = np.zeros(board.shape, bool)
            cell[y, x] = True
            outside = ~reach(each.family, after.last_step(), cell).inputs
            assert outside.any()
            for flips in (outside, *(outside & (rng.random(board.shape) < 0.5) for _ in range(5))):
                flipped = each.restored(kernels.packing.pack(each.board ^ flips), each.generation)
                assert flipped.step().board[y, x] == board[y, x]


@pytest.mark.parametrize("topology", ["torus", "bounded"])
@pytest.mark.parametrize(
    ("family", "rules"),
    SETTINGS[:1] + SETTINGS[2:4] + [("switchboard", {"mode": "periodic", "interval": 2})],
)
def test_the_built_ins_reach_as_far_as_their_specifications_say(family, rules, topology):
    world = World.create(family, size=16, topology=topology, rules=rules)
    cells = np.zeros((16, 16), bool)
    cells[0, 3] = True
    widen, near = world.grid.widen, world.grid.widen(cells)
    for after in (world.step(), world.step(2)):
        expected = cells, widen(near) if family == "mutual-aid" else near
        if family == "switchboard":
            far = world.matching.counterparts(near)
            periodic = far if after.generation == 2 else near
            expected = near, periodic if "mode" in rules else widen(near | far)
        found = reach(world.family, after.last_step(), cells)
        assert np.array_equal(found.inputs, expected[1])
        assert np.array_equal(found.deciding, expected[0]) or not after.evidence["trigger"].any()


def test_a_plane_may_be_sent_across_the_matching_and_also_moved():
    west, northwest = ("neighbor", 0, 0, -1, 0, 0), ("neighbor", 0, 0, -1, -1, 0)
    recipe = [west, ("counterpart", 1, 0, 0, 0, 0), northwest]
    world = World.create(random_family(recipe), size=8, density=0.5)
    assert np.array_equal(world.step().board, expected_step(recipe, world)[0])


@pytest.mark.parametrize("said", [None, ["alive"], Fact("a", "A", 1, "one")])
def test_facts_of_the_wrong_kind_are_named(said):
    with pytest.raises(kernels.InputError, match="the facts of wordy are not Facts"):
        wordy(facts=lambda step, cell: said).explain((0, 0))
