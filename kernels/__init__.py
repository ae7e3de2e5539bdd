"""The automata: worlds, their rules and the explanation of a cell. No file access."""

import time

from .engine.stepper import Stepper
from .errors import InputError, LifeReplayError
from .explanation import Explanation, Fact, Outline
from .families import FAMILIES, family_named, register
from .family import AnyFamily, Counter, Family, Outcome, Reach, StepView, Transition
from .grid import Cell, Cells, Grid
from .matching import Matching
from .rules import Rules
from .settings import Settings
from .world import World

IMPORTED_AT = time.time()
"""A source file that is newer may not be the code that this process runs."""

__all__ = [
    "FAMILIES",
    "AnyFamily",
    "Cell",
    "Cells",
    "Counter",
    "Explanation",
    "Fact",
    "Family",
    "Grid",
    "InputError",
    "LifeReplayError",
    "Matching",
    "Outcome",
    "Outline",
    "Reach",
    "Rules",
    "Settings",
    "StepView",
    "Stepper",
    "Transition",
    "World",
    "family_named",
    "register",
]
