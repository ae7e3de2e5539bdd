"""Many runs, classified and counted without storing a replay."""

from .groups import Group
from .results import Survey
from .running import survey

__all__ = ["Group", "Survey", "survey"]
