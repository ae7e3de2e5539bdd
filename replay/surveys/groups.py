"""What the runs of one combination of settings have in common, and how sure that is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import starmap
from statistics import median_low
from typing import Any, NamedTuple, TypeAlias

from ...kernels.measure.regime import REGIMES, RegimeName
from .columns import Measured, damage_names, measure_names, totals_of
from .intervals import Estimate, mean_of, share_of
from .plan import Swept
from .trial import Trial

_Kind: TypeAlias = tuple[str, str | None, int, tuple[int, int]]


class ObjectTotal(NamedTuple):
    """One kind of object, over the last boards of a group's runs."""

    apgcode: str
    name: str | None
    period: int
    displacement: tuple[int, int]
    total: int
    per_run: Estimate
    runs: int
    """How many of the runs left one."""
    seed: int
    """The first that did."""


@dataclass(frozen=True, eq=False)
class Group:
    """The runs of one combination of swept settings."""

    swept: Swept
    trial: Trial = field(repr=False)
    by_seed: dict[int, Measured] = field(repr=False)

    @property
    def runs(self) -> int:
        return len(self.by_seed)

    @cached_property
    def regimes(self) -> dict[RegimeName, int]:
        found = self._values("regime")
        return {name: found.count(name) for name in REGIMES}

    @cached_property
    def shares(self) -> dict[str, Estimate]:
        """Of the runs in each regime and, if they were perturbed, of those that `healed`."""
        healed = {"healed": len(self._values("healed_at"))} if self.trial.perturb else {}
        return {name: self._share(n) for name, n in [*self.regimes.items(), *healed.items()]}

    @property
    def settled_at(self) -> int | None:
        """The median among the runs that settled or died out."""
        return self._median("settled_at")

    @property
    def healed_at(self) -> int | None:
        """The median among the perturbed runs that healed."""
        return self._median("healed_at")

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """Per run: `abrupt_changes`, `activity`, `population`, each total and each extra."""
        names = ("abrupt_changes", "activity", "population", *totals_of(self.trial.family))
        return {
            name: self._mean([run[name] or 0 for run in self.by_seed.values()])
            for name in (*names, "damage", "remainder")
            if name in measure_names(self.trial)
        }

    @property
    def means(self) -> dict[str, float]:
        return {name: each.value for name, each in self.estimates.items()}

    @cached_property
    def still_active(self) -> dict[int, Estimate]:
        """The share not yet settled or extinct, from each generation at which that changes."""
        ends = {at: ended for ended, at in enumerate(sorted(self._values("settled_at")), 1)}
        return {at: self._share(self.runs - ended) for at, ended in ({0: 0} | ends).items()}

    @cached_property
    def damage(self) -> dict[int, Estimate]:
        """The mean cells that differ from the perturbed copy, by generation."""
        names = damage_names(self.trial.steps) if self.trial.perturb else {}
        return {step: self._mean(self._values(name)) for step, name in names.items()}

    @cached_property
    def still_damaged(self) -> dict[int, Estimate]:
        """The share that has not healed, at the generations of `damage`."""
        healed = self._values("healed_at")
        return {at: self._share(self.runs - sum(h <= at for h in healed)) for at in self.damage}

    @cached_property
    def objects(self) -> list[ObjectTotal]:
        """The commonest first."""
        kinds: dict[_Kind, dict[int, int]] = defaultdict(dict)
        for seed, run in self.by_seed.items():
            for apgcode, name, count, period, displacement, _ in run.get("objects", ()):
                kinds[apgcode, name, period, displacement][seed] = count
        return sorted(starmap(self._total, kinds.items()), key=lambda o: (-o.total, o.apgcode))

    def _total(self, kind: _Kind, by_seed: dict[int, int]) -> ObjectTotal:
        counts = list(by_seed.values())
        per_run = self._mean(counts, zeros=self.runs - len(counts))
        return ObjectTotal(*kind, sum(counts), per_run, len(counts), min(by_seed))

    def _values(self, name: str) -> list[Any]:
        """A column without its empty cells."""
        return [run[name] for run in self.by_seed.values() if run.get(name) is not None]

    def _median(self, name: str) -> int | None:
        return median_low(values) if (values := self._values(name)) else None

    def _share(self, count: int) -> Estimate:
        is_sample = self.trial.is_seeded
        return share_of(count, self.runs) if is_sample else Estimate.exact(count / self.runs)

    def _mean(self, values: Sequence[float], zeros: int = 0) -> Estimate:
        return mean_of(values, zeros) if self.trial.is_seeded else Estimate.exact(values[0])
