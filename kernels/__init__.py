"""The automata: worlds, their rules and the explanation of a cell. No file access."""

import time

from .engine.stepper import Stepper
from .errors import InputError, LifeReplayError
from .explanation import Explanation, Fact, Outline
from .family import AnyFamily, Counter, Family, Outcome, StepView, Transition
from .grid import Cell, Cells, Grid
from .matching import Matching
from .registry import FAMILIES, family_named, register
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
    "Rules",
    "Settings",
    "StepView",
    "Stepper",
    "Transition",
    "World",
    "family_named",
    "register",
]
