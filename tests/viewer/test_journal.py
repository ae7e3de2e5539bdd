"""The timeline behind the page, against plain stepping. No browser is needed."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from lifereplay import replay
from lifereplay.kernels import World
from lifereplay.render import render
from lifereplay.render.drawing.palette import rgb
from lifereplay.render.sessions import chart
from lifereplay.render.sessions.consent import UnsavedEdits
from lifereplay.render.sessions.messages import Paint, Reset, Rule, Setting, Sight
from lifereplay.render.sessions.panes import world_pane
from lifereplay.render.sessions.recording import Recording
from lifereplay.render.sessions.side_by_side import SideBySide
from lifereplay.render.sessions.workbench import Workbench
from lifereplay.render.viewer import saving

MOVES = st.lists(
    st.tuples(st.sampled_from(["step", "seek", "paint", "topology", "chart"]), st.integers(0, 23)),
    max_size=25,
)


def assert_same(actual, expected):
    assert (actual.generation, actual.settings) == (expected.generation, expected.settings)
    np.testing.assert_array_equal(actual.board, expected.board)
    np.testing.assert_equal(dict(actual.evidence or {}), dict(expected.evidence or {}))


def finished_chart(session):
    while not session.extend_chart():
        pass
    return session.chart()["series"][0]


def follow(session, states, moves):
    """Make each move, both in the session and in `states`, a plain list of every world."""
    own_edits = set()
    for move, number in moves:
        at = session.position
        if move == "step":
            session.step(number)
            while len(states) <= session.position:
                states.append(states[-1].step())
        elif move == "seek":
            session.seek(number % len(states))
        elif move == "chart":
            session.extend_chart()
        else:
            now = states[at]
            if move == "paint":
                action, edited = (
                    Paint(((number, 1),)),
                    now.paint({(number, 1): 1 - now.board[1, number]}),
                )
            else:
                topology = "bounded" if now.grid.topology == "torus" else "torus"
                action, edited = Setting("topology", topology), now.with_topology(topology)
            session.change(action, discard=True)
            states[at + (at not in own_edits) :] = [edited]
            own_edits = {each for each in own_edits if each < at} | {len(states) - 1}
        assert_same(session.world, states[session.position])


@settings(max_examples=20)
@given(moves=MOVES, every=st.sampled_from([None, 1, 4]))
def test_any_path_through_the_timeline_matches_plain_stepping(
    world, monkeypatch, tmp_path_factory, moves, every
):
    monkeypatch.setattr("lifereplay.render.sessions.journal.MAX_CHECKPOINTS", 4)
    monkeypatch.setattr(chart, "MAX_BINS", 16)
    source, states = world, [world]
    if every:
        path = tmp_path_factory.mktemp("run") / "run.h5"
        replay.record(world, path, steps=6, every=every)
        replay.step(path, 7, paint={(0, 0): 1})
        source = Recording(replay.open(path))
        states = [frame.world for frame in source.replay.frames()]
    session = Workbench(source, "run")
    follow(session, states, moves)

    series, width = finished_chart(session), session.tape.chart.bin_width
    bins = [states[start : start + width] for start in range(0, len(states), width)]
    assert series["low"] == [min(each.population for each in part) for part in bins]
    assert series["high"] == [max(each.population for each in part) for part in bins]
    most = [np.max([chart.event_counts(each) for each in part], axis=0) for part in bins]
    assert series["events"] == dict(
        zip(world.family.events, np.transpose(most).tolist(), strict=True)
    )

    prepared = saving.write_replay(session.tape.journal, tmp_path_factory.mktemp("saved"))
    assert replay.verify(prepared.path).ok
    with replay.open(prepared.path) as run:
        for frame, expected in zip(run.frames(), states, strict=True):
            assert_same(frame.world, expected)
    if every:
        source.replay.close()


def test_playing_on_does_not_grow_memory(monkeypatch):
    monkeypatch.setattr("lifereplay.render.sessions.journal.MAX_CHECKPOINTS", 32)
    session = Workbench(World.create("life", size=64), "run")

    def memory_after(steps):
        for _ in range(steps):
            session.step(1)
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = memory_after(300), memory_after(1500)
    finally:
        tracemalloc.stop()
    assert late - early < 1500 * session.world.packed.nbytes / 10
    session.seek(1001)
    assert_same(session.world, World.create("life", size=64).step(1001))


def test_a_long_run_is_downloaded_with_a_stride_and_its_gif_is_cut(monkeypatch, world, tmp_path):
    monkeypatch.setattr(saving, "MAX_STORED_CELLS", 10 * world.grid.cells)
    monkeypatch.setattr(saving, "MAX_GIF_STEPS", 5)
    session = Workbench(world, "run")
    session.step(35)
    prepared = saving.write_replay(session.tape.journal, tmp_path)
    assert replay.verify(prepared.path).ok and "one generation in 4" in prepared.note
    prepared = saving.write_gif(session.tape.journal, 35, Sight(), tmp_path)
    assert "generations 30 to 35" in prepared.note


def test_choosing_rules_at_the_opening_needs_no_consent_while_they_are_kept():
    session = Workbench(World.create("switchboard", size=8), "run")
    session.change(Rule("mode", "periodic"), discard=False)
    with pytest.raises(UnsavedEdits):
        session.change(Setting("family", "life"), discard=False)
    session.change(Setting("seed", "4"), discard=False)
    assert session.world.rules.mode == "periodic"
    session.step(1)
    session.change(Rule("interval", "3"), discard=False)
    session.change(Reset(), discard=False)
    assert session.world.rules.interval == 3
    session.change(Paint(((1, 1),)), discard=False)
    session.step(1)
    session.change(Rule("interval", "4"), discard=False)
    with pytest.raises(UnsavedEdits, match="discards 1 edit that"):
        session.change(Reset(), discard=False)


def test_reset_of_a_replay_restores_its_stored_opening_and_matching(tmp_path):
    matching = World.create("switchboard", size=8, seed=77).matching
    world = World.create("switchboard", cells=np.eye(8, dtype=int), matching=matching.partners)
    with replay.open(replay.record(world, tmp_path / "run.h5", steps=3)) as run:
        session = Workbench(Recording(run), "run")
        session.seek(3)
        session.change(Reset(), discard=False)
    assert_same(session.world, world)
    assert session.world.matching == matching


def test_an_imported_run_is_charted_as_it_was_given_and_can_be_branched(tmp_path):
    boards = np.random.default_rng(1).integers(0, 2, (6, 8, 8), np.uint8)
    np.savez(tmp_path / "boards.npz", occupancy=boards)
    replay.import_run(tmp_path / "boards.npz", tmp_path / "run.h5", family="mutual-aid")
    with replay.open(tmp_path / "run.h5") as run:
        session = Workbench(Recording(run), "run")
        assert finished_chart(session)["high"] == boards.sum(axis=(1, 2)).tolist()
        session.seek(3)
        session.change(Setting("topology", "bounded"), discard=False)
        session.step(2)
    expected = World.create("mutual-aid", cells=boards[3], topology="bounded").step(2)
    np.testing.assert_array_equal(session.world.board, expected.board)


@pytest.mark.parametrize(
    ("options", "verdict", "generation"),
    [
        ({}, "The runs are equal.", 0),
        ({"every": 3}, "The runs are equal.", 0),
        ({"steps": 4}, "No cell differs in generations 0 to 4.", 4),
        ({"topology": "bounded"}, "The runs first differ at generation 1, in cell", 1),
    ],
)
def test_where_a_comparison_opens(tmp_path, options, verdict, generation):
    a = replay.record("life", tmp_path / "a.h5", size=8, steps=9)
    b = replay.record("life", tmp_path / "b.h5", **{"size": 8, "steps": 9} | options)
    with replay.open(a) as run_a, replay.open(b) as run_b:
        state, _ = SideBySide(Recording(run_a), Recording(run_b)).state(Sight())
    assert state["comparison"]["verdict"].startswith(verdict) and state["generation"] == generation


def test_a_reduced_board_keeps_what_a_picture_keeps(tmp_path):
    path = replay.record("mutual-aid", tmp_path / "run.h5", size="301x299", steps=5).path
    with replay.open(path) as run:
        sent = world_pane(run[-1].world, Sight(pixels=76))
    colors = np.array([rgb(color) for color in sent.description["colors"]])
    with Image.open(render(path, tmp_path / "run.png", scale=0.25, bare=True)) as picture:
        np.testing.assert_array_equal(colors[sent.codes], picture.convert("RGB"))
