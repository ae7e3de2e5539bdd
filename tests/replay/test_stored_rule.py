"""A stored rule is someone else's input to the compiler."""

import copy
import dataclasses
import json
import random
import shutil

import h5py
import pytest
from plain_format import config_text, edit_config, reseal

from lifereplay import kernels, replay


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Switchboard under another name: it has counterparts, a clock and every kind of node."""
    family = dataclasses.replace(kernels.FAMILIES["switchboard"], name="pairs")
    world = replay.World.create(family, size=6, rules={"mode": "periodic", "interval": 2})
    return replay.record(world, tmp_path_factory.mktemp("rule") / "run.h5", steps=2).path


@pytest.fixture
def altered(original, lifereplay):
    def alter(change, seal=True):
        shutil.copy(original, "run.h5")
        with h5py.File("run.h5", "r+") as file:
            edit_config(file, lambda config: change(config["carries"]))
        if seal:
            reseal("run.h5")

    return alter


def chain(*ops):
    """Appends gates that each read the one before, and makes the last the next board."""

    def change(rule):
        gates = rule["circuit"]["gates"]
        board = gates.index(["board", 0, 0])
        for op in ops:
            gates.append([op, len(gates) - 1, board])
        rule["circuit"]["outputs"]["occupancy"] = [len(gates) - 1]

    return change


def gate(*new):
    return lambda rule: rule["circuit"]["gates"].append(new)


def test_only_a_family_that_is_not_built_in_gets_format_1_1(original, tmp_path):
    plain = replay.record("switchboard", tmp_path / "plain.h5", size=6, steps=1).path
    for path, version in [(original, [1, 1]), (plain, [1, 0])]:
        with h5py.File(path) as file:
            assert list(file.attrs["version"]) == version
            assert ("carries" in json.loads(config_text(file, 0))) == (path == original)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (gate("not", 9999, 0), "reads a later one"),
        (gate("not", -1, 0), "reads a later one"),
        (gate("clock", 0, 0), "interval"),
        (gate("clock", 2**64, 0), "invalid"),
        (gate("clock", 10**15 - 1, 0), "do not repeat"),
        (gate("constant", 2, 0), "not 0 or 1"),
        (gate("bordered", 0, 0), "Invalid enum"),
        (chain(*["xor"] * 200), "gates deep"),
        (chain(*["xor"] * 3000), "2,048 gates"),
        (chain(*["west"] * 17), "16 cells away"),
        (chain(*["counterpart"] * 33), "32 planes"),
        (lambda rule: rule["family"].update(matched=False), "not matched"),
        (lambda rule: rule["family"].update(name="other"), "declares the family other"),
        (lambda rule: rule["family"].update(title="\x1b[2J"), "title"),
        (lambda rule: rule["family"]["rules"].update(as_dict=1), "no rule may be named"),
        (lambda rule: rule["circuit"]["outputs"].update(previous=[0, 0]), "fit its bits"),
        (lambda rule: rule["explanation"]["facts"].append(10**6), "no node"),
        (
            lambda rule: rule["explanation"]["nodes"].insert(
                0, {"type": "inside", "at": ["cell", 0, 0], "then": [0, 0]}
            ),
            "later one",
        ),
    ],
)
def test_a_hostile_rule_is_refused(altered, lifereplay, change, message):
    altered(change)
    result = lifereplay("verify run.h5")
    assert result.status == 1 and message in result.out


def test_the_largest_circuits_run(altered):
    altered(chain(*["west", "above", "xor"] * 8, *["counterpart"] * 8, *["xor", "not"] * 20))
    with replay.open("run.h5") as run:
        assert run[0].world.step(3).explain((0, 0)).headline
        replay.census(run[0].world)


def test_the_digests_cover_the_rule(altered, lifereplay):
    altered(lambda rule: None)
    with h5py.File("run.h5", "r+") as file:
        edit_config(file, lambda config: config["carries"]["family"].update(title="Other"))
    assert "digest does not match" in lifereplay("verify run.h5").out


def test_a_built_in_name_means_the_built_in_rule(altered, lifereplay):
    altered(chain("not"))
    assert lifereplay("verify run.h5").status == 1
    with h5py.File("run.h5", "r+") as file:
        file.attrs["family"] = file.attrs["family"].__class__(b"switchboard")
    reseal("run.h5")
    result = replay.verify("run.h5")
    assert result.ok and result.stored_rule is None


def mutated(value, rng):
    """Changes one thing somewhere inside a list or a dict."""
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    old = value[key]
    if isinstance(old, dict | list) and old and rng.random() < 0.93:
        return mutated(old, rng)
    words = ["west", "below", "counterpart", "clock", "not", "xor", "board", "cell", "count", "{"]
    odd = [None, -1, 0, 1, 16, 2**63, 0.5, "", [], {}, True, copy.deepcopy([old, old])]
    if rng.random() < 0.3 or not isinstance(old, int | str):
        value[key] = rng.choice(odd)
    else:
        value[key] = rng.choice(words) if isinstance(old, str) else rng.randrange(abs(old) + 2)


def test_a_mutated_rule_works_or_is_refused(altered):
    rng, worked = random.Random(1), 0
    for _ in range(50):
        altered(lambda rule: mutated(rule, rng))
        try:
            replay.verify("run.h5")
            str(replay.explain("run.h5", (0, 0), depth=1))
            worked += 1
        except replay.DamagedReplay:
            pass
    assert 10 < worked < 40
