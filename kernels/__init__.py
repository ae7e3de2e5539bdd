"""The automata: worlds, their rules and the explanation of a cell. No file access."""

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
