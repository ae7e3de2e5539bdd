"""Small replays of every kind that a page must show."""

from functools import partial
from pathlib import Path

import numpy as np

from lifereplay import replay
from lifereplay.kernels import World

TRUCE = Path(__file__).parents[2] / "examples" / "truce.py"
LIVELY = {"mutual-aid": {"support_min": 3, "drain_max": 1}, "switchboard": {"trigger_counts": 4}}


def soup(family="mutual-aid"):
    size = 18 if family == "switchboard" else "21x13"
    return World.create(family, size=size, seed=42, rules=LIVELY.get(family))


def plain(path, family="mutual-aid", steps=30):
    with replay.recording(soup(family), path) as recorder:
        recorder.step(steps)
    return path


def edited(path, family="switchboard", every=7):
    """With a stride, a painted cell, two edits in one generation, and an edit at the end."""
    change = {"mode": "periodic", "interval": 3} if family == "switchboard" else {"drain_max": 2}
    with replay.recording(soup(family), path, every=every) as recorder:
        recorder.step(10)
        recorder.edit(recorder.world.paint({(3, 4): 1, (4, 4): 1}))
        recorder.step(6)
        recorder.edit(recorder.world.with_rules(change))
        recorder.edit(recorder.world.with_topology("bounded"))
        recorder.step(15)
        recorder.edit(recorder.world.paint({(0, 0): 1}))
    return path


def wrong(path, evidence=()):
    """An imported `plain` run, in which cell 6,5 was inverted at generations 9 and 20."""
    worlds = [soup()]
    boards = [worlds[0].board]
    for generation in range(1, 31):
        start = World.create("mutual-aid", cells=boards[-1], rules=LIVELY["mutual-aid"])
        worlds.append(start.step())
        boards.append(worlds[-1].board.copy())
        boards[-1][5, 6] ^= generation in (9, 20)
    arrays = {name: [np.array(each.evidence[name]) for each in worlds[1:]] for name in evidence}
    if "outcome" in arrays:
        arrays["outcome"][13][2, 2] = 15  # No outcome of the family's.
    options = {"family": "mutual-aid", "rules": LIVELY["mutual-aid"], "evidence": arrays}
    replay.import_run(boards, path, **options)
    return path


def recorded(source, path, **options):
    return replay.record(source, path, **options).path


SCENARIOS = {
    each.name: partial(recorded, each.name, steps=70) for each in replay.bundled_scenarios()
}
SPECIAL = {
    "edits and a stride": edited,
    "edits": partial(edited, family="mutual-aid", every=1),
    "wrong boards": wrong,
    "wrong evidence": partial(wrong, evidence=soup().family.evidence),
    "some evidence": partial(wrong, evidence=["count"]),
    "a user's family": partial(recorded, TRUCE, size="21x13", steps=25, rules={"mourners": 2}),
    "an isotropic rule": partial(
        recorded, "life", size="33x5", steps=20, topology="bounded", rules={"rule": "B2-a3/S12c"}
    ),
}
