"""An annotated GIF, from the replay on disk, against imageio encoding the same frames from RGB."""

from functools import partial

import imageio.v3 as iio
import numpy as np

from lifereplay import render, replay

from .timing import FAMILIES, Row, ours, seconds

STEPS = {80: 200, 160: 200, 1002: 60, 1024: 60, 4096: 20}


def rows(folder, seed):
    run, gif, peer_gif = (folder / name for name in ("run.h5", "ours.gif", "peer.gif"))
    for family in FAMILIES:
        for size, steps in STEPS.items():
            replay.record(family, run, size=size, steps=steps, seed=seed, force=True)
            render.render(run, gif)
            frames = list(iio.imread(gif, index=None, mode="RGB"))
            api, command, peer = seconds(
                partial(render.render, run, gif),
                ours("render", run, "-o", gif),
                partial(iio.imwrite, peer_gif, frames, duration=100, loop=0),
            )
            # imageio's quantizer moves some colors a little, so the frames agree only closely.
            theirs = iio.imread(peer_gif, index=steps, mode="RGB")
            assert len(frames) == steps + 1
            assert np.abs(theirs.astype(int) - frames[-1]).mean() < 1
            # The largest board's picture is no larger, but has 16 times the cells to read.
            goal = 2 if size == max(STEPS) else 20
            yield Row(f"render() {family} {size}² × {steps}", api, "imageio", peer, goal)
            yield Row(f"`render` {family} {size}² × {steps}", command, "imageio", peer, 2)
