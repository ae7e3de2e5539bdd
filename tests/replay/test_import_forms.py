"""Boards as programmers write them give the run that they were taken from."""

import io
import json
import subprocess
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from support import COMMAND
from worlds import FAMILIES

from lifereplay import replay
from lifereplay.kernels import World

OPENING = World.create("mutual-aid", size=(9, 7), topology="bounded", rules={"support_min": 5})
BOARDS = np.array([OPENING.step(generation).board for generation in range(5)])
FLAT = BOARDS.reshape(5, -1)
SETTINGS = "--family mutual-aid --topology bounded --set support_min=5"


@pytest.fixture(autouse=True)
def model(lifereplay):
    replay.record(OPENING, "run.h5", steps=4)


def saved(save, *arrays, **options):
    file = io.BytesIO()
    for array in arrays:
        save(file, array, **options)
    return file.getvalue()


def zipped(*arrays, **named):
    file = io.BytesIO()
    np.savez(file, *arrays, **named)
    return file.getvalue()


def rows(board, cells=".O", gap=""):
    return [gap.join(cells[cell] for cell in row) for row in board]


def picture(board, *style):
    return "\n".join(rows(board, *style)) + "\n"


def digits(board):
    return "".join(rows(board, "01"))


def lines(values, **style):
    return "".join(json.dumps(value, **style) + "\n" for value in values)


def typed_array(board):
    return dict(enumerate(board.ravel().tolist()))


SHAPED = {
    "np.save again and again": saved(np.save, *BOARDS),
    "np.save in batches": saved(np.save, BOARDS[0], BOARDS[1:3], np.asfortranarray(BOARDS[3:])),
    "np.savez of each": zipped(*BOARDS),
    "nested JSON": json.dumps(BOARDS.tolist()),
    "indented booleans": json.dumps(BOARDS.astype(bool).tolist(), indent=2),
    "floats": json.dumps({"boards": BOARDS.astype(float).tolist()}),
    "row strings": json.dumps([rows(board) for board in BOARDS]),
    "pictures in strings": json.dumps([picture(board) for board in BOARDS]),
    "size after the boards": json.dumps({"boards": FLAT.tolist(), "width": 9, "height": 7}),
    "a list of objects": json.dumps(
        [{"generation": g, "grid": board.tolist()} for g, board in enumerate(BOARDS)]
    ),
    "JSON Lines": lines(BOARDS.tolist()),
    "indented objects": lines(({"board": board} for board in BOARDS.tolist()), indent=1),
    "a header line": lines([{"size": [9, 7]}, *({"board": digits(board)} for board in BOARDS)]),
    "pictures": "\n".join(map(picture, BOARDS)),
    "hashes under headings": "".join(
        f"# Generation {g}\n{picture(board, '.#')}" for g, board in enumerate(BOARDS)
    ),
    "ruled off": "-----\n".join(picture(board, "01", " ") for board in BOARDS),
    "commas": "\n".join(picture(board, "01", ", ") for board in BOARDS),
    "blocks": "".join(f"t={g}\n{picture(board, '·█')}" for g, board in enumerate(BOARDS)),
    "a change of style": "\n".join(
        picture(board, "01", " " * (g == 2)) for g, board in enumerate(BOARDS)
    ),
    "from Windows": "\ufeff" + "\n".join(map(picture, BOARDS)).replace("\n", " \r\n"),
}
UNSHAPED = {
    "reshape(n, -1)": saved(np.save, FLAT),
    "reshape in Fortran order": saved(np.save, np.asfortranarray(FLAT)),
    "vstack": saved(np.save, np.vstack(BOARDS)),
    "ravel": saved(np.save, BOARDS.ravel()),
    "flat np.save again and again": saved(np.save, *FLAT),
    "flat JSON": json.dumps(FLAT.tolist()),
    "flat JSON Lines": lines(FLAT.tolist()),
    "typed arrays": lines(map(typed_array, BOARDS)),
    "a list of typed arrays": json.dumps(list(map(typed_array, BOARDS))),
    "strings": lines(map(digits, BOARDS)),
    "protocol replies": lines({"board": digits(board)} for board in BOARDS),
    "a board a line": "\n".join(map(digits, BOARDS)),
    "np.savetxt again and again": saved(np.savetxt, *BOARDS),
    "raw bytes": BOARDS.tobytes(),
}


def write(data):
    Path("boards").write_bytes(data if isinstance(data, bytes) else data.encode())


