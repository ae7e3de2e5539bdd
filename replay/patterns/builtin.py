"""Well-known Life patterns, by name. The ships fly right, and the gliders down and right."""

import re

_BARS, _POSTS = "2b3o3b3o", "$".join(["o4bobo4bo"] * 3)

BUILTIN_PATTERNS = {
    "block": "2o$2o!",
    "beehive": "b2o$o2bo$b2o!",
    "loaf": "b2o$o2bo$bobo$2bo!",
    "boat": "2o$obo$bo!",
    "eater": "2o$obo$2bo$2b2o!",
    "blinker": "3o!",
    "toad": "b3o$3o!",
    "beacon": "2o$2o$2b2o$2b2o!",
    "pulsar": f"{_BARS}2${_POSTS}${_BARS}2${_BARS}${_POSTS}2${_BARS}!",
    "pentadecathlon": "2bo4bo$2ob4ob2o$2bo4bo!",
    "glider": "bo$2bo$3o!",
    "lwss": "o2bo$4bo$o3bo$b4o!",
    "mwss": "2bo$o3bo$5bo$o4bo$b5o!",
    "hwss": "2b2o$o4bo$6bo$o5bo$b6o!",
    "r-pentomino": "b2o$2o$bo!",
    "pi-heptomino": "3o$obo$obo!",
    "diehard": "6bo$2o$bo3b3o!",
    "acorn": "bo$3bo$2o2b3o!",
    "gosper-gun": (
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$"
        "2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"
    ),
}
_ALIASES = {"gosperglidergun": "gosper-gun", "lightweightspaceship": "lwss"}


def builtin_name(typed: str) -> str | None:
    """The built-in that `typed` names, whatever its letter case, spaces and hyphens."""
    names = {_letters(name): name for name in BUILTIN_PATTERNS} | _ALIASES
    return names.get(_letters(typed))


def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())
