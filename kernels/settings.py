"""The settings in force at one moment of a run."""

from dataclasses import dataclass

from .grid import Grid
from .rules import Rules, setting_text


@dataclass(frozen=True)
class Settings:
    rules: Rules
    grid: Grid
    seed: int | None
    density: float | None
    opening: str
    """With `seed` and `density`, a record of how the run began. No Step reads the three."""

    def dynamics(self) -> dict[str, str]:
        """Everything here that bears on a Step, as text by name."""
        rules = {key: setting_text(value) for key, value in self.rules.as_dict().items()}
        return {"size": str(self.grid), "topology": self.grid.topology, **rules}
