"""How things are timed and reported."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
LIFEREPLAY = str(Path(sys.executable).with_name("lifereplay"))
FAMILIES = ("life", "mutual-aid", "switchboard")
_ENOUGH_SECONDS, _MOST_RUNS = 2.5, 7


class Row(NamedTuple):
    job: str
    ours: float
    peer_name: str
    peer: float
    target: float | None = None
    """The least ratio of the peer's figure to ours that meets the goal."""
    unit: str = "s"

    def __str__(self):
        ratio = self.peer / self.ours
        goal = (
            f"{self.target:.3g}x{'' if ratio >= self.target else ' MISSED'}" if self.target else ""
        )
        ours, peer = (f"{_figure(value)} {self.unit}" for value in (self.ours, self.peer))
        return f"| {self.job} | {ours} | {self.peer_name} | {peer} | {ratio:.3g}x | {goal} |"


def _figure(value):
    return f"{value:.3g}" if value < 999.5 else f"{value:,.0f}"


def seconds(*jobs):
    """Each job's median time. They take turns, so a change in the machine's pace hits all."""
    times = [[] for _ in jobs]
    for _ in range(_MOST_RUNS):
        for job, taken in zip(jobs, times, strict=True):
            if sum(taken) < _ENOUGH_SECONDS:
                taken.append(once(job))
    return [statistics.median(taken) for taken in times]


def once(job):
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def process(*command, status=0, **environment):
    """A job that runs a whole process and returns what it printed."""

    def job():
        arguments, variables = list(map(str, command)), os.environ | {"PYTHONPATH": str(ROOT)}
        child = subprocess.run(arguments, capture_output=True, env=variables | environment)
        assert child.returncode == status, (arguments, child.returncode, child.stderr)
        return child.stdout

    return job


def ours(*arguments, **options):
    return process(LIFEREPLAY, *arguments, **options)


def peer(*arguments):
    return process(sys.executable, "-m", "benchmarks.peer", *arguments)


def peak_megabytes(*arguments):
    """Of one of our commands. A child inherits its parent's peak, so a small one starts it."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=-3, check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    return float(process(sys.executable, "-c", script, LIFEREPLAY, *arguments)())
