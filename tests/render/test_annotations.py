import io
import re
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from lifereplay import replay
from lifereplay.kernels import World
from lifereplay.render import render
from lifereplay.render.drawing import lettering

WHITE, CYAN, AMBER, GRAY, VIOLET, RED = 0xFFFFFF, 0x00FFFF, 0xFFBF00, 0x808080, 0xEE82EE, 0xC4321C
EVENT_COLORS = [0x00FF00, 0xFFFDD0, 0xFF7F50, CYAN, AMBER]
MARGIN = 20


def board_of(picture, side):
    return picture[MARGIN : MARGIN + side, MARGIN : MARGIN + side]


def cells_with(board, color, scale):
    return {(x // scale, y // scale) for y, x in np.argwhere(board == color).tolist()}


def is_ringed(board, cell, color, scale):
    """Whether `color` lies in all four directions from the cell, clear of the cell itself."""
    x, y = (at * scale + scale // 2 for at in cell)
    arms = board[y, x::-1], board[y, x:], board[y::-1, x], board[y:, x]
    return all(color in arm[scale : scale + 16] for arm in arms)


def test_the_caption_and_legend_describe_the_step(record, written):
    run = record("switchboard", size=40, topology="bounded", rules={"trigger_counts": "5,6"})
    render(run, "out.png", at=3)
    with replay.open(run) as opened:
        frame = opened.at(3)
    outcomes = np.bincount(frame.evidence["outcome"].ravel())
    for words in (
        "Switchboard 40 × 40 bounded",
        "trigger_counts 5,6",
        f"Generation 3 population {frame.population}",
        f"survived {outcomes[1]} born {outcomes[2]} died (not drawn) {outcomes[3]}",
        f"received {outcomes[4]}",
        f"commanded pairs {np.count_nonzero(frame.evidence['trigger']) // 2}",
        f"swaps {frame.evidence['swapped'].sum() // 2}",
    ):
        assert words in written.text


def test_rare_overrides_are_ringed_in_their_own_color(record, decode):
    run = record("mutual-aid-overrides", steps=1)
    board = board_of(decode(render(run, "out.png", scale=8))[0], 256)
    for cell, color in {(7, 7): CYAN, (23, 7): CYAN, (7, 23): AMBER, (23, 23): AMBER}.items():
        assert is_ringed(board, cell, color, 8)
        assert board[cell[1] * 8, cell[0] * 8] == color


def test_support_is_ringed_among_many_drains(record, decode):
    run = record(size=80)
    with replay.open(run) as opened:
        outcome = opened[-1].evidence["outcome"]
    board = board_of(decode(render(run, "out.png", scale=4))[0], 320)
    ((y, x),) = np.argwhere(outcome == 4)
    assert is_ringed(board, (x, y), CYAN, 4)
    assert cells_with(board, AMBER, 4) <= {(x, y) for y, x in np.argwhere(outcome == 5).tolist()}


def test_an_edit_is_marked_and_has_no_event_colors(record, decode, written):
    run = record(pattern="block", steps=3)
    (plain,) = decode(render(run, "out.png", scale=8))
    replay.step(run, 2, paint={(5, 5): 1}, rules={"support_min": 7})
    (edited,) = decode(render(run, "out.png", at=3, scale=8))
    assert "Edited: 1 cell painted, support_min 8 → 7. No evidence: an edit" in written.text
    assert is_ringed(board_of(edited, 192), (5, 5), WHITE, 8)
    assert not np.isin(edited, EVENT_COLORS).any()

    (before,) = decode(render(run, "out.png", frame=3, scale=8))
    assert np.array_equal(board_of(before, 192), board_of(plain, 192))
    assert RED in before and RED not in plain  # The timeline's tick.


def test_the_opening_says_why_it_has_no_colors(record, decode, written):
    (picture,) = decode(render(record(steps=0), "out.png"))
    assert not np.isin(picture, EVENT_COLORS).any()
    assert "No evidence: this is the opening" in written.text


def test_the_timeline_follows_the_population(record, decode, written):
    run = record("switchboard-periodic", steps=130)
    chart = decode(render(run, "out.png", at=65, scale=5))[0][458:501, MARGIN : MARGIN + 400]
    with replay.open(run) as opened:
        population = opened.entries()["population"]
    heights = (chart != WHITE).sum(axis=0)
    assert np.flatnonzero((chart == 0x1C2128).all(axis=0)).tolist() == [199, 200]
    for generation in (15, 50, 80, 110, 130):
        expected = 3 + 39 * population[generation] / population.max()
        assert heights[round(generation / 130 * 399)] == pytest.approx(expected, abs=2)
    assert f"peak {population.max():,}" in written.text


@pytest.mark.parametrize("topology", ["torus", "bounded"])
def test_mutual_aid_outlines_wrap_only_on_a_torus(record, decode, topology):
    run = record(topology=topology, density=0.45, steps=0)
    with replay.open(run) as opened:
        proposal = opened[0].world.step().evidence["proposal"]

    def within(radius):
        offsets = range(-radius if topology == "torus" else 0, radius + 1)
        return {(x % 24, y % 24) for x in offsets for y in offsets}

    board = board_of(decode(render(run, "out.png", cell=(0, 0), scale=20))[0], 480)
    ring = within(1) - {(0, 0)}
    assert cells_with(board, CYAN, 20) == {(x, y) for x, y in ring if proposal[y, x]}
    assert cells_with(board, GRAY, 20) == {(x, y) for x, y in ring if not proposal[y, x]}
    assert cells_with(board, VIOLET, 20) == within(2) - within(1)
    assert 0 < np.count_nonzero(board[1, 41:59] == VIOLET) < 18  # Dashes.


def test_switchboard_inspection_joins_the_pair_and_explains_it(record, decode, written):
    run, cell = record("switchboard"), (23, 4)
    with replay.open(run) as opened:
        world = opened[-1].world
    board = board_of(decode(render(run, "out.png", cell=cell, scale=20))[0], 480)
    x, y = world.matching.counterpart(cell)
    assert cells_with(board, CYAN, 20) == {(x, y) for x in (22, 23, 0) for y in (3, 4, 5)} - {cell}
    assert (board[y * 20 + 1, x * 20 + 1 : x * 20 + 19] == VIOLET).all()
    assert board[(y + cell[1] + 1) * 10, (x + cell[0] + 1) * 10] == VIOLET
    for heading, lines in world.explain(cell).sections():
        assert " ".join([heading, *(f"{label} {words}" for label, words in lines)]) in written.text


def overlap(a, b):
    return max(a.x, b.x) < min(a.right, b.right) and max(a.y, b.y) < min(a.bottom, b.bottom)


@pytest.mark.parametrize("size", [4, 80, 160, 1024])
@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("mutual-aid", {}),
        ("switchboard", {"stages": True}),
        ("switchboard", {"crop": (0, 0, 3, 2), "scale": 1}),
    ],
)
def test_no_text_is_clipped_or_overlaps(record, written, size, family, options):
    rules = {"trigger_counts": "0,1,2,3,4,5,6,7,8"} if family == "switchboard" else {}
    world = World.create(family, size=size, rules=rules, generation=1_000_000)
    width, height = render(record(world, steps=1), "out.png", cell=(1, 1), **options).size
    assert len(written) > 50
    assert [text for text, _, fits in written if not fits] == []
    assert all(box.right <= width and box.bottom <= height for _, box, _ in written)
    assert [(a, b) for (a, p, _), (b, q, _) in combinations(written, 2) if overlap(p, q)] == []


def test_a_long_strange_name_takes_three_lines_and_stays_in_its_column(record, decode):
    def picture(name, path):
        run = record(World.create("life", size=24, name=name), path)
        return decode(render(run, "out.png", scale=4))[0]

    plain, strange = picture("plain", "a.h5"), picture("a\nb\x1b[31m\u202e 日本 " * 9, "b.h5")
    assert strange.shape == (plain.shape[0] + 2 * 21, plain.shape[1])
    assert np.array_equal(strange[: len(plain), :420], plain[:, :420])
    assert (strange[:, -12:] == WHITE).all()


def test_text_is_drawn_without_matplotlibs_font(monkeypatch):
    monkeypatch.setattr(lettering, "find_spec", lambda name: None)
    line = lettering.lettered("Generation 12", lettering.Style(37))  # A size that is not cached.
    assert line.shape[1] > 150 and len(np.unique(line)) > 8


def test_a_notebook_shows_a_replay_or_a_frame(record, decode, written):
    run = record()
    with replay.open(run) as opened:
        (whole,), (frame,) = (decode(io.BytesIO(x._repr_png_())) for x in (opened, opened.at(2)))
    assert "Generation 2" in written.text
    assert np.array_equal(whole, decode(render(run, "out.png"))[0])
    (still,) = decode(render(run, "out.png", at=2))
    assert np.array_equal(board_of(frame, 600), board_of(still, 600))


def test_drawing_imports_no_heavy_library(record):
    script = (
        "import sys; from lifereplay.render import render; render('run.h5', 'out.gif');"
        "print({'matplotlib', 'imageio', 'starlette', 'llvmlite.binding'} & set(sys.modules))"
    )
    record()
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_long_seed_and_a_large_edit_are_written_in_full(record, written):
    switches = ("support_birth", "support_survival", "drain_birth", "drain_survival")
    rules = {"support_min": 5, "drain_max": 1, **dict.fromkeys(switches, False)}
    run = record(seed=2**64 - 1, density=0.123456)
    replay.step(run, 0, rules=rules, topology="bounded", paint={(0, 0): 1, (1, 1): 0})
    render(run, "out.png")
    assert f"soup, seed {2**64 - 1}, density 0.123456" in written.text
    assert "more settings. No evidence" in written.text
    assert all(fits for _, _, fits in written)


@pytest.mark.parametrize(("every", "words"), [(1, "generation, peak"), (3, "stored peak")])
def test_a_strided_runs_peak_is_not_given_as_the_true_one(record, written, every, words):
    render(record(every=every), "out.png")
    assert words in written.text


def test_a_range_between_stored_generations_has_a_timeline(record, written):
    with replay.open(record(steps=20, every=10)) as run:
        peak = max(run.at(generation).population for generation in (3, 7))
    render("run.h5", "out.gif", first=3, last=7)
    assert f"peak {peak}" in written.text


def test_an_event_of_a_family_without_stages_is_magnified_on_the_board_before(decode, written):
    source = (Path(__file__).parents[2] / "examples" / "truce.py").read_text()
    source = re.sub(r' *stage(s|_counts)=.*\n|, stage="proposal"|\.on\("proposal"\)', "", source)
    Path("flat.py").write_text(source)
    program = "import sys; from lifereplay import replay; replay.record(*sys.argv[1:], steps=2)"
    subprocess.run([sys.executable, "-c", program, "flat.py", "run.h5"], check=True)
    x, y = next(each.cell for each in replay.events("run.h5", first=2) if min(each.cell) > 3)
    (picture,) = decode(render("run.h5", "out.png", cell=(x, y), scale=2))
    (caption,) = (box for text, box, _ in written if text == f"around {x},{y}, before")
    middles = picture[caption.y - 158 : caption.y - 2 : 24, caption.x + 12 : caption.x + 168 : 24]
    with replay.open("run.h5") as run:
        assert np.array_equal(
            middles == 0xC8D2DC, run.at(1).occupancy[y - 3 : y + 4, x - 3 : x + 4]
        )
