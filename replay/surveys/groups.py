"""What the runs of one combination of settings have in common, and how sure that is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median_low
from typing import NamedTuple

from ...kernels.measure.damage import sampled_steps
from ...kernels.measure.objects import ObjectCount
from ...kernels.measure.regime import REGIMES, RegimeName
from .columns import measure_names, measure_values
from .intervals import Estimate, mean_of, share_of
from .measuring import Measured, totals_of
from .plan import Swept
from .trial import Trial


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
        found = [run.regime for run in self.by_seed.values()]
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
            name: self._mean([value or 0 for value in self._columns[name]])
            for name in (*names, "damage", "remainder")
            if name in self._columns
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
        curves = [run.damage.cells for run in self.by_seed.values() if run.damage]
        means = map(self._mean, zip(*curves, strict=True))
        return dict(zip(sampled_steps(self.trial.steps), means, strict=False))

    @cached_property
    def still_damaged(self) -> dict[int, Estimate]:
        """The share that has not healed, at the generations of `damage`."""
        healed = self._values("healed_at")
        return {at: self._share(self.runs - sum(h <= at for h in healed)) for at in self.damage}

    @cached_property
    def objects(self) -> list[ObjectTotal]:
        """The commonest first."""
        kinds: dict[tuple[object, ...], dict[int, ObjectCount]] = defaultdict(dict)
        for seed, run in self.by_seed.items():
            for each in run.objects or ():
                kinds[each.apgcode, each.name, each.period, each.displacement][seed] = each
        return sorted(map(self._total, kinds.values()), key=lambda o: (-o.total, o.apgcode))

    def _total(self, by_seed: dict[int, ObjectCount]) -> ObjectTotal:
        counts, seed = [each.count for each in by_seed.values()], min(by_seed)
        per_run, one = self._mean(counts, zeros=self.runs - len(counts)), by_seed[seed]
        kind = one.apgcode, one.name, one.period, one.displacement
        return ObjectTotal(*kind, sum(counts), per_run, len(counts), seed)

    @cached_property
    def _columns(self) -> dict[str, tuple[int | None, ...]]:
        columns = zip(*map(measure_values, self.by_seed.values()), strict=True)
        return dict(zip(measure_names(self.trial), columns, strict=True))

    def _values(self, name: str) -> list[int]:
        return [value for value in self._columns.get(name, ()) if value is not None]

    def _median(self, name: str) -> int | None:
        return median_low(values) if (values := self._values(name)) else None

    def _share(self, count: int) -> Estimate:
        is_sample = self.trial.is_seeded
        return share_of(count, self.runs) if is_sample else Estimate.exact(count / self.runs)

    def _mean(self, values: Sequence[float], zeros: int = 0) -> Estimate:
        return mean_of(values, zeros) if self.trial.is_seeded else Estimate.exact(values[0])
