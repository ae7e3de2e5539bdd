"""The command, and programs that misbehave."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import COMMAND, require_tool, run_process

from lifereplay import replay

PORT = Path(__file__).parents[2] / "examples" / "port.js"
EACH_LINE = "import sys, json\nfor line in sys.stdin:\n    request = json.loads(line)\n    "
UNCHANGED = EACH_LINE + "print(json.dumps({'board': request['board']}), flush=True)"


def replying(expression):
    return f"{EACH_LINE}print({expression}, flush=True)"


def python(script):
    return [sys.executable, "-I", "-c", script]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("raise SystemExit('out of ink')", "exited with status 1"),
        ("import os; os.kill(os.getpid(), 9)", "killed by signal 9"),
        ("while True: print('x' * 9999, end='')", "flooded"),
        ("while True: print('\\n' * 9999)", "flooded"),
        (replying("'starting up'"), "not JSON: 'starting up'"),
        (replying("'[' * 99999"), "not JSON"),
        (replying("[1]"), "wrong form"),
        (replying("{}"), "no board"),
        (replying("json.dumps({'board': '01'})"), "has 2 characters"),
        (replying("json.dumps({'board': '2' * 36})"), "holds '2'"),
        (replying("json.dumps({'board': '0' * 36, 'evidence': {'cont': ''}})"), "named 'cont'"),
        (replying("json.dumps({'skip': 'no'}) + '\\ndone'"), "'done'"),
    ],
)
def test_a_broken_program_is_trouble(script, words, lifereplay):
    result = lifereplay("conform life --timeout 60 --", *python(script))
    assert (result.status, words in result.out) == (2, True), result.out
    assert ("out of ink" in result.out) == ("ink" in script)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("sleep 100", "no reply within"),
        ("while :; do echo chatter >&2; done", "chatter"),
        ("cat > /dev/null; echo '{}'", "flush"),
        ("printf '{}'; sleep 100", "newline"),
    ],
)
def test_a_silent_program_is_told_why(script, words):
    result = replay.conform("life", ["sh", "-c", script], timeout=0.5)
    assert (result.status, words in str(result)) == ("error", True), str(result)


def test_a_command_is_not_given_to_a_shell(lifereplay):
    result = lifereplay("conform life --json -- 'touch made'")
    assert result.status == 2
    assert "cannot start" in json.loads(result.out)["error"]["message"]
    assert not Path("made").exists()


def test_a_script_without_its_interpreter_is_told_so(lifereplay):
    Path("port.py").write_text(UNCHANGED)
    result = lifereplay("conform life -- ./port.py")
    assert (result.status, "name its interpreter" in result.out) == (2, True)


@pytest.mark.parametrize("ending", ["timeout", signal.SIGTERM, signal.SIGINT])
def test_no_process_is_left_behind(ending, tmp_path):
    pids = tmp_path / "pids"
    script = "sleep 100 & echo $$ $! > new; mv new pids; wait"
    timeout = "1" if ending == "timeout" else "100"
    command = [*COMMAND, "conform", "life", "--timeout", timeout, "--", "sh", "-c", script]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as ours:
        wait_for(pids.exists)
        if ending != "timeout":
            ours.send_signal(ending)
    assert ours.returncode == (2 if ending == "timeout" else 128 + ending)
    wait_for(lambda: not any(map(is_running, pids.read_text().split())))


def test_a_run_that_checked_nothing_fails(lifereplay):
    result = lifereplay("conform life --", *python(replying("json.dumps({'skip': 'not yet'})")))
    assert result.status == 1
    assert "nothing was checked" in result.out and "cases: not yet" in result.out


def test_a_failure_is_reported_and_saved(lifereplay):
    line = "conform switchboard --save out --junit report.xml --json --"
    result = lifereplay(line, *python(UNCHANGED))
    report = json.loads(result.out)
    (failure,) = report["failures"]
    assert (result.status, report["ok"], failure["array"]) == (1, False, "occupancy")
    assert failure["request"]["board"].count("1") == 1
    assert "Smallest case: 4x4" in ElementTree.parse("report.xml").find(".//failure").text
    assert replay.verify("out/ours.h5").ok and not replay.verify("out/theirs.h5").ok
    assert list(replay.diff("out/ours.h5", "out/theirs.h5").first.cell) == failure["cell"]
    assert "--force" in lifereplay(line, *python(UNCHANGED)).err


def test_exhaustive_says_what_it_proves_or_that_it_cannot(lifereplay):
    port = require_tool("node"), PORT
    proved = lifereplay("conform life --exhaustive --set rule=B36/S23 --timeout 60 --", *port)
    assert proved.status == 0
    assert "all 512 neighborhoods of 3x3 cells, under rule=B36/S23" in proved.out
    assert "assumes" in proved.out
    refused = lifereplay("conform switchboard --exhaustive --", *port)
    assert (refused.status, "no exhaustive proof" in refused.err) == (2, True)


def test_vectors_are_the_same_cases_on_every_run(lifereplay):
    assert lifereplay("conform life --set rule=B2/S --vectors cases.jsonl").status == 0
    vectors = list(map(json.loads, Path("cases.jsonl").read_text().splitlines()))
    remaining = iter(vectors)

    def look_up(request):
        vector = next(remaining)
        expected = vector.pop("expected")
        assert vector == request
        return expected

    result = replay.conform("life", look_up, rules={"rule": "B2/S"})
    assert (result.ok, result.coverage.cases) == (True, len(vectors))


def test_the_family_may_be_a_python_file(tmp_path):
    rule = PORT.with_name("truce.py")
    result = run_process("conform", rule, "--save", tmp_path, "--", *python(UNCHANGED))
    assert (result.returncode, "Smallest case" in result.stdout) == (1, True), result.stderr
    assert replay.diff(tmp_path / "ours.h5", tmp_path / "theirs.h5").first.generation == 1
