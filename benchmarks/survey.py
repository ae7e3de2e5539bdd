"""`survey` against a NumPy loop that classifies the same runs."""

import csv
from functools import partial

import numpy as np

from lifereplay import replay

from .numpy_rules import Automaton
from .timing import Row, ours, seconds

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


def rows(folder, seed, size=80, runs=200, steps=2000):
    for family in FAMILIES:
        yield from _family_rows(folder / "table.csv", family, range(seed, seed + runs), size, steps)
    # Mutual Aid settles so early that starting the workers is much of the job above.
    longer = partial(replay.survey, "mutual-aid", size=size, seeds=range(seed, seed + 10 * runs))
    one, two = seconds(partial(longer, workers=1), partial(longer, workers=2))
    yield Row(f"survey() mutual-aid, {10 * runs} seeds, two workers", two, "one worker", one, 1.7)


def _family_rows(table, family, seeds, size, steps):
    expected = []

    def peer():
        classified = (classify(family, size, seed, steps) for seed in seeds)
        expected[:] = [["" if value is None else str(value) for value in row] for row in classified]

    def afresh(job):
        return lambda: (table.unlink(missing_ok=True), job())

    call = partial(replay.survey, family, table, size=size, seeds=seeds, steps=steps)
    options = "--size", size, "--seeds", f"{seeds[0]}-{seeds[-1]}", "--steps", steps
    command = ours("survey", family, "-o", table, *options)
    jobs = [afresh(job) for job in (partial(call, workers=1), partial(call, workers=2), command)]
    (peer_time,) = seconds(peer)
    for job in jobs:
        job()
        with table.open(newline="") as file:
            assert [[row[name] for name in COMPARED] for row in csv.DictReader(file)] == expected
    one, two, whole = seconds(*jobs)
    name = f"{family}, {len(seeds)} seeds of {size}² × {steps}"
    yield Row(f"survey() {name}", two, "NumPy loop", peer_time, 20)
    yield Row(f"`survey` {name}", whole, "NumPy loop", peer_time, 2)
    yield Row(f"survey() {name}, two workers", two, "one worker", one, 1.7)
