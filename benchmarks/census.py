"""`census` against a NumPy and SciPy script that also remembers the shapes that it has met."""

from collections import Counter
from functools import cache

import numpy as np
from scipy import ndimage

from lifereplay import replay

from .numpy_rules import neighbors
from .timing import Row, seconds

TOUCHING = np.ones((3, 3), bool)
MARGIN = 16


def life(board, torus):
    return ((neighbors(board, torus) | board) == 3).view(np.uint8)


def scipy_census(board):
    """The peer, for Life on a torus. It remembers shapes, and stops at period 30.

    Unlike `census` it does not check that an object is undisturbed, or split what it has joined.
    """
    envelope = later = board
    for _ in range(4):
        later = life(later, torus=True)
        envelope = envelope | later
    board, envelope = (np.pad(each, MARGIN, "wrap") for each in (board, envelope))
    counts = Counter()
    rest = _count_regions(board, envelope, counts)
    if rest.any():
        _count_regions(board & rest, ndimage.maximum_filter(rest, 3), counts)
    return counts


def _count_regions(board, mask, counts):
    """Returns the regions that are no object by themselves."""
    labels, _ = ndimage.label(mask, TOUCHING)
    rest, (height, width) = np.zeros_like(board), board.shape
    for label, box in enumerate(ndimage.find_objects(labels), 1):
        own = labels[box] == label
        if not (apgcode := _apgcode((board[box] & own).tobytes(), own.shape)):
            rest[box] |= own
        elif MARGIN <= box[0].start < height - MARGIN and MARGIN <= box[1].start < width - MARGIN:
            counts[apgcode] += 1
    return rest


@cache
def _apgcode(data, shape):
    board = np.pad(np.frombuffer(data, np.uint8).reshape(shape), MARGIN)
    phases, boxes = [], []
    while len(phases) <= 30 and board.any():
        boxes += ndimage.find_objects(board)
        cells = board[boxes[-1]]
        if phases and np.array_equal(cells, phases[0]):
            still = f"xs{cells.sum()}" if len(phases) == 1 else f"xp{len(phases)}"
            turns = (np.rot90(side, n) for p in phases for side in (p, p.T) for n in range(4))
            picture = min(map(_wechsler, turns), key=lambda text: (len(text), text))
            return f"{still if boxes[0] == boxes[-1] else f'xq{len(phases)}'}_{picture}"
        phases.append(cells)
        board = life(board, torus=False)
    return None


def _wechsler(cells):
    strips = np.pad(cells, ((0, -len(cells) % 5), (0, 0))).reshape(-1, 5, cells.shape[1])
    digits = "0123456789abcdefghijklmnopqrstuvwxyz"
    columns = (strips << np.arange(5)[:, None]).sum(axis=1)
    text = "z".join("".join(digits[value] for value in strip).rstrip("0") for strip in columns)
    for length in range(39, 3, -1):
        text = text.replace("0" * length, "Y" + chr(length))
    text = text.replace("000", "x").replace("00", "w")
    first, *others = text.split("Y")
    return first + "".join("y" + digits[ord(each[0]) - 4] + each[1:] for each in others)


def rows(folder, seed):
    for size, soups in ((80, 1000), (1024, 4)):
        seeds = range(seed, seed + soups)
        worlds = [replay.World.create("life", size=size, seed=s).step(6000) for s in seeds]
        yield _against_script(f"census() of {soups:,} Life soups of {size}² after 6000", worlds)


def _against_script(name, worlds):
    def ours():
        return [replay.census(world) for world in worlds]

    def peer():
        return [scipy_census(world.board) for world in worlds]

    counted, expected = Counter(), sum(peer(), Counter())
    for result in ours():
        counted.update({each.apgcode: each.count for each in result.objects})
    # The script also counts what lies beside something active.
    assert ((counted - expected) + (expected - counted)).total() <= expected.total() / 100
    our_time, peer_time = seconds(ours, peer)
    return Row(name, our_time, "NumPy and SciPy", peer_time, 2)