@pytest.mark.parametrize("form", SHAPED | UNSHAPED)
def test_each_form_gives_the_run(lifereplay, form):
    write((SHAPED | UNSHAPED)[form])
    for options in ("--like run.h5", SETTINGS + " --size 9x7" * (form in UNSHAPED)):
        result = lifereplay(f"import boards -o mine.h5 --force {options}")
        assert (result.status, "note" in result.err) == (0, False), result.err
        assert lifereplay("verify mine.h5 --against run.h5").status == 0


@pytest.mark.parametrize("form", UNSHAPED)
def test_flat_boards_without_a_size_say_so(lifereplay, form):
    write(UNSHAPED[form])
    assert "--size" in lifereplay(f"import boards -o mine.h5 {SETTINGS}").err


@pytest.mark.parametrize("side", [40, 120])
def test_the_size_of_flat_squares_is_suggested(lifereplay, side):
    np.save("flat.npy", np.zeros((5, side * side), np.uint8))
    result = lifereplay("import flat.npy --family life -o mine.h5")
    assert f"if each of its rows is a whole board, give --size {side} " in result.err


@pytest.mark.parametrize("form", ["np.savez of each", "nested JSON", "pictures", "raw bytes"])
def test_standard_input(form):
    write((SHAPED | UNSHAPED)[form])
    command = [*COMMAND, "import", "-", "--like", "run.h5", "-o", "mine.h5"]
    subprocess.run(command, input=Path("boards").read_bytes(), check=True)
    assert replay.diff("mine.h5", "run.h5").equal


@pytest.mark.parametrize("form", ["npz", "npy", "json", "jsonl", "txt", "bin"])
@pytest.mark.parametrize("family", FAMILIES)
def test_export_then_import_is_the_same_run(lifereplay, family, form):
    replay.record(family, "a.h5", size=14, steps=20, every=3, seed=7, topology="bounded")
    options = "" if "json" in form else f"--family {family} --topology bounded --size 14"
    is_apart = family == "switchboard" and form != "npz"
    matching = f"--matching pairs.{form}" * is_apart
    assert lifereplay(f"export a.h5 -o a.{form} {matching}")[::2] == (0, "")
    assert lifereplay(f"import a.{form} -o b.h5 {options} {matching}").status == 0
    assert lifereplay(f"import a.{form} -o c.h5 --like a.h5").status == 0
    assert lifereplay("verify b.h5 c.h5 --against a.h5").status == 0


@pytest.mark.parametrize("form", ["json", "jsonl"])
def test_json_alone_carries_settings_matching_and_evidence(lifereplay, form):
    rules = {"mode": "periodic", "interval": 3}
    replay.record("switchboard", "a.h5", size=8, steps=9, seed=5, rules=rules)
    Path("out").write_text(lifereplay(f"export a.h5 --from 2 -o - --format {form}").out)
    assert lifereplay("import out -o b.h5").status == 0
    assert replay.verify("b.h5").ok
    a, b = replay.info("a.h5"), replay.info("b.h5")
    assert (b.rules, b.evidence, b.first_generation) == (a.rules, a.evidence, 2)


def test_like_takes_the_rules_of_the_first_boards_generation(lifereplay):
    replay.step("run.h5", 4, rules={"support_min": 3, "drain_max": 2})
    replay.export("run.h5", "late.txt", first=5)
    assert lifereplay("import late.txt --like run.h5 -o a.h5").status == 0
    assert replay.verify("a.h5").ok
    assert lifereplay("import late.txt --like run.h5 -o b.h5 --set drain-max=1").status == 0
    assert replay.info("b.h5").rules == replay.info("run.h5").rules | {"drain_max": 1}
    assert lifereplay("import late.txt --like run.h5 -o c.h5 --family life").status == 0
    assert "overwrite the input" in lifereplay("import late.txt --like c.h5 -o c.h5 --force").err


def test_like_numbers_boards_from_its_own_opening(lifereplay):
    replay.import_run(BOARDS, "late.h5", like="run.h5", generation=7)
    replay.import_run(BOARDS, "again.h5", like="late.h5")
    assert replay.diff("late.h5", "again.h5").compared == (7, 11)


def test_a_file_that_is_overruled_gets_a_note(lifereplay):
    write(json.dumps({"boards": FLAT.tolist(), "size": "7x9", "rules": {"support_min": 8}}))
    assert "replace the rules and size" in lifereplay("import boards --like run.h5 -o a.h5").err


def test_a_file_of_boards_cannot_name_code_to_run(lifereplay):
    Path("rule.py").write_text("open('ran', 'w').close()")
    write(json.dumps({"family": "rule.py", "boards": BOARDS.tolist()}))
    assert "only a path that you type may run code" in lifereplay("import boards -o a.h5").err
    assert not Path("ran").exists()


