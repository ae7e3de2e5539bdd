"""Adds `--lifereplay-update` to pytest.

Every pytest run on the machine loads this module, so it imports nothing.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest

FLAG = "--lifereplay-update"  # Other plugins and projects have an --update-goldens of their own.
_PROPERTY = "lifereplay golden"


class Updating:
    """A pytest run in which `assert_golden` records its goldens, and that lists them at its end."""

    current: "Updating | None" = None

    def __init__(self) -> None:
        self.settled: set[str] = set()
        """The goldens that some test has already matched or written."""
        self.changes: list[str] = []

    def pytest_runtest_teardown(self, item: "pytest.Item") -> None:
        """Reports carry their properties back from xdist's workers."""
        item.user_properties += [(_PROPERTY, change) for change in self.changes]
        self.changes.clear()

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        reports = [report for group in terminalreporter.stats.values() for report in group]
        properties = [each for report in reports for each in getattr(report, "user_properties", ())]
        changes = {str(change) for name, change in properties if name == _PROPERTY}
        terminalreporter.section("lifereplay goldens")
        terminalreporter.line("\n".join(sorted({*changes, *self.changes})) or "none changed")

    def pytest_unconfigure(self) -> None:
        Updating.current = None


def pytest_addoption(parser: "pytest.Parser") -> None:
    parser.getgroup("lifereplay").addoption(
        FLAG,
        action="store_true",
        help="Record the goldens that assert_golden finds missing or different.",
    )


def pytest_configure(config: "pytest.Config") -> None:
    if config.getoption(FLAG):
        Updating.current = Updating()
        config.pluginmanager.register(Updating.current)
