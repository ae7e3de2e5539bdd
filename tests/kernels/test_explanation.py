import numpy as np
import pytest
import reference
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import worlds

from lifereplay.kernels import World
from lifereplay.kernels.engine.reach import reach


def cells_of(world):
    return st.tuples(st.integers(0, world.grid.width - 1), st.integers(0, world.grid.height - 1))


@settings(max_examples=150)
@given(worlds(), st.data())
def test_next_is_the_real_next_step_and_becomes_the_last(world, data):
    x, y = cell = data.draw(cells_of(world))
    board, evidence = reference.step(world)
    forecast = world.explain(cell).next
    assert forecast.alive == board[y][x]
    assert forecast.outcome == world.family.outcomes[evidence["outcome"][y][x]].label
    for name in evidence.keys() - {"outcome", "trigger"}:
        assert forecast[name] == evidence[name][y][x]
    assert world.step().explain(cell).last == forecast
    if world.family.name == "mutual-aid":
        assert (forecast["effect"] == "override") == (evidence["outcome"][y][x] > 3)


@given(worlds(widths=[12, 16]), st.data())
def test_no_cell_outside_the_reach_matters(world, data):
    x, y = data.draw(cells_of(world))
    stepped, cell = world.step(), np.zeros(world.grid.shape, bool)
    cell[y, x] = True
    inputs = reach(world.family, stepped.last_step(), cell).inputs
    flipped = {(x, y): 1 - world.board[y, x] for y, x in np.argwhere(~inputs)}
    assert world.paint(flipped).step().board[y, x] == stepped.board[y, x]


@pytest.mark.parametrize(
    ("cell", "rules", "clause", "effect"),
    [
        ((4, 4), {}, "support", "override"),
        ((4, 4), {"support_survival": False}, "support", "switched off"),
        ((0, 0), {}, "drain", "agrees"),
        ((4, 3), {}, "none", "none"),
    ],
)
def test_mutual_aid_tells_each_fate_of_a_clause(cell, rules, clause, effect):
    plus = dict.fromkeys([(4, 3), (3, 4), (4, 4), (5, 4), (4, 5)], 1)
    forecast = (
        World.create("mutual-aid", size=9, density=0, rules=rules).paint(plus).explain(cell).next
    )
    assert (forecast["clause"], forecast["effect"]) == (clause, effect)


@pytest.mark.parametrize(("topology", "ring", "outer"), [("torus", 8, 16), ("bounded", 3, 5)])
def test_mutual_aid_outlines_at_a_corner(topology, ring, outer):
    world = World.create("mutual-aid", size=9, topology=topology)
    outlines = {outline.role: outline.cells for outline in world.explain((0, 0)).outlines}
    proposal = world.step().evidence["proposal"]
    assert len(outlines["outer"]) == outer
    assert len(outlines["forecast_alive"] + outlines["forecast_dead"]) == ring
    assert all(proposal[y, x] for x, y in outlines["forecast_alive"])
    assert not any(proposal[y, x] for x, y in outlines["forecast_dead"])


def test_switchboard_names_the_endpoint_that_commanded():
    world = World.create("switchboard", size=16, rules={"trigger_counts": [2, 3]})
    trigger = world.step().evidence["trigger"]
    for value, seen, seen_from_there in [(1, "Selected", "Counterpart"), (3, "Both", "Both")]:
        y, x = np.argwhere(trigger == value)[0]
        here = world.explain((x, y))
        there = world.explain(here.next["counterpart"])
        assert (here.next["trigger"], there.next["trigger"]) == (seen, seen_from_there)
        assert here.next["counterpart_count"] == there.next["trigger_count"]
        assert [o.cells for o in here.outlines if o.linked] == [(there.cell,)]


def test_the_headline_tells_the_last_event_or_else_the_next_step():
    plus = dict.fromkeys([(4, 3), (3, 4), (4, 4), (5, 4), (4, 5)], 1)
    world = World.create("mutual-aid", size=9, density=0).paint(plus)
    support = "kept alive by support, with 8 of its neighbors proposed alive."
    assert world.explain((4, 4)).headline == f"In the next Step, cell 4,4 will be {support}"
    assert world.explain((3, 3)).headline == "In the next Step, cell 3,3 will be born."
    later = world.step().explain((4, 4))
    assert str(later).startswith(f"In the last Step, cell 4,4 was {support}\n")
    assert later.leading is later.last


def test_a_swap_has_each_stages_inputs_on_that_stages_board():
    world = World.create("switchboard", size=32).step()
    evidence = world.evidence
    y, x = np.argwhere((evidence["trigger"] == 2) & (evidence["swapped"] == 1))[0]
    explanation = world.explain((x, y))
    last = explanation.last
    assert "swapped with {},{} ".format(*last["counterpart"]) in explanation.headline
    assert "that cell's 6 live neighbors" in explanation.headline
    boards = dict(world.family.stages)
    alive = {
        outline.role: sum(int(evidence[boards[outline.stage]][y, x]) for x, y in outline.cells)
        for outline in last.outlines
    }
    assert (alive["counterpart_neighbors"], alive["neighbors"]) == (6, last["count"])
    assert last.outlines[-1].arrow == ("in" if last["exchanged"] else "out")
    assert tuple(dict.fromkeys(fact.stage for fact in last.facts)) == world.family.stage_names
