"""Record, read, verify, compare and explain replays."""

from ..kernels import InputError, LifeReplayError, World
from .control import Progress
from .errors import DamagedReplay, Interrupted, OutputError, Problem, UnreadableReplay
from .exporting import Exported, export
from .frame import Frame
from .patterns import Pattern, parse_pattern, read_pattern
from .reader import Replay
from .reader import open_replay as open
from .recorder import Recorder
from .runs import Recorded, branching, record, recording, step
from .scenario import Scenario, bundled_scenarios, load_scenario
from .summary import Summary, info
from .verification import Verification, verify

__all__ = [
    "DamagedReplay",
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
    "UnreadableReplay",
    "Verification",
    "World",
    "branching",
    "bundled_scenarios",
    "export",
    "info",
    "load_scenario",
    "open",
    "parse_pattern",
    "read_pattern",
    "record",
    "recording",
    "step",
    "verify",
]