def test_endless_rows_are_refused(lifereplay):
    write("0101\n" * 9000)
    assert "line 8193" in lifereplay("import boards --family life -o a.h5").err


def test_a_matching_may_be_a_list_of_pairs(lifereplay):
    world = replay.record("switchboard", "a.h5", size=8, steps=5).world
    pairs = [pair for pair in enumerate(world.matching.partners.tolist()) if pair[0] < pair[1]]
    Path("pairs.json").write_text(json.dumps(pairs))
    assert "add --matching" in lifereplay("export a.h5 -o a.txt").err
    lifereplay("import a.txt --family switchboard --matching pairs.json -o b.h5")
    assert replay.diff("a.h5", "b.h5").equal


def test_wrong_evidence_in_json_is_found(lifereplay):
    frames = [{"board": board, "score": 1} for board in BOARDS.tolist()]
    for generation in range(1, 5):
        frames[generation]["evidence"] = {
            "count": OPENING.step(generation).evidence["count"].tolist()
        }
    frames[3]["evidence"]["count"][2][6] ^= 1
    write(lines(frames))
    assert "not stored or checked: score" in lifereplay("import boards --like run.h5 -o a.h5").err
    assert "generation 3: count at cell 6,2" in lifereplay("verify a.h5").out


def test_wide_integers_are_pointed_out(lifereplay):
    write(BOARDS.astype("<i4").tobytes())
    assert "one byte for each cell" in lifereplay("import boards --like run.h5 -o a.h5").err


ONE = {"board": digits(BOARDS[0])}
REFUSED = {
    "cut short": json.dumps(BOARDS.tolist())[:-9],
    "line 3: the value that starts here is not JSON": lines([ONE, ONE]) + "{'board': 1}\n",
    "(10 follows 0)": lines([ONE | {"generation": 0}, ONE | {"generation": 10}]),
    "(2 follows 0)": f"gen 0\n{picture(BOARDS[0])}gen 2\n{picture(BOARDS[2])}",
    "topology changes": lines([ONE, ONE | {"topology": "torus"}]),
    "count and the boards differ": lines([ONE, ONE, ONE | {"count": ONE["board"]}]),
    "did you mean 'count'": lines([ONE, ONE | {"evidence": {"cuont": ONE["board"]}}]),
    "board 2: 'z' is not a cell": lines([ONE, {"board": "z"}]),
    "differ in length; write every cell": "[[[0, 1], [0]]]",
    "Expected `int | null`": lines([ONE | {"width": "wide"}]),
    "line 2 has 2 cells": "..O\n.O\n...\n",
    "line 2: '.?O' is not a row": "..O\n.?O\n...\n",
    "line 11 has 2 cells": f"{picture(BOARDS[0])}\n" + ".........\n" * 2 + "..\n",
    "line 18 has 2 cells": f"{picture(BOARDS[0])}\n" * 2 + "...\n..\n",
    "line 15: '....?....'": f"{picture(BOARDS[0])}\n" + ".........\n" * 6 + "....?....\n",
    "generation 4 has shape (6, 9)": "\n".join(map(picture, BOARDS))[:-10],
    "ends 62 bytes into a 9x7 board": BOARDS.tobytes()[:-1],
    "holds 255": (BOARDS * 255).tobytes(),
    "array 2 of boards cannot be read": saved(np.save, BOARDS) + b"junk",
    "more than once": saved(np.savez, *BOARDS),
    "line 1: the value that starts here is not JSON": "// boards\n" + lines([ONE]),
    "(it is 'x')": lines([ONE | {"generation": "x"}]),
    "git lfs pull": "version https://git-lfs.example/spec/v1\n",
    "UTF-16": picture(BOARDS[0]).encode("utf-16"),
    "no boards": "",
}


@pytest.mark.parametrize("message", REFUSED)
def test_bad_input_is_refused_by_its_cause(lifereplay, message):
    write(REFUSED[message])
    result = lifereplay("import boards --like run.h5 -o mine.h5")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert message in result.err
    assert not list(Path().glob("mine*"))


@pytest.mark.parametrize("layout", ["[%s]", '{"boards": [%s], "note": "a \\" ] b"}'])
def test_a_long_json_file_is_streamed(layout):
    board = np.random.default_rng(1).integers(2, size=(256, 256))
    write(layout % ",\n".join([json.dumps(board.tolist())] * 160))
    replay.import_run(BOARDS, "warm.h5", family="life")
    tracemalloc.start()
    recorded = replay.import_run("boards", "long.h5", family="life")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert recorded.frames == 160
    assert np.array_equal(recorded.world.board, board)
    assert peak < Path("boards").stat().st_size / 2
