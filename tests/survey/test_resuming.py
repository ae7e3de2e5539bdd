"""Whatever happens to a table, a survey finishes it or refuses it, and loses no row."""

import csv
import io
import resource
import signal
import subprocess
import sys
import traceback

import pytest
from support import run_process

from lifereplay import replay
from lifereplay.replay import InputError, OutputError

OPTIONS = {"seeds": "1-6", "size": 10, "steps": 40, "sweep": {"support_min": "4,8"}}


@pytest.fixture
def table(tmp_path):
    return tmp_path / "table.csv"


@pytest.fixture
def finished(table):
    survey(table)
    return table.read_bytes()


def survey(table, **changes):
    return replay.survey("mutual-aid", table, **{**OPTIONS, **changes})


def resaved(data, edit=lambda cell: cell, encoding="utf-8", **dialect):
    rows = csv.reader(data.decode().splitlines())
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([edit(cell) for cell in row] for row in rows)
    return text.getvalue().encode(encoding)


def test_a_table_cut_at_any_byte_keeps_its_whole_rows(table, finished):
    line_ends = [at for at, byte in enumerate(finished) if byte == ord("\n")]
    near_ends = [end + offset for end in line_ends[:2] for offset in (-9, -1, 0, 1, 2)]
    for cut in {*range(0, len(finished), 211), *near_ends}:
        table.write_bytes(finished[:cut])
        assert survey(table).resumed == sum(end <= cut for end in line_ends[1:])
        assert table.read_bytes() == finished


@pytest.mark.parametrize("tail", [b"", b"\nmutual-aid,10x1", b"\n\0\0\0"])
def test_rows_appended_after_a_torn_one_survive_a_second_failure(table, finished, tail):
    def fail(done, total):
        raise RuntimeError

    table.write_bytes(b"\n".join(finished.splitlines()[:3]) + tail)
    with pytest.raises(RuntimeError):
        survey(table, progress=fail)
    assert survey(table).resumed == 3
    assert table.read_bytes() == finished


def test_more_seeds_and_values_extend_a_table(table, finished):
    table.unlink()
    survey(table, seeds="2,5", sweep={"support_min": [8]})
    assert survey(table).resumed == 2
    assert table.read_bytes() == finished


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"steps": 41}, "steps 40"),
        ({"size": 12}, "size 10x10"),
        ({"density": 0.5}, "density 0.3"),
        ({"rules": {"drain_birth": False}}, "drain_birth true"),
        ({"sweep": {"support_min": "4,7"}}, "support_min 8"),
        ({"seeds": "1-5"}, "seed 6"),
        ({"pattern": "glider", "density": 0.3}, "another opening"),
    ],
)
def test_a_table_with_other_settings_is_refused(table, finished, changes, cause):
    with pytest.raises(InputError, match=f"made with other settings: line .* has {cause};"):
        survey(table, **changes)
    assert table.read_bytes() == finished


def test_another_familys_table_is_refused(table, finished):
    with pytest.raises(InputError, match="other settings"):
        replay.survey("life", table)
    assert table.read_bytes() == finished


def test_a_table_that_a_spreadsheet_sorted_and_saved_is_resumed(table, finished):
    header, *rows = finished.splitlines(keepends=True)
    shuffled = b"".join([header, *rows[:3:-1], b",,,\n"])
    shout = {"true": "TRUE"}
    saved = resaved(shuffled, lambda c: shout.get(c, c), "utf-8-sig", quoting=csv.QUOTE_ALL)
    table.write_bytes(saved)
    assert survey(table).resumed == 8
    assert table.read_bytes() == finished


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: resaved(data, delimiter=";"), "comma-separated"),
        (lambda data: resaved(data, encoding="utf-16"), "UTF-8"),
        (lambda data: data.replace(b"\n", b",mine\n"), "added or moved"),
        (lambda data: data.replace(b",40,2,", b",40,3,"), "line 3 .* was changed"),
        (lambda data: data + b"my own note", "line 14 .* was changed"),
        (lambda data: data + b"mutual-aid," + b"9" * 200_000, "line 14 .* was changed"),
    ],
)
def test_an_edited_table_is_refused_and_kept(table, finished, change, cause):
    table.write_bytes(change(finished))
    with pytest.raises(InputError, match=cause):
        survey(table)
    assert table.read_bytes() == change(finished)


def test_a_second_survey_on_the_path_is_refused(table, finished):
    refusals = []

    def intrude(done, total):
        with pytest.raises(OutputError, match="another process is writing") as refusal:
            survey(table)
        refusals.append(refusal)

    table.unlink()
    survey(table, progress=intrude)
    assert refusals
    assert table.read_bytes() == finished


SIGNALED = """
import os, sys
from lifereplay import cli
from contextlib import nullcontext

def progress(done, total):
    if done == 3:
        number = int(sys.argv[1])  # A terminal signals the whole group; kill -9 only the parent.
        (os.kill if number == 9 else os.killpg)(os.getpid(), number)

sys.modules["lifereplay.cli.survey"].progress_bar = lambda label: nullcontext(progress)
sys.exit(cli.run(sys.argv[2:]))
"""


def command(table):
    options = "--seeds 1-6 --size 10 --steps 40 --sweep support_min=4,8"
    return ["survey", "mutual-aid", "-o", str(table), *options.split()]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_keeps_the_finished_rows(table, finished, number):
    table.unlink()
    words = [sys.executable, "-c", SIGNALED, str(int(number)), *command(table)]
    stopped = subprocess.run(
        words,
        start_new_session=True,
        capture_output=True,
        text=True,
        timeout=120,
    )
    if number == signal.SIGKILL:
        assert stopped.returncode == -number
    else:
        assert stopped.returncode == 128 + number
        (message,) = stopped.stderr.splitlines()
        assert "of 12 runs are in the table; repeat the command" in message
    assert survey(table).resumed >= 3
    assert table.read_bytes() == finished
    assert list(table.parent.iterdir()) == [table]


def test_a_long_run_is_abandoned_when_its_survey_fails():
    def fail(done, total):
        raise RuntimeError

    # Finishing the second run would take hours.
    options = {"seeds": 1, "steps": 10**7, "sweep": {"size": "4,4096"}, "workers": 2}
    with pytest.raises(RuntimeError):
        replay.survey("mutual-aid-sustained", progress=fail, **options)
    stacks = [traceback.extract_stack(top) for top in sys._current_frames().values()]
    assert not any(frame.name == "run_seeds" for stack in stacks for frame in stack)


def test_a_full_disk_keeps_the_finished_rows(table, finished):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(finished) // 2,) * 2)

    table.unlink()
    stopped = run_process(*command(table), preexec_fn=limit_file_size)
    assert stopped.returncode == 2
    assert f"cannot write {table}" in stopped.stderr
    assert survey(table).resumed >= 4
    assert table.read_bytes() == finished
