"""The classifier against the definitions, written out here with whole boards and no shortcuts."""

import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifereplay.kernels import World
from lifereplay.kernels.engine.stepper import CHANGED, FINGERPRINT
from lifereplay.kernels.measure.counts import Tally, tally
from lifereplay.kernels.measure.regime import classify
from lifereplay.replay import load_scenario

RULES = st.sampled_from(["B3/S23", "B34/S34", "B2/S", "B0/S8", "B0/S", "B3/S12345"])
SETTINGS = st.one_of(
    st.tuples(st.just("life"), st.fixed_dictionaries({"rule": RULES})),
    st.tuples(st.just("mutual-aid"), st.fixed_dictionaries({"support_min": st.integers(2, 8)})),
    st.tuples(
        st.just("switchboard"),
        st.fixed_dictionaries(
            {
                "rule": RULES,
                "mode": st.sampled_from(["neighbor", "periodic"]),
                "interval": st.integers(1, 7),
            }
        ),
    ),
)


def simulated(world, steps):
    counted = tally(world, steps)
    return classify(counted), counted


def first_recurrence(worlds):
    rules = worlds[0].rules.as_dict()
    clock = rules["interval"] if rules.get("mode") == "periodic" else 1
    seen = {}
    for world in worlds:
        if not world.population and not world.step().population:
            return "extinct", world.generation, 1
        state = world.board.tobytes(), world.generation % clock
        if state in seen:
            return "settled", seen[state], world.generation - seen[state]
        seen[state] = world.generation
    return "too short" if len(worlds) < 200 else None, None, None


@pytest.mark.parametrize("colliding", [False, True])
@given(
    settings=SETTINGS,
    size=st.sampled_from([4, 6, 10]),
    topology=st.sampled_from(["torus", "bounded"]),
    seed=st.integers(0, 1000),
    generation=st.integers(0, 9),
    steps=st.integers(0, 70) | st.just(600),
)
def test_agrees_with_the_definitions(colliding, settings, size, topology, seed, generation, steps):
    family, rules = settings
    options = {"size": size, "topology": topology, "seed": seed, "generation": generation}
    worlds = [World.create(family, rules=rules, **options)]
    for _ in range(steps):
        worlds.append(worlds[-1].step())
    regime, counted = simulated(worlds[0], steps)
    if colliding:
        counted.counts[:, FINGERPRINT] = 0
        counted = Tally.of(worlds[0], steps, counted.counts, lambda step: worlds[step].packed)
        regime = classify(counted)

    name, settled_at, period = first_recurrence(worlds)
    assert regime.name in ([name] if name else ["sustained", "quiet"])
    assert (regime.settled_at, regime.period) == (settled_at, period)
    assert counted.populations(np.arange(steps + 1)).tolist() == [w.population for w in worlds]
    changed = [np.count_nonzero(a.board != b.board) for a, b in pairwise(worlds)]
    assert regime.activity == (
        pytest.approx(np.mean(changed[steps // 2 :]) / size**2, abs=1e-6) if steps else None
    )
    assert regime.abrupt_at == tuple(
        b.generation
        for a, b in pairwise(worlds[10:])
        if abs(a.population - b.population)
        >= max(size**2 / 100, a.population / 4, b.population / 4)
        and (period is None or b.generation <= settled_at + period)
    )
    for kind, counter in worlds[0].family.events.items():
        assert counted.events()[kind] == sum(counter.count(world.evidence) for world in worlds[1:])


@pytest.mark.parametrize(
    ("steps", "expected"),
    [(399, ("quiet", None)), (400, ("settled", 400)), (900, ("settled", 400))],
)
def test_a_glider_recurs_once_it_has_gone_round_the_torus(steps, expected):
    world = load_scenario("life", pattern="glider", size=100).world
    regime, _ = simulated(world, steps)
    assert (regime.name, regime.period) == expected


def test_reading_stops_soon_after_a_recurrence():
    world = load_scenario("life", pattern="glider", size=8).world
    regime, counted = simulated(world, 1_000_000)
    assert (regime.settled_at, regime.period) == (0, 32)
    assert counted.steps_read <= 512
    assert counted.total(CHANGED, 1_000_000) == 4_000_000


def test_extinction_does_not_wait_for_a_slow_clock():
    rules = {"mode": "periodic", "interval": 10**9, "rule": "B/S"}
    regime, counted = simulated(World.create("switchboard", size=8, rules=rules), 100_000)
    assert (regime.name, regime.settled_at, regime.period) == ("extinct", 1, 1)
    assert counted.steps_read <= 512


@pytest.mark.parametrize(
    ("steps", "slow_step", "name"),
    [
        (199, None, "too short"),
        (200, None, "sustained"),
        (200, 100, "sustained"),
        (200, 101, "quiet"),
        (599, 399, "sustained"),
        (599, 400, "quiet"),
        (599, 599, "quiet"),
    ],
)
def test_sustained_needs_two_percent_in_each_whole_block(steps, slow_step, name):
    world = World.create("life", size=10)
    counts = np.full((steps + 1, 3), 2, np.uint64)
    counts[slow_step or 0, CHANGED] = 1
    assert classify(Tally(world, steps, counts, None)).name == name


def test_memory_does_not_grow_with_the_boards():
    def peak(steps):
        world = World.create("life", size=512, rules={"rule": "B34/S34"})
        simulated(world, 1)
        tracemalloc.start()
        simulated(world, steps)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    every_board = 2000 * 512 * 512 // 8
    assert peak(2000) < every_board / 8
