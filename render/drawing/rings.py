"""Where rings go, so that each is a whole circle that touches no other ring and no outline."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Spot(NamedTuple):
    """The middle of a cell, in pixels, that wants a ring of `color`; with none, only room."""

    center: tuple[float, float]
    color: str | None


class Circle(NamedTuple):
    center: tuple[float, float]
    radius: float
    """That of its outermost ring."""
    spots: Sequence[Spot]

    @property
    def colors(self) -> list[str]:
        """One for each of its rings."""
        return _colors(self.spots)


def circles(spots: Sequence[Spot], clearance: float, band: int, slack: float) -> list[Circle]:
    """A circle for each spot, or for each group of spots that are too close for one each.

    Rings are `band` wide, and keep `clearance` from their spots, with `slack` more if it is free.
    """
    found = [Circle(spot.center, clearance + band * bool(spot.color), [spot]) for spot in spots]
    while found:
        gaps = _gaps(found)
        if gaps.min() >= 0:
            rooms = np.minimum(gaps.min(axis=1) / 2, slack).tolist()
            grown = zip(found, rooms, strict=True)
            return [each._replace(radius=each.radius + room) for each, room in grown]
        groups: dict[int, list[Spot]] = {}
        for each, leader in zip(found, _leaders(gaps < 0), strict=True):
            groups.setdefault(leader, []).extend(each.spots)
        found = [_around(group, clearance, band) for group in groups.values()]
    return []


def _colors(spots: Sequence[Spot]) -> list[str]:
    return [*dict.fromkeys(spot.color for spot in spots if spot.color)]


def _around(spots: Sequence[Spot], clearance: float, band: int) -> Circle:
    xs, ys = zip(*(spot.center for spot in spots), strict=True)
    center = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    farthest = max(math.dist(center, spot.center) for spot in spots)
    return Circle(center, farthest + clearance + band * len(_colors(spots)), spots)


def _gaps(found: Sequence[Circle]) -> np.ndarray:
    """The distance between the edges of each two circles, less a pixel that keeps them apart."""
    x, y, radius = np.array([(*each.center, each.radius) for each in found], np.float32).T
    gaps: np.ndarray = np.sqrt((x - x[:, None]) ** 2 + (y - y[:, None]) ** 2)
    gaps -= radius + radius[:, None] + 1
    np.fill_diagonal(gaps, np.inf)
    return gaps


def _leaders(touching: np.ndarray) -> list[int]:
    """For each circle, the first that it is joined to by a chain of earlier ones."""
    np.fill_diagonal(touching, True)
    leaders: list[int] = touching.argmax(axis=1).tolist()
    for at, leader in enumerate(leaders):
        leaders[at] = leaders[leader]
    return leaders
