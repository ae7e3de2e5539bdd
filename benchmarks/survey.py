"""`survey` against a NumPy loop that classifies the same runs: `python -m benchmarks.survey`."""

import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from lifereplay import replay

from .numpy_rules import Automaton

FAMILIES = ("mutual-aid", "switchboard")
COMPARED = ("seed", "regime", "settled_at", "period", "abrupt_changes", "population")


def classify(family, size, seed, steps):
    """The peer. Like `survey` it stops at the first recurrence; it does not count events."""
    automaton = Automaton(family, size, seed)
    seen = {np.packbits(automaton.board).tobytes(): 0}
    populations, changed = [np.count_nonzero(automaton.board)], []
    settled_at = period = None
    for step in range(1, steps + 1):
        before = automaton.board
        automaton.step()
        populations.append(np.count_nonzero(automaton.board))
        changed.append(np.count_nonzero(automaton.board != before))
        first_seen = seen.setdefault(np.packbits(automaton.board).tobytes(), step)
        if first_seen != step:
            settled_at, period = first_seen, step - first_seen
            break
    population = populations[settled_at + (steps - settled_at) % period if period else -1]
    if not population:
        settled_at, period = populations.index(0), 1
    regime = _regime(population, period, changed, size * size)
    return seed, regime, settled_at, period, _abrupt_changes(populations, size * size), population


def _regime(population, period, changed, cells):
    if period:
        return "settled" if population else "extinct"
    if not (blocks := len(changed) // 200):
        return "too short"
    totals = np.reshape(changed[-100 * blocks :], (blocks, 100)).sum(axis=1)
    return "sustained" if totals.min() >= 2 * cells else "quiet"


def _abrupt_changes(populations, cells):
    before, after = np.array(populations[10:-1]), np.array(populations[11:])
    change = abs(after - before)
    return np.count_nonzero((100 * change >= cells) & (4 * change >= np.maximum(before, after)))


def measure(size=80, seeds=range(1, 201), steps=2000, repeats=5) -> dict[str, float]:
    """Seconds by `FAMILY WHAT`, each of ours the best of `repeats`.

    WHAT is `peer`; `api` and `command`, on all cores; or the API on `1 worker` and `2 workers`.
    Only `command` includes starting Python and loading the kernel from a warm cache.
    """
    return {
        f"{family} {what}": seconds
        for family in FAMILIES
        for what, seconds in _measure_family(family, size, seeds, steps, repeats).items()
    }


def _measure_family(family, size, seeds, steps, repeats):
    began = time.perf_counter()
    rows = [classify(family, size, seed, steps) for seed in seeds]
    seconds = {"peer": time.perf_counter() - began}
    expected = [["" if value is None else str(value) for value in row] for row in rows]

    def call(workers):
        options = {"size": size, "seeds": seeds, "steps": steps, "workers": workers}
        return lambda table: replay.survey(family, table, **options)

    def command(table):
        options = ["--size", size, "--seeds", ",".join(map(str, seeds)), "--steps", steps]
        words = [sys.executable, "-m", "lifereplay.cli", "survey", family, "-o", table, *options]
        subprocess.run(list(map(str, words)), check=True, capture_output=True)

    jobs = {"api": call(None), "command": command, "1 worker": call(1), "2 workers": call(2)}
    _checked_seconds(jobs["api"], expected)  # Compiles or loads the kernel.
    rounds = [[_checked_seconds(job, expected) for job in jobs.values()] for _ in range(repeats)]
    return seconds | dict(zip(jobs, np.min(rounds, axis=0).tolist(), strict=True))


def _checked_seconds(job, expected):
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "table.csv"
        began = time.perf_counter()
        job(table)
        seconds = time.perf_counter() - began
        with table.open(newline="") as file:
            found = [[row[name] for name in COMPARED] for row in csv.DictReader(file)]
    for ours, theirs in zip(found, expected, strict=True):
        if ours != theirs:
            raise AssertionError(f"survey found {ours} but the peer found {theirs}")
    return seconds


def main():
    seconds = measure()
    for family in FAMILIES:
        peer, one, two = (seconds[f"{family} {w}"] for w in ("peer", "1 worker", "2 workers"))
        print(f"{family}: the peer takes {peer:.2f} s")
        for what in ("api", "command", "1 worker", "2 workers"):
            ours = seconds[f"{family} {what}"]
            print(f"  {what:10} {ours:6.3f} s  {peer / ours:5.1f}x")
        print(f"  two workers are {one / two:.2f}x as fast as one")


if __name__ == "__main__":
    main()
