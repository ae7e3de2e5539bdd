"""Reading a soup's pattern file through the API, against a bgolly process that only loads it."""

from functools import partial

import numpy as np

from lifereplay import replay
from lifereplay.kernels import World
from lifereplay.kernels.grid import live_box
from lifereplay.replay.exchange.exporting import pattern_of
from lifereplay.replay.patterns import format_rle

from .timing import Row, process, seconds


def rows(folder, seed):
    rle, macrocell = folder / "soup.rle", folder / "soup.mc"
    golly = partial(process, "bgolly", "-q", "-q", "-m", 0)
    for size in (160, 1002, 4096):
        for steps in (0, 300):
            world = World.create("life", size=size, seed=seed).step(steps)
            rle.write_bytes(format_rle(pattern_of(world)))
            golly("-a", "HashLife", "-o", macrocell, rle)()
            for path, algorithm in ((rle, "QuickLife"), (macrocell, "HashLife")):
                cells, board = replay.read_pattern(path).cells, world.board
                assert np.array_equal(cells[live_box(cells)], board[live_box(board)])
                ours, peer = seconds(
                    partial(replay.read_pattern, path), golly("-a", algorithm, path)
                )
                job = f"read_pattern() {path.suffix} {size}², generation {steps}"
                yield Row(job, ours, "bgolly", peer, 2)
