import resource
import sys
from pathlib import Path

import h5py
import pytest
from PIL import Image
from support import run_process

from lifereplay.cli import run
from lifereplay.render import render


def files():
    return sorted(str(path) for path in Path().rglob("*"))


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ("--at 2 --cell 3,4 --no-color", {"at": 2, "cell": (3, 4), "color": False}),
        ("--frame 1 --stages --deaths", {"frame": 1, "stages": True, "deaths": True}),
        ("--from 1 --to 5 --stride 2", {"first": 1, "last": 5, "stride": 2}),
        ("--bare --fps 25 --once", {"bare": True, "fps": 25, "loop": False}),
        ("--crop 2,3,10x8 --scale 0.5", {"crop": (2, 3, 10, 8), "scale": 0.5}),
    ],
)
def test_the_command_writes_what_the_api_does(record, capsys, arguments, options):
    expected = render(record("switchboard"), "api.gif", **options)
    assert run(["render", "run.h5", "-o", "out.gif", *arguments.split()]) == 0
    assert Path("out.gif").read_bytes() == expected.path.read_bytes()
    assert "{}x{} pixels".format(*expected.size) in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("out.gif --fps 60", "GIF cannot play at 60 fps; use 0.01 to 50, and --stride or .mp4"),
        ("out.gif --fps 0", "cannot play at 0 fps"),
        ("out.gif --fps nan", "cannot play at nan fps"),
        ("out.jpg", "cannot draw a .jpg file"),
        ("run.h5", "cannot draw a .h5 file"),
        ("out.png --from 1", ".png holds one generation"),
        ("out.gif --at 1 --to 3", "one frame and a range"),
        ("out.png --at 7", "has no generation 7; use 0 to 6"),
        ("out.png --frame 7", "has no frame 7"),
        ("frames --from 5 --to 2", "runs backward"),
        ("out.gif --stride 0", "stride cannot be 0"),
        ("out.png --scale 0", "scale cannot be 0"),
        ("out.png --scale 1.5", "scale cannot be 1.5"),
        ("out.png --scale inf", "scale cannot be inf"),
        ("out.png --scale 100000", "past the limit of 8,192"),
        ("out.png --crop 20,0,5x5", "does not lie on the 24x24 board"),
        ("out.png --crop 1,1,0x5", "does not lie on"),
        ("out.png --crop left", "is not X,Y,WxH"),
        ("new/out.png --cell 24,0", "outside the 24x24 board"),
        ("out.svg --to 3", ".svg holds one generation"),
        ("out.png --heat swap", "support, drain"),
        ("out.gif --heat drain", "--heat makes one picture"),
        ("out.png --heat drain --at 0", "cannot take --at"),
        ("out.png --heat drain --stages", "cannot take --stages"),
        ("out.png --heat changed --to 0", "nothing to count"),
        ("out.png --bare --cell 1,1", "--bare is the board alone"),
    ],
)
def test_bad_input_gets_one_line_and_no_file(record, capsys, arguments, message):
    record()
    assert run(["render", "run.h5", "-o", *arguments.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert files() == ["run.h5"]


def test_a_family_of_one_stage_has_none_to_draw(record, capsys):
    assert run(["render", str(record("life")), "-o", "out.png", "--stages"]) == 2
    assert "only one stage" in capsys.readouterr().err


def test_mp4_without_the_extra_says_how_to_install_it(record, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    assert run(["render", str(record()), "-o", "out.mp4"]) == 2
    assert "pip install imageio-ffmpeg" in capsys.readouterr().err
    assert files() == ["run.h5"]


def test_the_input_is_never_overwritten(record, capsys):
    before = record(path="run.gif").read_bytes()
    assert run(["render", "run.gif", "-o", "run.gif"]) == 2
    assert "would overwrite the input" in capsys.readouterr().err
    assert Path("run.gif").read_bytes() == before


@pytest.mark.parametrize("output", ["out.gif", "out.mp4", "frames"])
def test_damage_late_in_a_run_leaves_no_output(record, capsys, output):
    with h5py.File(record(size=300, steps=30), "r+") as file:
        file["occupancy"][29, 0, 0] ^= 1
    assert run(["render", "run.h5", "-o", output, "--bare", "--scale", "0.1"]) == 1
    assert "generation 29" in capsys.readouterr().err
    assert files() == ["run.h5"]


@pytest.mark.parametrize("output", ["out.png", "out.svg", "out.pdf", "out.gif", "out.mp4"])
def test_running_out_of_space_keeps_the_earlier_output(record, output):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    record(size=160)
    Path(output).write_text("earlier")
    result = run_process("render", "run.h5", "-o", output, preexec_fn=limit_file_size)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 2 and f"cannot write {output}" in line
    assert Path(output).read_text() == "earlier"
    assert files() == [output, "run.h5"]


def test_the_demo_draws_each_automaton(capsys):
    assert run(["demo", "here"]) == 0
    for family in ("mutual-aid", "switchboard"):
        with Image.open(f"here/{family}.gif") as image:
            assert image.n_frames == 201
        page = render(f"here/{family}.h5", "again.html").path
        assert page.read_bytes() == Path(f"here/{family}.html").read_bytes()
    assert "switchboard.gif: 201 frames" in capsys.readouterr().out
