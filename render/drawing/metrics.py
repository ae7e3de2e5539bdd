"""Type sizes and spacing, which grow with the board so that a large picture prints well."""

from .lettering import Style
from .theme import ALERT, MUTED

_PLAIN_SIDE = 720
_MAX_UNIT = 4


class Metrics:
    def __init__(self, board_side: int) -> None:
        self._unit = min(max(board_side / _PLAIN_SIDE, 1), _MAX_UNIT)
        self.title = Style(self(22), bold=True)
        self.status = Style(self(16), bold=True)
        self.heading = Style(self(14), bold=True)
        self.body = Style(self(14))
        self.label = Style(self(14), MUTED)
        self.small = Style(self(12), MUTED)
        self.alert = Style(self(12), ALERT)
        self.margin = self(20)
        self.row = self(21)
        self.stroke = self(2)

    def __call__(self, pixels: float) -> int:
        """What `pixels` at the plain size come to."""
        return round(pixels * self._unit)
