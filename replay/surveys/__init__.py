"""Many runs, classified and counted without storing a replay."""

from .results import Group, Survey
from .running import survey

__all__ = ["Group", "Survey", "survey"]
