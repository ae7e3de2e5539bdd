"""`survey` against a NumPy loop that classifies the same runs."""

import csv
import sys
from functools import partial

import numpy as np

from lifereplay import replay

from .numpy_rules import Automaton
from .timing import Row, ours, process, seconds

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
    # Mutual Aid settles so early that the job above is too short to show what threads gain.
    longer = partial(replay.survey, "mutual-aid", size=size, seeds=range(seed, seed + 10 * runs))
    one, two = seconds(partial(longer, workers=1), partial(longer, workers=2))
    yield Row(f"survey() mutual-aid, {10 * runs} seeds, two workers", two, "one worker", one, 1.7)
    yield _first_command_row(folder / "table.csv", range(seed, seed + runs), size)
    for family in ("life", "mutual-aid"):
        yield _census_row(folder, family, range(seed, seed + 5 * runs), size)


def _command(family, table, seeds, size, *options):
    """A job that makes the table anew. Nothing else lasts from one command to the next."""
    seed_range = f"{seeds[0]}-{seeds[-1]}"
    job = ours("survey", family, "-o", table, "--size", size, "--seeds", seed_range, *options)
    return lambda: (table.unlink(missing_ok=True), job())


def _first_command_row(table, seeds, size):
    importing = process(sys.executable, "-c", "import numpy, h5py, typer")
    whole, imports = seconds(_command("mutual-aid", table, seeds, size), importing)
    name = f"`survey` mutual-aid, {len(seeds)} seeds of {size}², first ever"
    return Row(name, whole, "importing numpy, h5py, typer", imports, 1 / 4)


def _census_row(folder, family, seeds, size):
    survey, objects = partial(_command, family, folder / "table.csv", seeds, size), folder / "o.csv"
    plain, counted = seconds(survey(), survey("--census", objects))
    assert ",block," in objects.read_text()
    name = f"`survey --census` {family}, {len(seeds)} soups of {size}²"
    return Row(name, counted, "`survey`", plain, 1 / 2)


def _family_rows(table, family, seeds, size, steps):
    expected = []

    def peer():
        classified = (classify(family, size, seed, steps) for seed in seeds)
        expected[:] = [["" if value is None else str(value) for value in row] for row in classified]

    def afresh(job):
        return lambda: (table.unlink(missing_ok=True), job())

    call = partial(replay.survey, family, table, size=size, seeds=seeds, steps=steps)
    jobs = [afresh(partial(call, workers=workers)) for workers in (1, 2)]
    jobs.append(_command(family, table, seeds, size, "--steps", steps))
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
