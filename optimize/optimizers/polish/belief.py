"""The model: each axis is a parabola, which loses b·(x - e)² at x.

The bend b lies on a grid. The start's error e is normal, with a variance that lies on another.
The slope at the start is 2·b·e, so its measurement is normal too, and Bayes's rule is exact.
"""

import numpy as np

from bottune.core.arrays import Floats
from bottune.optimize.optimizers.polish.priors import (
    BENDS,
    COLD,
    ERRORS,
    LOG_BENDS,
    BendPrior,
    error_family,
)
from bottune.optimize.optimizers.polish.slopes import Pooled

# Earlier tuning leaves dull axes further off than touchy ones, but inside the box. Fitted.
DULL_POWER, WIDEST_ERROR = 0.6, 0.1


class Belief:
    def __init__(self, steps: Floats, duels: bool) -> None:
        dim = len(steps)
        self._bend_prior, self._error_family = BendPrior(steps, duels), error_family(dim)
        self._error_prior = self._error_family.blend(np.ones((dim, len(ERRORS))))[0]
        self.bends = self._bend_prior.given(np.ones((dim, len(BENDS))))  # each axis's posterior
        self.best = np.zeros(dim)  # the move of highest expected gain: E[b·e] / E[b]
        self.risk = np.ones(dim)  # what each axis is expected to lose even after that move

    @property
    def warm(self) -> float:
        """The chance that an axis of the start was tuned before, and is no mere guess."""
        return float(self._error_prior[:, ERRORS < COLD].sum(axis=1).mean())

    def gain(self, move: Floats) -> float:
        """What a move from the start is expected to gain."""
        return float((self.bends @ BENDS) @ (move * (2 * self.best - move)))

    def update(self, pooled: Pooled, scouted: Floats) -> None:
        """`scouted` is the log likelihood of each axis's bends. Arrays are (axis, error, bend)."""
        usual = np.exp(np.mean(self.bends @ LOG_BENDS))
        error = 1 / ((BENDS / usual) ** DULL_POWER / ERRORS[:, None] + 1 / WIDEST_ERROR)
        signal = 4 * BENDS**2 * error  # the variance of the true slope at the start
        slope, precision = pooled.at_start, pooled.precision[:, None]
        inverse = 1 / (signal + 1 / precision[..., None])
        logs = (scouted + pooled.log_likelihood)[:, None] - (0.5 * slope**2)[:, None] * inverse
        logs -= logs.max(axis=(1, 2), keepdims=True)
        joint = np.exp(np.maximum(logs, -50.0)) * np.sqrt(inverse)

        def by_bend(terms: Floats) -> Floats:
            return (self._error_prior[:, None] @ terms)[:, 0]

        bend_prior = self._bend_prior.given(by_bend(joint))
        self._error_prior = self._error_family.blend((joint @ bend_prior[..., None])[..., 0])[0]

        kept = signal * inverse  # the share of a measured slope that is believed
        mass = by_bend(joint)
        weight = bend_prior / (mass * bend_prior).sum(axis=1, keepdims=True)
        joint *= kept
        once, twice = by_bend(joint) * weight, by_bend(joint * kept) * weight
        self.bends = mass * weight
        bend = self.bends @ BENDS
        self.best = (once * slope).sum(axis=1) / (2 * bend)
        loss = (once / precision + twice * slope**2) @ (0.25 / BENDS)  # E[b·e²]
        self.risk = np.maximum(loss - bend * self.best**2, 1e-12 * loss)
