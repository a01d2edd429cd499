"""95% intervals. Games on one seed share their luck, so the unit is the seed group."""

import math
from dataclasses import dataclass

import numpy as np

from bottune.core.arrays import Floats, Ints

Z = 1.959964
FEW_DEGREES = (12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469)


def student(degrees: int) -> float:
    """The 97.5% point of Student's t, by Fisher's expansion (Abramowitz and Stegun, 26.7.5)."""
    if degrees <= len(FEW_DEGREES):
        return FEW_DEGREES[degrees - 1]
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
    )
    return Z + sum(term / degrees ** (power + 1) for power, term in enumerate(terms))


@dataclass(frozen=True)
class Estimate:
    """A mean and its standard error; None where too few games finished to tell."""

    mean: float | None
    error: float | None = None
    groups: int = 0

    @property
    def interval(self) -> list[float] | None:
        if self.mean is None or self.error is None:
            return None
        reach = student(self.groups - 1) * self.error
        return [self.mean - reach, self.mean + reach]


def estimate(values: Floats, groups: Ints) -> Estimate:
    """The mean of the values that are not NaN, with an error that allows for their groups."""
    known = ~np.isnan(values)
    if not known.any():
        return Estimate(None)
    mean = float(values[known].mean())
    sizes = np.bincount(groups[known])
    count = int(np.count_nonzero(sizes))
    if count < 2:
        return Estimate(mean, None, count)
    residuals = np.bincount(groups[known], values[known] - mean)
    error = math.sqrt(float((residuals**2).sum()) * count / (count - 1)) / int(sizes.sum())
    return Estimate(mean, error, count)


def estimate_gain(differences: Floats, groups: Ints) -> Estimate:
    """Like `estimate`, but a few groups that happen to agree are not taken for certainty."""
    plain = estimate(differences, groups)
    if plain.mean is None or plain.error is None:
        return plain
    # As wide, at least, as if one group had shown no gain.
    return Estimate(plain.mean, max(plain.error, abs(plain.mean) / plain.groups), plain.groups)


def rate_interval(rate: Estimate) -> list[float] | None:
    """Wilson's interval for a win rate, at the sample size that its standard error implies."""
    if rate.mean is None:
        return None
    mean = min(1.0, max(0.0, rate.mean))
    variance = mean * (1 - mean)
    games = variance / rate.error**2 if rate.error and variance else rate.groups
    shrink = 1 + Z**2 / games
    centre = (mean + Z**2 / (2 * games)) / shrink
    reach = Z * math.sqrt(variance / games + Z**2 / (4 * games**2)) / shrink
    return [max(0.0, centre - reach), min(1.0, centre + reach)]


def judge(interval: list[float] | None) -> str:
    """The verdict that an interval for a gain supports."""
    if interval is None or interval[0] <= 0 <= interval[1]:
        return "unproven"
    return "better" if interval[0] > 0 else "worse"
