"""Scores in units of a pair's usual lead, so that their own unit and offset do not matter."""

from dataclasses import dataclass

import numpy as np

from bottune.core.arrays import Floats
from bottune.optimize.optimizers.base import Mask
from bottune.optimize.optimizers.fitness import pair_leads

MEMORY = 200  # pairs
# Margins have no floor: a Halite bot with one bad value trails by ten times the noise. Leads are
# winsorised (Huber, 1964) at so many times the usual one, which leaves wins and losses as they are.
PROBE_LIMIT, SCOUT_LIMIT = 4.0, 1.5
WILDEST = 100.0  # times the usual lead: a score beyond that may be a mere mark of failure
FADING, QUIET, CLIMB = 0.5, 0.1, 0.5  # of the greatest noise so far
# The most that a candidate can trail the centre by, in units of the noise. Fitted.
FLOOR, FLOOR_IN_DUELS = 0.75, 1.54
DUEL = 1.8  # how much further a loss shows in a duel, where it is also the rival's gain


class MeanSquare:
    """A running mean square of about the last `MEMORY` values. It starts at 1."""

    def __init__(self) -> None:
        self.value, self._count = 1.0, 10

    def add(self, values: Floats) -> None:
        # Without luck, leads shrink with the steps, faster than a long memory could follow.
        memory = MEMORY
        if np.count_nonzero(values) > max(4, 0.9 * len(values)):
            shrunk = np.quantile(values**2, 0.8) / self.value
            memory = (
                min(MEMORY, round(len(values) * (0.3 + 12 * shrunk))) if shrunk < 0.25 else MEMORY
            )
        self._count = min(self._count, memory) + len(values)
        self.value += ((values**2).sum() - self.value * len(values)) / self._count
        self.value = max(self.value, 1e-40)

    @property
    def root(self) -> float:
        return float(np.sqrt(self.value))


@dataclass(frozen=True)
class Reading:
    """The results of some pairs."""

    leads: Floats  # of the first side
    scores: Floats  # (pair, side)
    active: Mask  # (pair, side, axis)
    void: Mask  # whether both sides failed
    rounds: int

    def __getitem__(self, pairs: slice) -> "Reading":
        return Reading(
            self.leads[pairs], self.scores[pairs], self.active[pairs], self.void[pairs], self.rounds
        )


class Ruler:
    def __init__(self, duels: bool) -> None:
        self._floor, self._par = (FLOOR_IN_DUELS, DUEL) if duels else (FLOOR, 1.0)
        self._unit, self._zero = np.inf, 0.0  # set by the first pairs that do not tie
        self.graded = False  # whether scores are margins, and not wins, draws and losses
        self._all, self._decisive = MeanSquare(), MeanSquare()  # leads over one round
        self.climbed = 0.0  # the most that the centre was thought to have gained
        self._loudest = 0.0
        self._cut, self._probes = 0.0, 1  # squares that the probes' limit cut off, in usual leads

    @property
    def noise(self) -> float:
        """How much a pair's lead varies over one round.

        That includes what the steps themselves do, so it is not 0 for scores without luck.
        """
        return self._all.root

    @property
    def is_fading(self) -> bool:
        """Whether leads have shrunk, as they do near a peak if much of them was no luck."""
        return self._fade < FADING

    @property
    def is_quiet(self) -> bool:
        """Whether they have shrunk so far that they hold next to no luck."""
        return self._fade < QUIET

    @property
    def _fade(self) -> float:
        """Leads also shrink if steps are merely too narrow, so this counts only after a climb."""
        return self.noise / self._loudest if self.climbed > CLIMB * self._loudest else 1.0

    @property
    def floor(self) -> float:
        return self._floor * self.noise

    @property
    def par(self) -> float:
        """A measure of strength that duels do not change: some 440 Elo, for wins and losses."""
        return self._par * self.noise

    def leads(self, fitness: Floats, rounds: int) -> Floats:
        leads = pair_leads(fitness)
        if self._unit == np.inf and leads.any():
            limit = PROBE_LIMIT * np.median(np.abs(leads[leads != 0]))
            self._unit = float(np.mean(np.clip(leads / limit, -1, 1) ** 2) * rounds) ** 0.5 * limit
            self._zero = float(np.nanmedian(fitness))
        return leads / self._unit

    def read(self, fitness: Floats, active: Mask, rounds: int, probes: int) -> Reading:
        """Take a generation whose first `probes` pairs are probes."""
        leads, usual = self.leads(fitness, rounds), self._decisive.root / rounds**0.5
        # Wins, draws and losses give leads in halves, up to a whole for each round.
        if not np.isnan(fitness).any():
            self.graded |= len(np.unique(np.abs(leads).round(9))) > 2 * rounds + 1
        far = max(SCOUT_LIMIT * usual, self.floor)
        # Rare large scores are part of the mean, so the probes' limit grows with their weight.
        squares = np.minimum(np.abs(leads[:probes]) / usual, WILDEST) ** 2
        self._cut += np.maximum(squares - PROBE_LIMIT**2, 0).sum()
        self._probes += int(np.count_nonzero(squares))
        near = PROBE_LIMIT * usual * (1 + self._cut / self._probes) ** 0.5
        limits = np.where(np.arange(len(leads)) < probes, near, far)
        leads = np.clip(leads, -limits, limits)
        if leads.any():
            self._all.add(leads * rounds**0.5)
            self._decisive.add(leads[leads != 0] * rounds**0.5)
        self._loudest = max(self._loudest, self.noise)
        failed = np.isnan(fitness).reshape(-1, 2)
        scores = (fitness.reshape(-1, 2) - self._zero) / self._unit
        middle = 0.0 if failed.all() else np.median(scores[~failed])
        scores = np.clip(np.where(failed, -np.inf, scores), middle - 2 * far, middle + 2 * far)
        return Reading(
            leads, scores, active.reshape(len(leads), 2, -1), failed[:, 0] & failed[:, 1], rounds
        )
