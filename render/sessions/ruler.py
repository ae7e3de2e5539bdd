"""Numbers the states of a run. Each Step and each edit takes one position on the timeline."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass


@dataclass(frozen=True)
class Ruler:
    first: int
    """The generation at position 0."""
    edits: tuple[int, ...] = ()
    """The generation of each edit, in order."""

    def position(self, generation: int, edits: int | None = None) -> int:
        """Where `generation` stands after that many of its edits; by default all of them."""
        earlier, through = bisect_left(self.edits, generation), bisect_right(self.edits, generation)
        passed = through if edits is None else min(earlier + edits, through)
        return generation - self.first + passed

    def locate(self, position: int) -> tuple[int, int]:
        """The generation at `position`, and how many of that generation's edits are made."""
        passed = self._edits_through(position)
        generation = self.first + position - passed
        return generation, passed - bisect_left(self.edits, generation)

    def edit_position(self, index: int) -> int:
        return self.edits[index] - self.first + index + 1

    def steps_from(self, position: int, most: int) -> int:
        """How many Steps, up to `most`, follow `position` before the next edit."""
        passed = self._edits_through(position)
        if passed == len(self.edits):
            return most
        return min(most, self.edit_position(passed) - position - 1)

    def edited_at(self, position: int) -> "Ruler":
        """This ruler as far as `position`, then one edit."""
        kept = self.edits[: self._edits_through(position)]
        return Ruler(self.first, (*kept, self.locate(position)[0]))

    def joined(self, other: "Ruler") -> "Ruler":
        """A ruler with a position for every state of both."""
        edits = Counter(self.edits) | Counter(other.edits)
        return Ruler(min(self.first, other.first), tuple(sorted(edits.elements())))

    def _edits_through(self, position: int) -> int:
        return bisect_right(range(len(self.edits)), position, key=self.edit_position)
