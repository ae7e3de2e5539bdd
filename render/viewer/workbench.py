"""A session with one run that the visitor can edit: a live world, or a branch of a replay."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...kernels import Cell, LifeReplayError, World
from ...kernels.grid import parse_size
from ...kernels.rules import setting_text
from ...replay import Scenario, parse_pattern
from . import openings
from .catalog import event_name
from .chart import first_event_cell
from .history import Edit
from .messages import Change, Clear, Effect, Paint, Reset, Rule, Setting, Sight, Upload
from .pictures import Picture
from .recording import Recording
from .ruler import Ruler
from .session import Session, pane
from .tape import Tape

SOURCE = "source"
"""The choice of opening that goes back to what the viewer was started with."""


class UnsavedEdits(LifeReplayError):
    """The action would discard edits. It may be sent again once the visitor agrees."""


class Workbench(Session):
    def __init__(
        self,
        source: World | Recording,
        name: str,
        notes: tuple[str, ...] = (),
        scenario: Scenario | None = None,
    ) -> None:
        self._opener = openings.Opener(scenario)
        self._source, self._name, self._notes = source, name, notes
        self._sent: dict[int, tuple[Edit, ...]] = {}
        self._load(source)

    @property
    def tapes(self) -> list[Tape]:
        return [self.tape]

    @property
    def ruler(self) -> Ruler:
        return self.tape.history.ruler

    @property
    def position(self) -> int:
        return self.tape.position

    @property
    def end(self) -> int:
        return self.tape.history.end

    @property
    def unsaved_edits(self) -> int:
        return len(self.tape.history.unsaved_after(0))

    @property
    def world(self) -> World:
        """The one on screen. A seed or density that waits for Reset outlasts any scrubbing."""
        return replace(self.tape.world, start=self._start)

    def receipt(self) -> int:
        """A number that stands for the edits made so far, to go with their download."""
        self._sent[self.revision] = tuple(self.tape.history.edits.values())
        return self.revision

    def mark_received(self, receipt: int) -> None:
        for edit in self._sent.pop(receipt, ()):
            edit.saved = True

    def seek(self, position: int) -> None:
        self.tape.go(position)

    def step(self, steps: int) -> Effect:
        recording, goal = self.tape.history.recording, self.position + steps
        if recording and not self.tape.history.edits and self.position < recording.end <= goal:
            self.seek(recording.end)
            return Effect(True, "This is the end of the replay. Play or Step to go on from it.")
        self.seek(goal)
        return Effect()

    def jump(self) -> Effect:
        tape = self.tape
        if tape.go_to_next_event():
            return Effect(pause=True, select=first_event_cell(tape.world))
        event = event_name(tape.world.family) or "event"
        if tape.position < tape.history.given and tape.searched >= self.end:
            return Effect(True, f"There is no later {event} in this replay.")
        reached = self.ruler.locate(tape.searched)[0]
        return Effect(True, f"No {event} up to generation {reached:,}. Try again to look further.")

    def change(self, action: Change, discard: bool) -> Effect:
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

    def details(self, sight: Sight) -> tuple[dict[str, Any], list[Picture]]:
        history, world = self.tape.history, self.tape.world
        details = {
            "source": self._name,
            "notes": self._notes,
            "replay": history.recording and history.recording.name,
            "branched": bool(history.recording and history.edits),
            "settings": self._settings(),
            "rules": world.rules,
            "awaitsReset": self._start.board is None,
        }
        return details, [pane(self.tape, sight)]

    def _settings(self) -> dict[str, str]:
        """As text, since JavaScript's numbers cannot hold every seed."""
        world, opening = self.tape.world, self._start.opening
        grid = world.grid
        return {
            "family": world.family.name,
            "opening": opening.name,
            "size": str(grid.width if grid.width == grid.height else grid),
            "topology": grid.topology,
            "seed": "" if opening.seed is None else str(opening.seed),
            "density": "" if opening.density is None else setting_text(opening.density),
        }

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
            return self._restart(self._source, discard)
        if key == "opening":
            return self._open(self._opener.chosen(world, text), discard)
        changed = openings.with_typed(world, key, text)
        if changed.start.board is not None:
            return self._restart(changed, discard)
        self._start = changed.start
        return Effect()

    def _edit(self, world: World, discard: bool, painted: Mapping[Cell, bool]) -> Effect:
        if not painted and world.settings == self.tape.world.settings:
            return Effect()  # The same value was typed in another form.
        lost = self.tape.history.unsaved_after(self.position)
        _require_consent(lost, discard, "Editing here replaces the rest of the run")
        self.tape.edit(world, painted)
        return Effect(pause=True)

    def _open(self, scenario: Scenario, discard: bool) -> Effect:
        self._restart(scenario.world, discard)
        return Effect(True, " ".join(scenario.notes))

    def _restart(self, source: World | Recording, discard: bool) -> Effect:
        lost = self.tape.history.unsaved_after(0)
        if lost == [1] and self._only_sets_up(source):
            lost = []
        _require_consent(lost, discard, "This begins a new run")
        self._load(source)
        return Effect(pause=True)

    def _only_sets_up(self, source: World | Recording) -> bool:
        """Whether the edit to the opening chose nothing but settings that `source` has too."""
        edit = self.tape.history.edits[1]
        if edit.painted or isinstance(source, Recording):
            return False
        chosen = edit.settings
        return (chosen.rules, chosen.grid.topology) == (source.rules, source.grid.topology)

    def _load(self, source: World | Recording) -> None:
        self.tape = Tape(source)
        self._start = self.tape.world.start


def _require_consent(lost: list[int], discard: bool, cause: str) -> None:
    if lost and not discard:
        edits = "1 edit that has" if len(lost) == 1 else f"{len(lost):,} edits that have"
        raise UnsavedEdits(f"{cause}, and discards {edits} not been downloaded.")
