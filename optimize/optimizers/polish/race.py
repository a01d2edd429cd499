"""The safety net: the model's move, and half of it, play against the start on fresh seeds.

A short race cannot see a small gain, so the model's promise counts as a prior, with a tail wide
enough that results overrule it. Whatever was promised, a runner that clearly trails is out.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from bottune.core.arrays import Floats, Ints
from bottune.optimize.optimizers.polish.ruler import Ruler

LENGTHS = np.array([1.0, 0.5])  # of the runners' moves
# In standard errors. On wins and losses a runner is out if it clearly trails. A margin shows all
# of a wall's depth, where a loss is only a loss, so it misleads the model more: from the built-in
# games' shipped weights, nearly every promise was false. So on graded scores it must clearly lead.
BAR, BAR_IF_GRADED = -2.5, 2.0

# All fitted. Gains and losses are in pars, and the cliff in units of the noise.
CLIFF_CHANCE, CLIFF = 0.02, 0.3  # of a loss that nothing foretold, and its depth
FALSE_ODDS = 0.03  # of a promise that nothing speaks against
FEW_AXES = 12  # among fewer, one wall can be all of the promise
USUAL_BRAKE = 0.2
DULL = 0.4  # a gain for each squared box of move, which is as often false as true
WALL_LOSS, WALL = 1.3, 0.15  # a false promise loses so many times itself, up to this
# The race should be long enough to see this share of a graded promise. Large ones overstate more,
# so it also looks for no more than a lead of so much noise and so small a share.
KEPT, KEPT_NOISE, KEPT_IF_LARGE = 0.5, 0.18, 0.05
OVERTAKE = 1.7  # standard errors by which the half move must beat a worthwhile whole one
EARNED = 0.7  # the gain grows as this power of the games that search for it
# The least gain worth leaving the start for, in standard errors of a match as long as the run.
MARGIN = 0.2


def suspicion(gain: float, length: float, brake: float, dim: int) -> float:
    """The chance that a promised gain, in pars, is false. `length` is the move's, squared.

    Real peaks are flat on one side and have a wall on the other. Probes take that for a slope
    towards the flat side, and the model then promises a little for a long move, which in truth
    loses. Probes that cost more than the model explains, which `brake` measures, mislead too.
    """
    dull = min(DULL * length / max(gain, 1e-9), 1.5) ** 6
    costly = 0.8 * max(brake - USUAL_BRAKE, 0) ** 2
    odds = FALSE_ODDS * min(max(FEW_AXES / dim, 1), 5) ** 2 + dull + costly
    return odds / (1 + odds)


class Promise(NamedTuple):
    gains: Floats  # of each runner
    doubt: float  # the chance that they are false

    def loss(self, par: float) -> float:
        """Of the whole move, if the promise is false."""
        return min(WALL_LOSS * abs(float(self.gains[0])), WALL * par)

    def worth(self, ruler: Ruler, pairs: float, share: float) -> float:
        """The expected gain, if a race of so many pairs takes that share of the games.

        The race is a test between two hypotheses, and this is its preposterior value (Raiffa and
        Schlaifer, 1961): a true gain that passes it, less a loss that slips through.
        """
        gain, loss = max(float(self.gains[0]), 1e-9), max(self.loss(ruler.par), 1e-9)
        won, lost = (1 - self.doubt) * gain, self.doubt * loss
        error = ruler.noise / pairs**0.5
        needed = (gain - loss) / 2 - math.log(won / lost) * error**2 / (gain + loss)
        if ruler.graded:
            kept = min(KEPT * gain, KEPT_NOISE * ruler.noise + KEPT_IF_LARGE * gain)
            needed = max(needed, BAR_IF_GRADED * error + gain - kept)
        passes, slips = (NormalDist(needed, error).cdf(truth) for truth in (gain, -loss))
        return float(won * (1 - share) ** EARNED * passes - lost * slips)


class Race:
    def __init__(self, runners: Floats, promise: Promise, ruler: Ruler, games: int) -> None:
        self.runners, self._promised, self._games = runners, promise.gains, games
        self._chances = np.array([1 - promise.doubt, promise.doubt, CLIFF_CHANCE])
        noise, self._wall = ruler.noise, promise.loss(ruler.par)
        self._cliff, self._bar = CLIFF * noise, BAR_IF_GRADED if ruler.graded else BAR
        self._sums, self._counts = np.zeros((2, len(runners)))
        self._squares, self._pairs = 4 * noise**2, 4  # the noise so far counts as a few pairs

    def entries(self, pairs: int) -> Ints:
        """Who meets the start in each pair. The whole move gets three in four."""
        return (np.arange(pairs) % 4 == 2).astype(np.int64)

    def record(self, leads: Floats, rounds: int) -> None:
        entries = self.entries(len(leads))
        self._sums += np.bincount(entries, leads, len(LENGTHS)) * rounds
        self._counts += np.bincount(entries, minlength=len(LENGTHS)) * rounds
        self._squares += ((leads - self._means[entries]) ** 2).sum() * rounds
        self._pairs += len(leads)

    @property
    def _means(self) -> Floats:
        return np.asarray(self._sums / np.maximum(self._counts, 1))

    def winner(self) -> int | None:
        """The runner of highest expected gain, unless the start is to be kept."""
        variance = self._squares / self._pairs
        errors = np.sqrt(variance / np.maximum(self._counts, 1e-9))
        gains = np.where(self._means < self._bar * errors, -np.inf, self._expected_gains(errors))
        worthwhile = gains > MARGIN * np.sqrt(variance / self._games)
        # Two runners that both rout the start differ by luck alone.
        if worthwhile[0] and self._means[1] - self._means[0] < OVERTAKE * np.hypot(*errors):
            return 0
        return int(gains.argmax()) if worthwhile.any() else None

    def _expected_gains(self, errors: Floats) -> Floats:
        """The posterior mean, where the model is right, or misled by walls, or off a cliff."""
        # Gains are nearly a parabola in the length of the move, of unknown slope and bend.
        shape = np.outer(LENGTHS, LENGTHS) + np.outer(LENGTHS**2, LENGTHS**2)
        shape += 0.1 * np.diag(LENGTHS**4)
        means = np.array([self._promised, -self._wall * LENGTHS**2, 0 * LENGTHS])
        spreads = np.array([0.35 * self._promised[0], 0.45 * self._wall, self._cliff])
        priors = spreads[:, None, None] ** 2 * shape
        priors[-1] += np.diag(self._cliff * LENGTHS) ** 2  # a cliff may lie between the runners
        totals, surprises = priors + np.diag(errors**2), (self._means - means)[..., None]
        pulls = np.linalg.solve(totals, surprises)
        logs = -0.5 * ((surprises * pulls).sum(axis=(1, 2)) + np.linalg.slogdet(totals)[1])
        odds = self._chances * np.exp(logs - logs.max())
        return np.asarray(odds @ (means + (priors @ pulls)[..., 0]) / odds.sum())
