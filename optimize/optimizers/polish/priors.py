"""What an axis is believed to be like before its own games, as learned from the other axes.

This is empirical Bayes (Efron and Morris, 1973): candidate priors are weighed by how well they
explain the other axes. It is how a run tells a cold start from a warm one.
"""

import numpy as np

from bottune.core.arrays import Floats
from bottune.optimize.optimizers.polish.recipe import USUAL_DIM
from bottune.optimize.optimizers.polish.ruler import DUEL

GRID_STEP = 0.8
LOG_BENDS = np.arange(-9, 17) * GRID_STEP
BENDS = np.exp(LOG_BENDS)  # what an axis may lose per squared box
ERRORS = 1e-5 * 3.5 ** np.arange(9)  # how far off an axis of usual bend may be, in squared boxes

# All fitted.
USUAL_LOG_BEND = 1.36
SPREADS = (0.5, 1.2, 2.0, 3.0)  # of the log bends in one problem
NEEDLES = (0.003, 0.03, 0.1, 0.3)
# A stake is what can be gained, in pars. Pairs are a usual value and the spread of its log.
TUNED_STAKE, OTHER_STAKES = (0.058, 1.35), 0.018
NEEDLE_STAKE, OTHER_NEEDLES = (0.011, 0.68), 0.03
GUESS_ERROR, GUESS_ODDS, GUESS_POWER = (0.053, 0.35), 41.1, -2.28
FAR = 0.065  # the odds against a start, for each squared box that it is off
HINT_COST = 0.011  # what a user's step usually loses: some 4 Elo
WIDEST_HINT = 0.25
HINT_LOG_ODDS = 1.0
HINT_SHARE = 0.5  # of how far a hint is from the others, since some of that is misjudgement


def shares(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


class Family:
    """Candidate priors over a grid, one a row, and their log odds."""

    def __init__(self, priors: Floats, log_odds: Floats) -> None:
        self._priors = shares(priors)
        self._log_odds = log_odds - np.logaddexp.reduce(log_odds)

    def blend(self, likelihoods: Floats) -> tuple[Floats, float]:
        """Each axis's prior given all the others, and the log evidence for the whole family."""
        fits = likelihoods @ self._priors.T + 1e-100
        evidence = self._log_odds + np.log(fits).sum(axis=0)
        odds = np.exp(np.maximum(evidence - evidence.max(), -100.0)) / fits
        return shares(odds @ self._priors), float(np.logaddexp.reduce(evidence))


def _bend_family(usual: float, doubt: float) -> Family:
    """Log bends follow Student's t with 7 degrees of freedom, of unknown middle and spread."""
    middle, spread = (a.reshape(-1, 1) for a in np.meshgrid(LOG_BENDS[3:-4], SPREADS))
    priors = (1 + ((LOG_BENDS - middle) / spread) ** 2 / 7) ** -4
    return Family(priors, -0.5 * ((middle[:, 0] - usual) / doubt) ** 2)


def _near(values: Floats, usual: float, spread: float) -> Floats:
    """A bell over the logs of the values, of height 1."""
    return np.asarray(np.exp(-0.5 * (np.log(values / usual) / spread) ** 2))


def error_family(dim: int, usual_bend: float) -> Family:
    """Most axes are about equally far off, and an unknown share of them are further.

    Those few are the needles of Johnstone and Silverman (2004). Two kinds of start are expected:
    one that was tuned and has a little left to gain, and a guess. `usual_bend` is in pars.
    """
    needle = _near(usual_bend * ERRORS, *NEEDLE_STAKE) + OTHER_NEEDLES
    same, larger = np.eye(len(ERRORS)), shares(np.tri(len(ERRORS)).T * needle)
    priors = np.vstack([(1 - share) * same + share * larger for share in NEEDLES])
    distance = dim * priors @ ERRORS
    tuned = _near(usual_bend * distance, *TUNED_STAKE) + OTHER_STAKES
    # A false move costs little where axes are few.
    guess = 1 + GUESS_ODDS * (dim / USUAL_DIM) ** GUESS_POWER * _near(ERRORS, *GUESS_ERROR)
    odds = tuned * np.tile(guess, len(NEEDLES)) / (1 + FAR * distance)
    return Family(priors, np.log(odds))


class BendPrior:
    """The prior of each axis's bend. Hints count as far as they explain the hinted axes."""

    def __init__(self, steps: Floats, duels: bool) -> None:
        self._plain = _bend_family(USUAL_LOG_BEND + np.log(DUEL) * duels, 1.8)
        self._relative = _bend_family(np.log(DUEL) * duels, 2.0)
        self._hinted = np.flatnonzero(steps > 0)
        # On a grid shifted by its hint, an axis's bend is relative to what the hint foretells.
        logs = np.log(HINT_COST / np.minimum(steps[self._hinted, None], WIDEST_HINT) ** 2)
        usual = logs.sum() / max(len(logs), 1)
        shifts = np.round((usual + HINT_SHARE * (logs - usual)) / GRID_STEP)
        grid, last = np.arange(len(BENDS)), len(BENDS) - 1
        self._there, self._back = (np.clip(grid + s * shifts, 0, last).astype(int) for s in (1, -1))

    def given(self, likelihoods: Floats) -> Floats:
        prior, against = self._plain.blend(likelihoods)
        if len(self._hinted):
            own = likelihoods[self._hinted]
            if len(own) < len(likelihoods):
                against = self._plain.blend(own)[1]
            relative, evidence = self._relative.blend(np.take_along_axis(own, self._there, 1))
            trust = (1 + np.tanh((HINT_LOG_ODDS + evidence - against) / 2)) / 2
            hinted = shares(np.take_along_axis(relative, self._back, 1))
            prior[self._hinted] += trust * (hinted - prior[self._hinted])
        return prior
