"""Record, read, verify, compare and explain replays."""

from typing import TYPE_CHECKING

from ..kernels import InputError, LifeReplayError, World
from .causes import explain
from .comparison import diff
from .control import Progress
from .difference import Difference
from .difference_text import describe
from .errors import DamagedReplay, Interrupted, OutputError, Problem, UnreadableReplay
from .exporting import Exported, export
from .frame import Frame
from .goldens import Check, assert_golden, verify_all
from .importing import import_run
from .junit import write_junit
from .patterns import Pattern, parse_pattern, read_pattern
from .reader import Replay
from .reader import open_replay as open
from .recorder import Recorder
from .recovery import recover
from .regimes import regime
from .runs import Recorded, branching, record, recording, step
from .scenario import Scenario, bundled_scenarios, load_scenario
from .series import time_series
from .summary import Summary, info
from .verification import Verification, verify

if TYPE_CHECKING:
    from .surveys import Survey, survey
else:

    def __getattr__(name):
        """Surveys load on first use, since every command imports this package."""
        if name not in ("Survey", "survey"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import surveys

        return getattr(surveys, name)


__all__ = [
    "Check",
    "DamagedReplay",
    "Difference",
    "Exported",
    "Frame",
    "InputError",
    "Interrupted",
    "LifeReplayError",
    "OutputError",
    "Pattern",
    "Problem",
    "Progress",
    "Recorded",
    "Recorder",
    "Replay",
    "Scenario",
    "Summary",
    "Survey",
    "UnreadableReplay",
    "Verification",
    "World",
    "assert_golden",
    "branching",
    "bundled_scenarios",
    "describe",
    "diff",
    "explain",
    "export",
    "import_run",
    "info",
    "load_scenario",
    "open",
    "parse_pattern",
    "read_pattern",
    "record",
    "recording",
    "recover",
    "regime",
    "step",
    "survey",
    "time_series",
    "verify",
    "verify_all",
    "write_junit",
]
