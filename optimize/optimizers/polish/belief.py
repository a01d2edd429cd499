"""The model: each axis is a parabola, which loses b·(x - e)² at x.

The bend b lies on a grid. The start's error e is normal, with a variance that lies on another.
The slope at the start is 2·b·e, so its measurement is normal too, and Bayes's rule is exact.
"""

import numpy as np
from numpy.typing import NDArray

from bottune.core.arrays import Floats
from bottune.optimize.optimizers.polish.priors import (
    BENDS,
    ERRORS,
    LOG_BENDS,
    BendPrior,
    error_family,
)
from bottune.optimize.optimizers.polish.slopes import Pooled

# Earlier tuning leaves dull axes further off than touchy ones, but inside the box. Fitted.
DULL_POWER, WIDEST_ERROR = 0.68, 0.21

BOLDER_IN_DUELS = 2.2  # times the gain that a start is expected to hold. Fitted.
HELD = 1.0  # how far a held log bend may still fall
SURE_LOSS = 4.0  # times the risk, which is two standard errors

Singles = NDArray[np.float32]


class Belief:
    def __init__(self, steps: Floats, duels: bool) -> None:
        dim = len(steps)
        self._bend_prior, self._boldness = BendPrior(steps, duels), BOLDER_IN_DUELS**duels
        self._error_prior = error_family(dim, 1.0).blend(np.ones((dim, len(ERRORS))))[0]
        self.bends = self._bend_prior.given(np.ones((dim, len(BENDS))))  # each axis's posterior
        self._ruled_out = np.zeros((dim, len(BENDS)), bool)
        self.best = np.zeros(dim)  # the move of highest expected gain: E[b·e] / E[b]
        self.risk = np.ones(dim)  # what each axis is expected to lose even after that move

    def gain(self, move: Floats) -> float:
        """What a move from the start is expected to gain."""
        return float((self.bends @ BENDS) @ (move * (2 * self.best - move)))

    def stakes(self, centre: Floats) -> Floats:
        """Each axis's risk, and what it surely loses while the centre has further to go.

        No axis moves faster than its probes are wide, so one whose best is known needs width too.
        """
        loss = (self.bends @ BENDS) * (self.best - centre) ** 2
        return self.risk + np.maximum(loss - SURE_LOSS * self.risk, 0.0)

    def hold_bends(self) -> None:
        """Rule out, once, any bend far below today's.

        An exactly level slope is best explained by an axis that does nothing. So at a peak
        without luck the bends would dwindle, and with them all reason to stay there.
        """
        if not self._ruled_out.any():
            self._ruled_out = (self.bends @ LOG_BENDS)[:, None] - HELD > LOG_BENDS

    def update(self, pooled: Pooled, scouted: Floats, par: float) -> None:
        """`scouted` is the log likelihood of each axis's bends. Arrays are (axis, error, bend)."""
        usual = np.exp(np.mean(self.bends @ LOG_BENDS))
        error = 1 / ((BENDS / usual) ** DULL_POWER / ERRORS[:, None] + 1 / WIDEST_ERROR)
        signal = _single(4 * BENDS**2 * error)  # the variance of the true slope at the start
        # The largest error stands for a peak outside the box too: a ramp, steep but not bent.
        signal = np.tile(signal, (len(scouted), 1, 1))
        signal[:, -1] += _single(pooled.steepness[:, None] ** 2)
        slope, precision = pooled.at_start, pooled.precision[:, None]
        inverse = 1 / (signal + _single(1 / precision[..., None]))
        logs = scouted + pooled.log_likelihood - 1e3 * self._ruled_out
        joint = _single(-0.5 * slope**2)[:, None] * inverse
        joint += _single(np.maximum(logs - logs.max(axis=1, keepdims=True), -1e6))[:, None]
        joint -= joint.max(axis=(1, 2), keepdims=True)
        np.exp(np.maximum(joint, -30, out=joint), out=joint)
        joint *= np.sqrt(inverse)

        def by_bend(terms: Singles) -> Floats:
            return (_single(self._error_prior)[:, None] @ terms)[:, 0].astype(np.float64)

        bend_prior = self._bend_prior.given(by_bend(joint))
        by_error = (joint @ _single(bend_prior)[..., None])[..., 0].astype(np.float64)
        family = error_family(len(scouted), usual / par / self._boldness)
        self._error_prior = family.blend(by_error)[0]

        kept = np.multiply(signal, inverse, out=inverse)  # the share of a slope that is believed
        mass = by_bend(joint)
        weight = bend_prior / (mass * bend_prior).sum(axis=1, keepdims=True)
        once, twice = (by_bend(np.multiply(joint, kept, out=joint)) * weight for _ in range(2))
        self.bends = mass * weight
        bend = self.bends @ BENDS
        self.best = (once * slope).sum(axis=1) / (2 * bend)
        loss = (once / precision + twice * slope**2) @ (0.25 / BENDS)  # E[b·e²]
        self.risk = np.clip(loss - bend * self.best**2, 1e-6 * loss + 1e-100, bend)


def _single(values: Floats) -> Singles:
    """The largest arrays are held in single precision, which is several times as fast."""
    return values.astype(np.float32)
