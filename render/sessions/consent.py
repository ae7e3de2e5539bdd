"""Which edits an action would lose, and the question that the visitor is asked first."""

from ...kernels import LifeReplayError, World
from .journal import Journal
from .recording import Recording


class UnsavedEdits(LifeReplayError):
    """The action would discard edits. It may be sent again once the visitor agrees."""


def ask_before_editing(journal: Journal, position: int) -> None:
    _ask(len(journal.unsaved_after(position)), "Editing here replaces the rest of the run")


def ask_before_restarting(journal: Journal, source: World | Recording) -> None:
    """Edits to the rules or topology are not lost if the new run has what they led to."""
    lost = [journal.edits[at] for at in journal.unsaved_after(0)]
    if lost and isinstance(source, World):
        latest = journal.edits[max(journal.edits)].settings
        if (latest.rules, latest.grid.topology) == (source.rules, source.grid.topology):
            lost = [edit for edit in lost if edit.painted]
    _ask(len(lost), "This begins a new run")


def _ask(lost: int, cause: str) -> None:
    if lost:
        edits = "1 edit that has" if lost == 1 else f"{lost:,} edits that have"
        raise UnsavedEdits(f"{cause}, and discards {edits} not been downloaded.")
