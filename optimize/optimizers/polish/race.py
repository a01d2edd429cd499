"""The safety net: the model's move, and half of it, play against the start on fresh seeds.

A short race cannot see a small gain, so the model's promise counts as a prior, with a tail wide
enough that results overrule it. Whatever was promised, a runner that clearly trails is out.
"""

import numpy as np

from bottune.core.arrays import Floats, Ints

LENGTHS = np.array([1.0, 0.5])  # of the runners' moves
CLIFF_CHANCE, CLIFF = 0.02, 0.3  # of a loss that nothing foretold, and its depth in units of noise
WALL = 0.07  # the most that a move away from walls usually loses, in the same units
VETO = 2.0  # standard errors
# The least gain worth leaving the start for, in standard errors of a match as long as the run.
MARGIN = 0.15


def suspicion(gain: float, length: float) -> float:
    """The chance that a promised gain, in pars, is false. `length` is the move's, squared.

    Real peaks are flat on one side and have a wall on the other. Probes take that for a slope
    towards the flat side, and the model then promises a little for a long move, which in truth
    loses. Fitted to Gunslinger's and Hack-man's shipped weights, on seeds below 2000.
    """
    if gain <= 0:
        return 0.0
    dull = min(0.55 * length / gain, 1.0) ** 3
    odds = 0.04 + dull * (1.5 + 12 / (1 + min(gain / 0.12, 100) ** 4))
    return odds / (1 + odds)


class Race:
    def __init__(
        self, runners: Floats, promised: Floats, doubt: float, noise: float, games: int
    ) -> None:
        self.runners = runners
        self._chances = np.array([1 - doubt, doubt, CLIFF_CHANCE])
        self._promised, self._cliff, self._games = promised, CLIFF * noise, games
        self._wall = WALL * noise
        self._sums, self._counts = np.zeros((2, len(runners)))
        self._squares, self._pairs = 4 * noise**2, 4  # the noise so far counts as a few pairs

    def entries(self, pairs: int) -> Ints:
        """Who meets the start in each pair. The whole move gets two in three."""
        return (np.arange(pairs) % 3 == 2).astype(np.int64)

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
        gains = np.where(self._means < -VETO * errors, -np.inf, self._expected_gains(errors))
        worthwhile = gains > MARGIN * np.sqrt(variance / self._games)
        # Two runners that both rout the start differ by luck alone.
        if worthwhile[0] and self._means[1] - self._means[0] < np.hypot(*errors):
            return 0
        return int(gains.argmax()) if worthwhile.any() else None

    def _expected_gains(self, errors: Floats) -> Floats:
        """The posterior mean, where the model is right, or misled by walls, or off a cliff."""
        # Gains are nearly a parabola in the length of the move, of unknown slope and bend.
        shape = np.outer(LENGTHS, LENGTHS) + np.outer(LENGTHS**2, LENGTHS**2) + 0.1 * np.eye(2)
        size = abs(self._promised[0])
        means = np.array([self._promised, -min(1.3 * size, self._wall) * LENGTHS, 0 * LENGTHS])
        priors = (
            np.array([0.4 * size, 0.5 * min(size, self._wall), self._cliff])[:, None, None] ** 2
            * shape
        )
        totals, surprises = priors + np.diag(errors**2), (self._means - means)[..., None]
        pulls = np.linalg.solve(totals, surprises)
        logs = -0.5 * ((surprises * pulls).sum(axis=(1, 2)) + np.linalg.slogdet(totals)[1])
        odds = self._chances * np.exp(logs - logs.max())
        return np.asarray(odds @ (means + (priors @ pulls)[..., 0]) / odds.sum())
