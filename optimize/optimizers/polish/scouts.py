"""Scouts find how sharply each axis bends, by group testing (Dorfman, 1943).

A few axes jump far on one side of a pair or the other. A side stands `floor` above the worst score
if nothing jumped, and a jump of j on an axis of bend b keeps exp(-b·j²/floor) of that height.
"""

from dataclasses import dataclass

import numpy as np

from bottune.core.arrays import Floats
from bottune.optimize.optimizers.base import Mask
from bottune.optimize.optimizers.polish.priors import BENDS
from bottune.optimize.optimizers.polish.ruler import MeanSquare, Reading

# All fitted.
WIDEST = 0.48
JUMP_COST = 0.54  # of one jump, in floors
LOAD = 1.03  # the share of its height that a pair is expected to lose
UNHARMED = 0.85  # a side that is expected to keep this much stands in for the centre


@dataclass(frozen=True)
class Jumps:
    centre: Floats
    offsets: Floats  # (pair, axis): up or down at random, so that slopes cancel
    taken: Mask  # (pair, side, axis)
    harms: Floats  # (axis, bend): the share of its height that a side loses
    floor: float

    def points(self) -> Floats:
        return self.centre + self.offsets[:, None] * self.taken


class Scouts:
    def __init__(self, low: Floats, high: Floats, duels: bool) -> None:
        self._low, self._high, self._duels = low, high, duels
        self._log_likelihood = np.zeros((len(low), len(BENDS)))
        self.misfit, self._misfit_of_sums = MeanSquare(), MeanSquare()

    def log_likelihood(self, steepness: Floats) -> Floats:
        """Of each axis's bends. On a steep axis a jump shows the slope, which hides small bends.

        Without this a ramp would pass for an axis that does nothing.
        """
        hidden = steepness[:, None] > BENDS * WIDEST
        likeliest = np.maximum.accumulate(self._log_likelihood, axis=1)
        return np.where(hidden, likeliest, self._log_likelihood)

    def send(
        self,
        rng: np.random.Generator,
        pairs: int,
        centre: Floats,
        bends: Floats,
        bend: Floats,
        floor: float,
    ) -> Jumps:
        """`bends` is each axis's posterior, and `bend` its likely value."""
        reach = np.minimum(np.sqrt(JUMP_COST * floor / bend), WIDEST)
        down, up = np.minimum(reach, centre - self._low), np.minimum(reach, self._high - centre)
        # What a jump tells grows with its fourth power, so one cut short by a bound is rare.
        upward = up**4 / (down**4 + up**4)
        offsets = np.where(rng.random((pairs, len(bend))) < upward, up, -down)
        square = upward * up**2 + (1 - upward) * down**2
        # The axes whose harm is least known go most often.
        harms = -np.expm1(-BENDS * square[:, None] / floor)
        harm = (bends * harms).sum(axis=1) + 1e-12
        doubt = (bends * (harms - harm[:, None]) ** 2).sum(axis=1) / harm + 1e-12
        chance = np.minimum(LOAD * doubt / (doubt @ harm), 0.7) / 2
        draws = rng.random((pairs, len(bend)))
        taken = np.stack([draws < chance, draws > 1 - chance], axis=1)
        return Jumps(centre, offsets, taken, harms, floor)

    def weigh(self, jumps: Jumps, reading: Reading, bends: Floats) -> Floats:
        """Add the Gaussian likelihood of each axis's bends, with the other axes at their means.

        Returns scores of the centre, from sides that did not jump or else were hardly harmed.
        """
        keeps = 1 - jumps.harms
        keep = ((bends * keeps).sum(axis=1) + 1e-3) / 1.001
        change = keeps / keep[:, None] - 1
        taken = (jumps.taken & reading.active).astype(float)
        heights = jumps.floor * np.exp(taken @ np.log(keep))
        first, second = (taken[:, side] * heights[:, side, None] for side in (0, 1))

        def add(misfit: Floats, levers: Floats, variance: MeanSquare) -> None:
            if reading.leads.any():
                variance.add(misfit * reading.rounds**0.5)
            along, square = misfit @ levers, np.einsum("pa,pa->a", levers, levers)
            fit = change * (along[:, None] - change * square[:, None] / 2)
            self._log_likelihood += fit * reading.rounds / variance.value

        add(reading.leads - (heights[:, 0] - heights[:, 1]), first - second, self.misfit)
        if not self._duels and len(heights) > 2:  # against others, a pair's sum tells as well
            misfit, levers = (reading.scores - heights).sum(axis=1), first + second
            add(misfit - misfit.mean(), levers - levers.mean(axis=0), self._misfit_of_sums)
        still = ~taken.any(axis=2)
        if still.sum() < 3:
            still = heights > UNHARMED * jumps.floor
        return (reading.scores + jumps.floor - heights)[still]
