from .causes import explain
from .comparison import diff
from .control import Progress
from .difference import Difference
from .difference_text import describe
from .errors import (
    DamagedReplay,
    InputError,
    Interrupted,
    LifeReplayError,
    OutputError,
    Problem,
    UnreadableReplay,
)
from .exporting import Exported, export
from .frame import Frame, World
from .goldens import Check, assert_golden, verify_all
from .importing import import_run
from .junit import write_junit
from .patterns import Pattern, parse_pattern, read_pattern
from .publishing import branching, recording
from .reader import Replay, open
from .recorder import Recorder
from .recovery import recover
from .regimes import regime
from .runs import Recorded, record, step
from .scenario import Scenario, bundled_scenarios, load_scenario
from .series import time_series
from .summary import Summary, info
from .surveys import Survey, survey
from .verification import Verification, verify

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
