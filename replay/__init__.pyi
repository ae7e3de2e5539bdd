from .checking.assertion import assert_golden
from .checking.conformance.exports import save_failure, write_vectors
from .checking.conformance.result import Conformance
from .checking.conformance.running import assert_conforms, conform
from .checking.goldens import Check, verify_all
from .checking.junit import write_junit
from .checking.markdown import write_markdown
from .checking.review import describe_change, outline
from .checking.verification import Verification, verify
from .diffing.comparison import diff
from .diffing.difference import Difference
from .diffing.report import describe
from .errors import (
    DamagedReplay,
    InputError,
    Interrupted,
    LifeReplayError,
    OutputError,
    Problem,
    UnreadableReplay,
)
from .exchange.exporting import Exported, export
from .exchange.importing import import_run
from .files.control import Progress
from .patterns import Pattern, parse_pattern, read_pattern
from .runs.causes import explain
from .runs.event_list import Event, events
from .runs.extending import step
from .runs.frame import Frame, World
from .runs.heat import heat
from .runs.objects import Census, ObjectCount, census
from .runs.publishing import Recorded, branching, recording
from .runs.reader import Replay, open
from .runs.recorder import Recorder
from .runs.recording import record
from .runs.recovery import recover
from .runs.series import regime, time_series
from .runs.summary import Summary, info
from .scenarios.family_files import load_family
from .scenarios.loading import Scenario, bundled_scenarios, load_scenario
from .surveys import Survey, survey

__all__ = [
    "Census",
    "Check",
    "Conformance",
    "DamagedReplay",
    "Difference",
    "Event",
    "Exported",
    "Frame",
    "InputError",
    "Interrupted",
    "LifeReplayError",
    "ObjectCount",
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
    "assert_conforms",
    "assert_golden",
    "branching",
    "bundled_scenarios",
    "census",
    "conform",
    "describe",
    "describe_change",
    "diff",
    "events",
    "explain",
    "export",
    "heat",
    "import_run",
    "info",
    "load_family",
    "load_scenario",
    "open",
    "outline",
    "parse_pattern",
    "read_pattern",
    "record",
    "recording",
    "recover",
    "regime",
    "save_failure",
    "step",
    "survey",
    "time_series",
    "verify",
    "verify_all",
    "write_junit",
    "write_markdown",
    "write_vectors",
]
