"""The fitted numbers that depend on the run: its budget, its size, duels, and the kind of start."""

from typing import NamedTuple

import numpy as np

from bottune.optimize.optimizers.base import USUAL_GAMES

USUAL_DIM = 30
FITTED_SIZES, FITTED_DIMS = (0.05, 20.0), (0.1, 8.0)  # beyond these, no rule changes any further


class Case(NamedTuple):
    games: int
    dim: int
    duels: bool
    cold: float = 0.0  # the chance that the start is a mere guess, and was never tuned

    @property
    def haste(self) -> float:
        """Above 1 for a guess with fewer games than the rules were fitted on.

        Its few generations must carry every axis far, so steps are wider and shared more evenly.
        """
        return float(max(1.0, FITTED_SIZES[0] * USUAL_GAMES / self.games) ** self.cold)


class Rule(NamedTuple):
    """A number's value for a tuned bot of usual size against fixed rivals, and how it changes."""

    usual: float
    size: float = 0.0  # a power of the games
    dims: float = 0.0  # a power of the axes
    duels: float = 1.0  # a factor
    cold: float = 1.0  # a factor, for a start that is surely a guess

    def at(self, case: Case) -> float:
        size = np.clip(case.games / USUAL_GAMES, *FITTED_SIZES) ** self.size
        dims = np.clip(case.dim / USUAL_DIM, *FITTED_DIMS) ** self.dims
        return float(self.usual * size * dims * self.duels**case.duels * self.cold**case.cold)


# The defaults of three settings.
PROBE_COST = Rule(0.23, size=-0.12, dims=0.43, duels=1.54, cold=1.47)
MAX_WIDTH = Rule(0.2, size=0.06, dims=-0.05)
SCOUTING = Rule(0.094, size=-0.17, dims=-0.14, duels=1.14)

# The most that one axis may add to a probe.
AXIS_COST = Rule(0.018, size=-0.13, dims=0.16, duels=1.25, cold=1.73)
# The power of an axis's stake that sets its share.
CLAIM = Rule(1.15, size=-0.08, duels=1.27, cold=1.3)
# Of the centre, in steps to the best place.
OVERSHOOT = Rule(2.01, size=0.18, duels=0.87, cold=0.77)
STRIDE = Rule(0.37, duels=1.42, cold=1.42)  # of the centre in one generation, in widths
# Real peaks are no parabolas. These scale the squared bias of a slope that was measured widely,
# or far from the present centre.
LOPSIDED = Rule(2.2, cold=0.16)
DISTANT = Rule(0.15, duels=1.5, cold=1.77)
