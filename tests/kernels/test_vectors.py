import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from lifereplay.kernels import World


def vectors(name):
    lines = (Path(__file__).parents[1] / "vectors" / name).read_text().splitlines()
    return [json.loads(line) for line in lines]


def digits(rows):
    return [[int(digit) for digit in row] for row in rows]


@pytest.mark.parametrize("vector", vectors("steps.jsonl"), ids=lambda vector: vector["name"])
def test_single_step(vector):
    given = {key: vector[key] for key in ("topology", "rules", "generation", "matching")}
    world = World.create(vector["family"], cells=digits(vector["board"]), **given).step(1)
    assert world.board.tolist() == digits(vector["occupancy"])
    assert {name: array.tolist() for name, array in world.evidence.items()} == {
        name: digits(rows) for name, rows in vector["evidence"].items()
    }


@pytest.mark.parametrize("vector", vectors("runs.jsonl"), ids=lambda vector: vector["family"])
def test_seeded_run(vector):
    given = {key: vector[key] for key in ("size", "topology", "seed", "density", "rules")}
    opening = World.create(vector["family"], **given)
    last = opening.step(vector["steps"])
    assert opening.population == vector["opening_population"]
    assert (opening.matching and opening.matching.partners[:4].tolist()) == vector["first_partners"]
    assert last.population == vector["population"]
    assert last.board.dtype == np.uint8
    assert hashlib.sha256(last.board).hexdigest() == vector["sha256_of_last_board_as_uint8"]
