"""Labels the connected regions of a board, a run of cells at a time."""

import numpy as np

from ...grid import Mask
from .shapes import Integers


def regions_at(mask: Mask, wraps: bool, places: Integers) -> Integers:
    """For each place `y * width + x` of `mask`, a number that it shares with those connected to it.

    Cells connect at sides and corners, and across the seams if the board `wraps`.
    """
    height, width = mask.shape
    stride = width + 2
    # A blank column in front keeps runs to their rows. The last row and column repeat the first.
    padded = np.zeros((height + 2, stride), bool)
    padded[:height, 1:-1] = mask
    if wraps:
        padded[height] = padded[0]
        padded[:, -1] = padded[:, 1]
    flat = padded.ravel()
    bounds = (flat[1:] != flat[:-1]).nonzero()[0]
    starts, ends = bounds[::2].copy(), bounds[1::2].copy()

    links = [_touching(starts, ends, stride), _touching(starts, ends, -stride)]
    if wraps:
        top, left = padded[0, 1:].nonzero()[0], padded[:, 1].nonzero()[0] * stride
        seams = np.concatenate([top, left, top + height * stride, left + width])
        links.append(ends.searchsorted(seams, "right").reshape(2, -1))
    roots = _roots(len(starts), np.concatenate(links, axis=1))
    regions: Integers = roots[ends.searchsorted(places + places // width * 2, "right")]
    return regions


def _touching(starts: Integers, ends: Integers, offset: int) -> Integers:
    """Pairs each run with the first that it touches in the row `offset` away.

    Of two runs that touch, one is always the first that the other touches.
    """
    first = ends.searchsorted(starts + offset)
    runs = (starts.take(first, mode="clip") <= ends + offset) & (first < len(starts))
    return np.array([runs.nonzero()[0], first[runs]])


def _roots(count: int, links: Integers) -> Integers:
    """The least node that each of `count` nodes is linked to, directly or not."""
    roots = np.arange(count)
    one, other = links
    while len(one):
        roots[np.maximum(one, other)] = np.minimum(one, other)
        while ((higher := roots[roots]) != roots).any():
            roots = higher[higher]
        one, other = roots[one], roots[other]
        apart = one != other
        one, other = one[apart], other[apart]
    return roots
