"""Someone else's implementation, right or with a planted mistake, is imported and checked."""

from pathlib import Path

import h5py
import numpy as np
import pytest
import reference
from worlds import FAMILIES

from lifereplay import replay
from lifereplay.kernels import World


def life(board, count=None):
    count = np.array(reference.counts(board.tolist(), True)) if count is None else count
    return ((count == 3) | (count == 2) & (board == 1)).astype(np.uint8)


def across(world, array):
    return array.ravel()[world.matching.partners].reshape(array.shape)


def half_exchanged(world, board, generation):
    """Life takes its own cell from the exchanged board but counts on the old one."""
    count = np.array(reference.counts(board.tolist(), True))
    return life(
        np.where((count == 6) | across(world, count == 6), across(world, board), board), count
    )


def both_cancel(world, board, generation):
    here = np.array(reference.counts(board.tolist(), True)) == 6
    return life(np.where(here ^ across(world, here), across(world, board), board))


def phase_off_by_one(world, board, generation):
    return life(across(world, board) if generation and generation % 8 == 0 else board)


def forecast_with_self(world, board, generation):
    proposal = life(board)
    forecast = np.array(reference.counts(proposal.tolist(), True)) + proposal
    return (proposal | (forecast >= 8)) & (forecast > 0)


def exterior_proposes(world, board, generation):
    proposal = np.array(reference.life(np.pad(board, 1).tolist(), False)[0])
    forecast = np.array(reference.counts(proposal.tolist(), False))
    return ((proposal | (forecast >= 8)) & (forecast > 0))[1:-1, 1:-1]


@pytest.mark.parametrize(
    ("mistake", "family", "options"),
    [
        (half_exchanged, "switchboard", {"density": 0.15}),
        (both_cancel, "switchboard", {"density": 0.4}),
        (phase_off_by_one, "switchboard", {"rules": {"mode": "periodic", "interval": 8}}),
        (forecast_with_self, "mutual-aid", {}),
        (exterior_proposes, "mutual-aid", {"topology": "bounded"}),
    ],
)
def test_a_planted_mistake_is_found_at_its_first_generation(tmp_path, mistake, family, options):
    world = World.create(family, size=32, seed=4, **options)
    boards, right = [world.board], world
    while np.array_equal(boards[-1], right.board):
        assert right.generation < 200, "the mistake never shows"
        boards.append(mistake(world, boards[-1], right.generation))
        right = right.step()
    y, x = np.argwhere(boards[-1] != right.board)[0]
    boards.append(mistake(world, boards[-1], right.generation))

    settings = {"rules": options.get("rules"), "topology": options.get("topology"), "seed": 4}
    theirs = replay.import_run(iter(boards), tmp_path / "theirs.h5", family=family, **settings)
    (problem,) = replay.verify(theirs).problems
    assert (problem.generation, problem.array, problem.cell) == (
        right.generation,
        "occupancy",
        (x, y),
    )
    ours = replay.record(world, tmp_path / "ours.h5", steps=len(boards) - 1)
    first = replay.diff(ours, theirs).first
    assert (first.generation, first.cell) == (right.generation, (x, y))
    with replay.open(theirs) as run:
        assert np.array_equal([frame.occupancy for frame in run], boards)
        assert run.at(right.generation).world.evidence is None


@pytest.mark.parametrize("family", FAMILIES)
def test_export_then_import_is_the_same_run(lifereplay, family):
    replay.record(family, "run.h5", size=14, steps=300)
    assert lifereplay("export run.h5 -o run.npz").status == 0
    assert lifereplay(f"import run.npz --family {family} -o back.h5").status == 0
    assert lifereplay("verify back.h5 --against run.h5").status == 0
    assert replay.info("back.h5").evidence == replay.info("run.h5").evidence


@pytest.mark.parametrize("convert", [np.asarray, np.asfortranarray, np.bool_, np.float32])
def test_boards_alone_from_a_later_generation(lifereplay, convert):
    world = World.create(
        "switchboard", size=12, rules={"mode": "periodic", "interval": 4}, density=0.5
    )
    np.save("boards.npy", convert(np.array([world.step(g).board for g in range(3, 7)])))
    np.save("pairs.npy", world.matching.partners.astype(np.int64))
    command = "import boards.npy --family switchboard --set mode=periodic --set interval=4 --force"
    for source in ("--seed 1", "--matching pairs.npy"):
        assert lifereplay(f"{command} -o run.h5 {source} --generation 2").status == 0
        assert lifereplay("verify run.h5").status == 1
        assert lifereplay(f"{command} -o run.h5 {source} --generation 3").status == 0
        assert lifereplay("verify run.h5").status == 0
    assert replay.explain("run.h5", (1, 1), at=4).last == world.step(4).explain((1, 1)).last
    assert replay.verify(replay.step("run.h5", 3)).frames == 7


