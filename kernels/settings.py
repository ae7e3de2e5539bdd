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

    def changes_to(self, later: "Settings") -> list[tuple[str, str, str]]:
        """The name, old value and new value of each of the `dynamics` that an edit changed."""
        old, new = self.dynamics(), later.dynamics()
        return [(name, old[name], new[name]) for name in new if old[name] != new[name]]

    def opening_text(self) -> str:
        """Such as `soup, seed 1, density 0.3`."""
        return opening_text(self.opening, self.seed, self.density)


def opening_text(name: str, seed: int | None, density: float | None) -> str:
    drawn = {"seed": seed, "density": density}
    return ", ".join([name, *(f"{k} {value}" for k, value in drawn.items() if value is not None)])
