"""The ways that a cell's live neighbors can lie, and their names in Hensel's notation.

An arrangement is a number from 0 to 255, with a bit for each of `COMPASS`.
"""

from collections.abc import Iterator
from functools import cache

COMPASS = {
    "N": (0, -1),
    "NE": (1, -1),
    "E": (1, 0),
    "SE": (1, 1),
    "S": (0, 1),
    "SW": (-1, 1),
    "W": (-1, 0),
    "NW": (-1, -1),
}
"""Each neighbor's `dx, dy`, clockwise from the lowest bit."""
ARRANGEMENTS = range(2 ** len(COMPASS))

# One example of each letter. For five to seven neighbors, the dead ones give the letter.
_EXAMPLES = {
    "a": ("N NE", "N NE E", "N NE E SE"),
    "c": ("NE", "NE SE", "NE SE SW", "NE SE SW NW"),
    "e": ("N", "N E", "N E S", "N E S W"),
    "i": ("N S", "NW N NE", "W NW NE E"),
    "j": ("N NE W", "N E SW W"),
    "k": ("N SE", "N E SW", "NW N E SW"),
    "n": ("NE SW", "W NW NE", "NW N NE SW"),
    "q": ("N NE SW", "N NE E SW"),
    "r": ("N NE S", "N NE E S"),
    "t": ("NW N NE S",),
    "w": ("N NE SW W",),
    "y": ("NW NE S", "NW NE E SW"),
    "z": ("N NE S SW",),
}
LETTERS = "".join(_EXAMPLES)


def arrangement_of(points: str) -> int:
    """The arrangement with live neighbors at these compass points, such as `N SE`."""
    return sum(1 << list(COMPASS).index(point) for point in points.split())


def points_of(arrangement: int) -> list[str]:
    return [point for bit, point in enumerate(COMPASS) if arrangement >> bit & 1]


@cache
def letters() -> dict[int, str]:
    """Each arrangement's letter, which turning and mirroring keep. None and all eight have ''."""
    named = {
        image: letter
        for letter, examples in _EXAMPLES.items()
        for example in examples
        for image in _images(arrangement_of(example))
    }
    return {each: named.get(each) or named.get(255 - each, "") for each in ARRANGEMENTS}


def _images(arrangement: int) -> Iterator[int]:
    bits = [bit for bit in range(8) if arrangement >> bit & 1]
    for turn in range(0, 8, 2):
        for sense in (1, -1):
            yield sum(1 << (turn + sense * bit) % 8 for bit in bits)