@pytest.mark.parametrize("opening_entries", [0, 1])
def test_wrong_evidence_under_right_boards(lifereplay, opening_entries):
    worlds = [World.create("mutual-aid", size=9).step(g) for g in range(4)]
    forecast = [np.ones((9, 9))] * opening_entries + [
        w.evidence["forecast"].copy() for w in worlds[1:]
    ]
    forecast[-2][4, 6] += 1
    np.savez_compressed("run.npz", boards=[world.board for world in worlds], forecast=forecast)
    assert lifereplay("import run.npz --family mutual-aid -o run.h5").status == 0
    assert "generation 2: forecast at cell 6,4" in lifereplay("verify run.h5").out


def test_a_reused_buffer_is_stored_as_it_was_when_given(tmp_path):
    def boards():
        buffer = np.zeros((9, 9), np.uint8)
        for generation in range(5):
            buffer[:] = World.create("life", size=9).step(generation).board
            yield buffer

    assert replay.verify(replay.import_run(boards(), tmp_path / "run.h5", family="life")).ok


EMPTY = np.zeros((3, 4, 4), int)


@pytest.mark.parametrize(
    ("family", "arrays", "message"),
    [
        ("switchboard", {"occupancy": EMPTY}, "without its matching"),
        ("switchboard", {"occupancy": EMPTY, "matching": np.zeros(16, int)}, "not perfect"),
        ("life", {"occupancy": EMPTY, "matching": np.zeros(16, int)}, "has no matching"),
        ("life", {"occupancy": EMPTY + np.arange(3)[:, None, None]}, "generation 2 holds 2"),
        ("life", {"occupancy": EMPTY + 0.5}, "holds 0.5"),
        ("life", {"occupancy": EMPTY, "count": EMPTY + 16}, "holds 16"),
        ("life", {"occupancy": EMPTY, "count": EMPTY[:1]}, "differ in length"),
        ("life", {"occupancy": EMPTY, "count": EMPTY[:, :3]}, "shape (3, 4)"),
        ("life", {"occupancy": EMPTY, "cuont": EMPTY}, "did you mean 'count'"),
        ("life", {"occupancy": EMPTY, "generation": [0, 5, 10]}, "by ones"),
        ("life", {"occupancy": EMPTY[:0]}, "no boards"),
        ("life", {"occupancy": EMPTY.ravel()}, "two-dimensional"),
        ("life", {"occupancy": EMPTY.astype(object)}, "save numbers"),
        ("life", {"a": EMPTY, "b": EMPTY}, "name it occupancy"),
    ],
)
def test_bad_arrays_are_refused(lifereplay, family, arrays, message):
    np.savez("in.npz", **arrays)
    result = lifereplay(f"import in.npz --family {family} -o run.h5")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert message in result.err
    assert [path.name for path in Path().iterdir()] == ["in.npz"]


@pytest.mark.parametrize("shape", [(10**6, 100, 100), (2, 10**6, 10**6)])
def test_a_header_that_claims_too_much_is_refused(lifereplay, shape):
    with Path("in.npy").open("wb") as file:
        header = {"descr": "|u1", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
    assert lifereplay("import in.npy --family life -o run.h5").status == 2


def test_a_wrong_board_is_never_explained_as_right(lifereplay):
    boards = EMPTY.copy()
    boards[1, 2, 2] = 1
    evidence = dict.fromkeys(["previous", "count", "outcome"], EMPTY)
    replay.import_run(boards, "run.h5", family="life", evidence=evidence)
    words = lifereplay("explain run.h5 --cell 2,2 --at 1").out
    assert "stays dead under B3/S23, but the replay has it alive" in words


def test_missing_evidence_is_not_rebuilt_from_a_damaged_frame(lifereplay):
    replay.import_run(np.zeros((5, 4, 4)), "run.h5", family="life")
    with h5py.File("run.h5", "r+") as file:
        file["occupancy"][1, 2, 2] = 1
    assert lifereplay("explain run.h5 --cell 2,2 --at 2").status == 1


def test_the_last_of_several_imported_boards_is_not_called_the_opening(tmp_path):
    boards = [World.create("life", size=8).step(steps).board for steps in range(3)]
    for count, reason in ((3, "only its board was kept"), (1, "this is the opening")):
        world = replay.import_run(boards[:count], tmp_path / f"{count}.h5", family="life").world
        assert reason in world.explain((1, 1)).no_evidence
