"""95% confidence intervals for what a sample of seeds says about all seeds."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_NORMAL = 1.959964
_STUDENT = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764, 5: 2.5706, 6: 2.4469}


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def exact(cls, value: float) -> "Estimate":
        return cls(value, value, value)

    @property
    def percent_range(self) -> str:
        """Rounded outward, so that it never looks surer than it is."""
        low, high = (round(100 * end, 6) for end in (self.low, self.high))
        return f"{math.floor(low)}-{math.ceil(high)}%"


def share_of(count: int, runs: int) -> Estimate:
    """Wilson's score interval, which still holds when none or all of the runs count."""
    squared = _NORMAL**2
    middle = (count + squared / 2) / (runs + squared)
    half = _NORMAL * math.sqrt(count * (runs - count) / runs + squared / 4) / (runs + squared)
    share = count / runs
    return Estimate(share, min(max(middle - half, 0), share), max(min(middle + half, 1), share))


def mean_of(values: Sequence[float], zeros: int = 0) -> Estimate:
    """Student's interval for `values` and so many more `zeros`. One run gives one without ends."""
    runs = len(values) + zeros
    mean, freedom = math.fsum(values) / runs, runs - 1
    if not freedom:
        return Estimate(mean, -math.inf, math.inf)
    variance = (math.fsum((value - mean) ** 2 for value in values) + zeros * mean**2) / freedom
    half = _student(freedom) * math.sqrt(variance / runs)
    return Estimate(mean, mean - half, mean + half)


def _student(freedom: int) -> float:
    """The 97.5% point of the t distribution. The series is right to 0.1% beyond the table."""
    z = _NORMAL
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return _STUDENT.get(freedom) or sum(term / freedom**power for power, term in enumerate(terms))
