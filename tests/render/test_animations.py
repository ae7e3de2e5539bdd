import subprocess
import sys
from pathlib import Path

import imageio.v2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageSequence

from lifereplay import replay
from lifereplay.render import render
from lifereplay.render.drawing.canvas import Picture
from lifereplay.render.outputs.gif import write_gif


def delays(path):
    with Image.open(path) as image:
        return [frame.info["duration"] for frame in ImageSequence.Iterator(image)]


@pytest.mark.parametrize("bare", [True, False])
def test_a_still_board_has_a_frame_for_each_generation(record, bare):
    run = record("life", pattern="block", steps=11)
    assert len(delays(render(run, "out.gif", bare=bare))) == 12


@pytest.mark.parametrize(("fps", "total"), [(10, 3000), (30, 1000), (50, 600), (0.5, 60000)])
def test_the_total_duration_is_exact(record, fps, total):
    each = delays(render(record(steps=29), "out.gif", fps=fps, bare=True, scale=1))
    assert sum(each) == total
    assert min(each) >= 20 and max(each) - min(each) <= 10


@pytest.mark.parametrize(("loop", "expected"), [(True, 0), (False, None)])
def test_a_gif_loops_forever_or_plays_once(record, loop, expected):
    with Image.open(render(record(), "out.gif", loop=loop, scale=1)) as image:
        assert image.info.get("loop") == expected


@pytest.mark.parametrize(
    ("family", "options"),
    [("mutual-aid", {}), ("switchboard", {"stages": True}), ("switchboard", {"cell": (0, 5)})],
)
def test_each_frame_is_the_still_of_its_generation(record, decode, family, options):
    """Nothing is left over from an earlier frame, and the layout never moves."""
    run = record(family, steps=3)
    replay.step(run, 2, paint={(1, 1): 1, (2, 2): 0}, topology="bounded")
    frames = decode(render(run, "out.gif", scale=4, **options))
    assert len(frames) == 6
    for generation, frame in enumerate(frames):
        (still,) = decode(render(run, "out.png", at=generation, scale=4, **options))
        assert np.array_equal(frame, still), generation


@pytest.mark.parametrize(("every", "stride"), [(1, 7), (1, 300), (50, 7), (50, 300)])
def test_a_range_and_stride_pick_their_generations(record, decode, every, stride):
    world = {"pattern": "glider", "size": 13, "steps": 700}
    whole, run = record("life", "whole.h5", **world), record("life", every=every, **world)
    rendered = render(run, "out.gif", first=5, last=650, stride=stride, bare=True, scale=1)
    assert rendered.generations == range(5, 651, stride)
    with replay.open(whole) as truth:
        boards = [truth.at(generation).occupancy for generation in rendered.generations]
    assert np.array_equal(np.isin(decode(rendered), [0x00FF00, 0xFFFDD0]), boards)


def test_a_folder_holds_a_png_for_each_generation(record, decode):
    run = record()
    render(run, "frames", first=2, stride=2, scale=2)
    files = sorted(Path("frames").iterdir())
    assert [file.name for file in files] == ["000002.png", "000004.png", "000006.png"]
    animation = decode(render(run, "out.gif", first=2, stride=2, scale=2))
    assert np.array_equal([decode(file)[0] for file in files], animation)


def test_an_mp4_has_every_frame_at_its_speed(record, decode):
    pytest.importorskip("imageio_ffmpeg")
    run, options = record(size=25), {"bare": True, "scale": 15}  # An odd side, which needs padding.
    with imageio.v2.get_reader(render(run, "out.mp4", fps=60, **options).path) as video:
        assert video.get_meta_data()["fps"] == 60
        centers = np.array([frame[7::15, 7::15] for frame in video.iter_data()], int)
    exact = np.array(decode(render(run, "out.gif", **options)))[:, 7::15, 7::15]
    assert np.abs(centers - np.stack([exact >> 16, exact >> 8 & 255, exact & 255], -1)).max() < 32
    assert sorted(path.name for path in Path().iterdir()) == ["out.gif", "out.mp4", "run.h5"]


@given(arrays(np.uint8, st.tuples(*[st.integers(1, 20)] * 3), elements=st.integers(1, 4)))
def test_any_pictures_survive_the_gif_writer(decode, frames):
    """Each picture's table ends at the highest index so far, as a canvas's does."""
    highest = np.maximum.accumulate(frames.max(axis=(1, 2)))
    tables = [b"".join(bytes([0, 0, 10 * index]) for index in range(n + 1)) for n in highest]
    write_gif(Path("out.gif"), map(Picture, frames, tables), 10, True)
    assert np.array_equal(decode("out.gif"), frames * 10)


def test_progress_reaches_the_end_and_an_open_replay_stays_open(record):
    reports = []
    with replay.open(record(steps=2)) as run:
        render(run, "out.gif", scale=1, progress=lambda *report: reports.append(report))
        assert run.at(1).generation == 1
    assert reports == [(1, 3), (2, 3), (3, 3)]


def test_only_what_changed_is_stored(record):
    """The encoder's time goes with the area that it is given."""
    rendered = render(record(size=80), "out.gif", first=1)
    with Image.open(rendered) as image:
        boxes = [frame.dispose_extent for frame in ImageSequence.Iterator(image)]
    areas = [(right - left) * (bottom - top) for left, top, right, bottom in boxes]
    assert areas[0] == rendered.size[0] * rendered.size[1]
    assert max(areas[1:]) < 0.85 * areas[0]


# getrusage would report the test runner's own peak, which a child inherits.
PEAK_MEMORY = """
import re, sys
from lifereplay.render import render
render(sys.argv[1], "out.gif", scale=1)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_memory_does_not_grow_with_the_run(record):
    def peak(frames):
        run = record("life", f"{frames}.h5", steps=frames - 1, size=80)
        command = [sys.executable, "-c", PEAK_MEMORY, run]
        return int(subprocess.run(command, capture_output=True, check=True).stdout)

    assert peak(5000) < 1.2 * peak(500)
