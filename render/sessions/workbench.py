"""A session with one run that the visitor can edit: a live world, or a branch of a replay."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any

from ...kernels import Cell, World
from ...kernels.grid import parse_size
from ...kernels.opening import Opening
from ...kernels.rules import setting_text
from ...replay import Scenario, parse_pattern
from ...replay.text import printable
from . import openings
from .consent import ask_before_editing, ask_before_restarting
from .journal import Edit, Journal
from .jumps import go_to_event
from .messages import Change, Clear, Effect, Jump, Paint, Reset, Rule, Setting, Sight, Undo, Upload
from .panes import Pane
from .recording import Recording
from .ruler import Ruler
from .session import Session
from .tape import Tape
from .undo import Before, with_undo
from .words import WORDS

SOURCE = "source"
"""The choice of opening that goes back to what the viewer was started with."""
_OFFERS = ("paint", "undo", "reset", "clear", "settings", "files")


class Workbench(Session):
    can_run_on = True

    def __init__(
        self, source: World | Recording, name: str, scenario: Scenario | None = None
    ) -> None:
        """`scenario` is the one that a world came from, if any."""
        self._source, self._name, self._scenario = source, name, scenario
        self._opener = openings.Opener(scenario)
        self._sent: dict[int, tuple[Edit, ...]] = {}
        self._undos: list[Before] = []
        self._left: list[Journal] = []
        """Runs that lost edits with no question asked, since a download held them."""
        self._load(source)

    @property
    def tape(self) -> Tape:
        return self.tapes[0]

    @property
    def ruler(self) -> Ruler:
        return self.tape.journal.ruler

    @property
    def position(self) -> int:
        return self.tape.position

    @property
    def world(self) -> World:
        """The one on screen. A seed or density that waits for Reset outlasts any scrubbing."""
        return replace(self.tape.world, start=self._start)

    def receipt(self) -> int:
        """A number that stands for the edits made so far, to go with their download."""
        self._sent[self.revision] = tuple(self.tape.journal.edits.values())
        return self.revision

    def mark_received(self, receipt: int) -> None:
        for edit in self._sent.pop(receipt, ()):
            edit.saved = True

    def edited_runs(self) -> list[Journal]:
        runs = [self.tape.journal] if self.tape.journal.edits else []
        for left in reversed(self._left):
            if not any(set(left.edits.values()) <= set(run.edits.values()) for run in runs):
                runs.append(left)
        return runs

    def seek(self, position: int) -> None:
        self.tape.go(position)

    def step(self, steps: int) -> Effect:
        recording, goal = self.tape.journal.recording, self.position + steps
        if recording and not self.tape.journal.edits and self.position < recording.end <= goal:
            self.seek(recording.end)
            return Effect(True, WORDS["end_of_replay"])
        self.seek(goal)
        return Effect()

    def jump(self, action: Jump) -> Effect:
        return go_to_event(self.tape, action)

    def change(self, action: Change, discard: bool) -> Effect:
        if isinstance(action, Undo):
            return self._undo()
        tape = self.tape
        before = Before(tape.journal.snapshot(), tape.shown, self._start, copy(self._opener))
        try:
            effect = self._change(action, discard)
        except Exception:
            self._opener = before.opener  # A pattern that was not opened has lent no settings.
            raise
        self._keep_if_left(before, is_new_run=self.tape is not tape)
        is_changed = self.tape.shown is not before.shown or self._start is not before.start
        # A stroke arrives in parts, and is taken back whole.
        if is_changed and not (isinstance(action, Paint) and action.like):
            self._undos = with_undo(self._undos, before)
        return effect

    def _keep_if_left(self, before: Before, is_new_run: bool) -> None:
        """An edit at the position shown is no loss: it has become part of the new one."""
        since, edits = -1 if is_new_run else before.shown.position, self.tape.journal.edits
        later = (edit for at, edit in before.journal.edits.items() if at > since)
        if any(edit.saved and edit not in edits.values() for edit in later):
            self._left.append(left := before.journal.snapshot())
            left.checkpoints.forget_from(0)

    def _undo(self) -> Effect:
        if not self._undos:
            return Effect(note=WORDS["nothing_to_undo"])
        journal, shown, self._start, self._opener = self._undos.pop()
        self.tapes = [Tape(journal, shown)]
        return Effect(pause=True)

    def _change(
        self, action: Paint | Rule | Setting | Reset | Clear | Upload, discard: bool
    ) -> Effect:
        world = self.world
        match action:
            case Paint():
                x, y = world.grid.require(action.like or action.cells[0])
                alive = bool(world.board[y, x]) == (action.like is not None)
                painted = dict.fromkeys(action.cells, alive)
                return self._edit(world.paint(painted), discard, painted)
            case Rule():
                return self._edit(world.with_rules({action.key: action.value}), discard, {})
            case Setting():
                return self._set(action.key, action.value, discard)
            case Reset():
                return self._restart(world.reset(), discard)
            case Clear():
                return self._restart(world.clear(), discard)
            case Upload():
                pattern = parse_pattern(action.data, action.name)
                return self._open(self._opener.pattern(world, pattern), discard)

    def details(self, sight: Sight) -> tuple[dict[str, Any], list[Pane]]:
        journal, world = self.tape.journal, self.tape.world
        details = {
            "source": self._name,
            "notes": [*map(printable, self._scenario.notes)] if self._scenario else [],
            "offers": _OFFERS,
            "undoable": bool(self._undos),
            "replay": _about_replay(journal),
            "settings": _settings(world, self._start.opening),
            "rules": world.rules,
            "awaitsReset": self._start.board is None,
        }
        return details, [self.tape.pane(sight)]

    def _set(self, key: str, text: str, discard: bool) -> Effect:
        world = self.world
        if key == "topology":
            return self._edit(world.with_topology(text), discard, {})
        if key == "size":
            is_new = parse_size(text) != (world.grid.width, world.grid.height)
            return self._restart(world.resized(text), discard) if is_new else Effect()
        if key == "family":
            return self._restart(openings.in_family(world, text), discard)
        if key == "opening" and text == SOURCE:
            self._opener = openings.Opener(self._scenario)
            return self._restart(self._source, discard)
        if key == "opening":
            return self._open(self._opener.chosen(world, text), discard)
        changed = openings.with_typed(world, key, text)
        was, now = world.start.opening, changed.start.opening
        if (was.seed, was.density) == (now.seed, now.density):
            return Effect()  # The same value was typed in another form.
        if changed.start.board is not None:
            return self._restart(changed, discard)
        self._start = changed.start
        return Effect()

    def _edit(self, world: World, discard: bool, painted: Mapping[Cell, bool]) -> Effect:
        if not painted and world.settings == self.tape.world.settings:
            return Effect()  # The same value was typed in another form.
        if not discard:
            ask_before_editing(self.tape.journal, self.position)
        self.tape.edit(world, painted)
        return Effect(pause=True)

    def _open(self, scenario: Scenario, discard: bool) -> Effect:
        self._restart(scenario.world, discard)
        return Effect(True, " ".join(scenario.notes))

    def _restart(self, source: World | Recording, discard: bool) -> Effect:
        if not discard:
            ask_before_restarting(self.tape.journal, source)
        self._load(source)
        return Effect(pause=True)

    def _load(self, source: World | Recording) -> None:
        self.tapes = [Tape(Journal(source))]
        self._start = self.tape.world.start


def _settings(world: World, opening: Opening) -> dict[str, str]:
    """As text, since JavaScript's numbers cannot hold every seed."""
    grid = world.grid
    return {
        "family": world.family.name,
        "opening": opening.name,
        "size": str(grid.width if grid.width == grid.height else grid),
        "topology": grid.topology,
        "seed": "" if opening.seed is None else str(opening.seed),
        "density": "" if opening.density is None else setting_text(opening.density),
    }


def _about_replay(journal: Journal) -> dict[str, Any] | None:
    if not (recording := journal.recording):
        return None
    return {
        "name": recording.name,
        "end": recording.end,
        "lastGeneration": recording.ruler.locate(recording.end)[0],
        "branched": bool(journal.edits),
    }
