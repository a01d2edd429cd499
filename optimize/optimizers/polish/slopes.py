"""The slopes of all generations, pooled into one for each axis.

On a parabola, the mean of the slopes is the slope at the mean of their places, however the axes
interact. That is why averaging works (Polyak and Juditsky, 1992).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bottune.core.arrays import Floats
from bottune.optimize.optimizers.polish.priors import BENDS
from bottune.optimize.optimizers.polish.recipe import DISTANT, LOPSIDED, Case

COSTLY = 0.3  # the discount on probes that cost too much. Fitted.
SURE = 4.0  # standard errors
MOST_ROWS, MOST_NUMBERS = 64, 80_000  # of the history


class Measured(NamedTuple):
    """What one generation's probes found on each axis."""

    place: Floats
    push: Floats  # how far a bound pushed the place from the centre
    square: Floats  # of the width
    slope: Floats
    precision: Floats


@dataclass(frozen=True)
class Pooled:
    place: Floats
    precision: Floats
    steepness: Floats  # that the slope probably has
    steepest: Floats  # or once surely had
    at_start: Floats  # the slope there, by axis and bend
    log_likelihood: Floats  # of each bend, from how the slope changed with the place


class Slopes:
    def __init__(self, low: Floats, high: Floats) -> None:
        """`low` and `high` are the bounds, as offsets from the start as it is played."""
        self._low, self._high = low, high
        rows = 2 * np.clip(MOST_NUMBERS // len(low) // 2, 8, MOST_ROWS // 2)
        self._rows = np.empty((len(Measured._fields), rows, len(low)))
        self._count = 0
        self._steepest = np.zeros(len(low))

    def add(self, measured: Measured) -> None:
        if self._count == self._rows.shape[1]:
            self._halve()
        self._rows[:, self._count] = measured
        self._count += 1

    def _halve(self) -> None:
        """Merge neighbouring generations, so that a long run costs no more than a short one."""
        first, second = self._rows[:, 0::2], self._rows[:, 1::2]
        precision = first[-1] + second[-1]
        merged = first + (second - first) * second[-1] / np.maximum(precision, 1e-300)
        merged[-1] = precision
        self._count //= 2
        self._rows[:, : self._count] = merged

    def pool(self, centre: Floats, bend: Floats, floor: float, cost: float, case: Case) -> Pooled:
        warm = 1 - case.cold
        places, pushes, squares, slopes, precisions = self._rows[:, : self._count]
        # An axis's own travel is what shows its bend, so it counts for little here.
        travel = (places - centre) ** 2 * bend
        away = (travel.sum(axis=1, keepdims=True) - 0.9 * travel) / len(bend)
        bias = LOPSIDED.at(case) * bend**3 / floor * squares**2 + DISTANT.at(case) * bend * away
        excess = np.clip((squares @ bend - cost) / floor, 0.0, 50.0)
        # A bias is the same in every generation, so it does not average out.
        weights = precisions / (1 + self._count * precisions * bias)
        weights *= np.exp(-COSTLY * excess)[:, None]
        precision = weights.sum(axis=0) + 1e-12

        def total(values: Floats) -> Floats:
            return np.asarray(np.einsum("ga,ga->a", weights, values))

        place, push, slope = (total(each) / precision for each in (places, pushes, slopes))
        moves = places - place
        cross, square = total(moves * slopes)[:, None], total(moves**2)[:, None]
        at_start = self._at_start(place, warm * push, slope, np.sqrt(squares[-1]), precision, warm)
        steepness = np.maximum(np.abs(slope) - 1.5 / np.sqrt(precision), 0.0)
        self._steepest = np.maximum(self._steepest, np.abs(slope) - SURE / np.sqrt(precision))
        steepest = np.maximum(steepness, self._steepest)
        bends = -2 * BENDS * (cross + BENDS * square) - _too_flat(places, slopes, precisions)
        return Pooled(place, precision, steepness, steepest, at_start, bends)

    def _at_start(
        self,
        place: Floats,
        push: Floats,
        slope: Floats,
        width: Floats,
        precision: Floats,
        warm: float,
    ) -> Floats:
        """Follow the parabola back to the start, which, if warm, gets the benefit of the doubt."""
        # Beside a bound, a level probe may straddle a peak, or the axis may do nothing there.
        straddling = slope[:, None] + 2 * BENDS * place[:, None]
        idle = straddling - 2 * BENDS * push[:, None]
        found = np.clip(0.0, np.minimum(straddling, idle), np.maximum(straddling, idle))
        # A start on a bound mostly leans against it, and loses in a straight line when it leaves.
        # So no outward slope shows an error, and an inward one must exceed its standard error.
        inwards = (1.0 * (self._low > -width / 10) - (self._high < width / 10))[:, None]
        leaning = inwards * np.maximum(inwards * found - warm / np.sqrt(precision)[:, None], 0.0)
        return np.where(inwards, leaning, found)


def _too_flat(places: Floats, slopes: Floats, precisions: Floats) -> Floats:
    """By axis and bend, the log odds against a bend too small for how far the slope surely fell.

    Distant slopes are discounted, so a peak that was climbed would pass for an axis that does
    nothing. Here they count in full.
    """
    moves = places - (precisions * places).sum(axis=0) / (precisions.sum(axis=0) + 1e-12)
    square = (precisions * moves**2).sum(axis=0)[:, None] + 1e-100
    fitted = -(precisions * moves * slopes).sum(axis=0)[:, None] / (2 * square)
    return np.maximum(2 * square * np.maximum(fitted - BENDS, 0) ** 2 - SURE**2 / 2, 0)
