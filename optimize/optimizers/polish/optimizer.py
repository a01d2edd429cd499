"""One generation of `polish`: which pairs to play, and what to make of them."""

import math
from typing import NamedTuple

import numpy as np

from bottune.core.arrays import Floats
from bottune.core.parameters import Parameter, Real
from bottune.optimize.optimizers.base import (
    USUAL_GAMES,
    Mask,
    Optimizer,
    fit_wide,
    one_thread,
    positive,
)
from bottune.optimize.optimizers.polish.belief import Belief
from bottune.optimize.optimizers.polish.priors import BENDS
from bottune.optimize.optimizers.polish.probes import Probes, Steps
from bottune.optimize.optimizers.polish.race import LENGTHS, Race, suspicion
from bottune.optimize.optimizers.polish.ruler import Ruler
from bottune.optimize.optimizers.polish.scouts import Jumps, Scouts
from bottune.optimize.optimizers.polish.slopes import Pooled, Slopes

USUAL_DIM = 30
MOST_GENERATIONS = 200
MOST_CANDIDATES = 400  # in a generation, by default; further games go to each of them
PATIENCE = 24  # probes that tie in a row before steps may double

# All fitted.
GENERATIONS = 45  # at the usual budget
COST, COST_IN_DUELS, MOST_COST = 0.34, 0.44, 2.2
FEW, NARROWEST = 14, 0.6  # a warm start of more axes gets narrower steps, since they interact
COLD_GAIN = 0.05  # what a start must promise to be taken for a guess, in pars
SCOUTING, FIRST_SCOUTS, LATE_SCOUTS = 0.14, 0.9, 0.1
FEW_GAUGES, GAUGES = 0.01, 0.03
RACE = 0.04
LONG_RACE, LONG_RACE_GAMES = 4, 2000  # one in doubt is so many times as long, up to these games
RAMP = 0.25
CAUTION = 0.25  # the power mean of an axis's bends that sets its steps
OPENING = 3.0  # how many times duller an axis may be taken for than a generation ago
OVERSHOOT, STRIDE = 1.7, 0.6
SHRINK = 0.3
REACH = 1.5  # widths beyond the centre that the answer may lie


class Plan(NamedTuple):
    steps: Steps
    jumps: Jumps


class Polish(Optimizer):
    mirrored = True
    most_axes = None

    def _shape(self) -> tuple[float, float]:
        games = self.budget.games  # a new leg learns afresh, so earlier games do not count
        generations = min(GENERATIONS * (games / USUAL_GAMES) ** 0.25, games / 12, MOST_GENERATIONS)
        generations = max(1, round(generations))
        population = games / generations / math.ceil(games / generations / MOST_CANDIDATES)
        return fit_wide(generations * self.budget.total / games, population, self.box.dim)

    def _defaults(self) -> dict[str, Parameter]:
        size, dims = self.budget.games / USUAL_GAMES, self.box.dim / USUAL_DIM
        cost = COST_IN_DUELS if self.budget.duels else COST
        cost *= min(MOST_COST, dims**0.5 * size**-0.14)
        return {
            "probe_cost": positive(cost, 10.0),
            "max_width": positive(0.2),
            "scouting": positive(SCOUTING * min(1, dims / size, 3 * dims) ** 0.45),
            "race": Real(RACE / max(1, size) ** 0.25, 0.0, 0.9),
        }

    def _begin(self) -> None:
        box, duels = self.box, self.budget.duels
        low, high = -box.start, box.upper - box.start
        self._start = box.snap(box.start)  # as the race plays it
        self._ruler, self._belief = Ruler(duels), Belief(box.steps, duels)
        self._probes, self._scouts = Probes(low, high, duels), Scouts(low, high, duels)
        self._slopes = Slopes(-self._start, box.upper - self._start)
        self._bend = np.zeros(box.dim)  # a cautious one for each axis
        self._warm = 1.0  # the chance that the start was tuned before, and is no mere guess
        self._ties = 0.0  # probes that tied lately
        racing = self.generations * self.settings["race"]
        racing = min(max(round(racing), racing > 0 and self.generations > 4), self.generations - 1)
        self._searching = self.generations - racing
        longest = min(LONG_RACE * racing, self.generations * LONG_RACE_GAMES / self.budget.games)
        self._earliest_race = self.generations - max(racing, min(longest, self.generations / 3))
        self._race: Race | None = None
        self._answer = box.start

    @property
    def answer(self) -> Floats:
        return self._answer

    def _propose(self, rng: np.random.Generator) -> tuple[Floats, Plan | Race]:
        with one_thread():
            race = self._race = self._race or self._line_up()
            if race:
                points = np.tile(self._start, (self.population, 1))
                points[0::2] = race.runners[race.entries(self.population // 2)]
                return points, race
            plan = self._plan(rng)
        offsets = np.concatenate([plan.steps.points(), plan.jumps.points()])
        return self.box.start + offsets.reshape(-1, self.box.dim), plan

    def _plan(self, rng: np.random.Generator) -> Plan:
        """Scouts are most of the first pairs and few of the last. Probes widen as they report."""
        settings, belief, pairs = self.settings, self._belief, self.population // 2
        progress, scouting = min(1, (self.asked + 0.5) / self._searching), settings["scouting"]
        share = FIRST_SCOUTS * math.exp(-progress / scouting) + LATE_SCOUTS * scouting
        scouts = min(int(pairs * share + rng.random()), pairs - 1)
        share = GAUGES if self._probes.needs_gauges else FEW_GAUGES
        gauges = min(int(pairs * share + rng.random()), pairs - 1 - scouts)

        centre = self.centre - self.box.start
        cost = settings["probe_cost"] * self._ruler.noise * (2 * progress + 0.1) ** RAMP
        cautious = (belief.bends @ BENDS**CAUTION) ** (1 / CAUTION)
        self._bend = np.maximum(cautious, self._bend / OPENING)
        narrowed = np.clip((FEW / self.box.dim) ** 0.5, NARROWEST, 1.0) ** self._warm
        widest = settings["max_width"] * narrowed * 2 ** min(self._ties / PATIENCE, 10)
        width = self._probes.widths(
            cost, self._bend, belief.risk, np.minimum(widest, self.box.upper / 2)
        )
        steps = self._probes.send(rng, pairs - scouts - gauges, gauges, centre, width, cost)
        self.spread = steps.width
        floor = self._ruler.floor
        return Plan(steps, self._scouts.send(rng, scouts, centre, belief.bends, self._bend, floor))

    def _learn(self, fitness: Floats, memo: Plan | Race, active: Mask) -> None:
        if isinstance(memo, Race):
            self._judge(memo, fitness)
        elif self._race is None:  # or else it comes too late to change the runners
            self._move(self._study(fitness, memo, active), memo.steps.width)

    def _tied(self, fitness: Floats, memo: Plan | Race, active: Mask) -> None:
        """Ties show that the axes are duller than was thought, so the steps widen."""
        if isinstance(memo, Race):
            self._judge(memo, fitness)
        else:
            self._study(fitness, memo, active)

    def _study(self, fitness: Floats, plan: Plan, active: Mask) -> Pooled:
        """Update the belief."""
        steps, jumps = plan
        stepped = len(steps.directions)
        reading = self._ruler.read(fitness, active, self.rounds, steps.probes)
        tied = not reading.leads[: steps.probes].any() and not reading.void.any()
        self._ties = self._ties + steps.probes if tied else self._ties / 2
        with one_thread():
            centres = self._scouts.weigh(jumps, reading[stepped:], self._belief.bends)
            trust = self._probes.gauge(steps, reading[:stepped], centres, jumps.floor)
            # Probes that all lose look quiet, but are no more exact for that.
            least = 0.7 * min(self._scouts.misfit.value, 2 * self._ruler.noise**2)
            self._slopes.add(self._probes.measure(steps, reading, least, trust))
            centre = self.centre - self.box.start
            pooled = self._slopes.pool(centre, self._bend, jumps.floor, steps.cost, self._warm)
            self._belief.update(pooled, self._scouts.log_likelihood(pooled.steepest))
            move = self.box.clip(self.box.start + self._belief.best) - self.box.start
            promise = self._belief.gain(move) / self._ruler.par
        self._warm = 1 / (1 + 2 / self.box.dim + min(promise / COLD_GAIN, 100) ** 3)
        return pooled

    def _move(self, pooled: Pooled, width: Floats) -> None:
        start, centre = self.box.start, self.centre - self.box.start
        # If probes cost more than the model explains, its bends are too low and its step too long.
        step = (self._belief.best - pooled.place) * math.exp(-SHRINK * max(self._probes.brake, 0))
        best = pooled.place + step
        # The centre overshoots, so that the mean of its places gets there. This is what speeds up
        # the flat directions of parameters that interact.
        goal = pooled.place + step * OVERSHOOT * (1 - 2 / (self.generation + 4))
        centre = centre + STRIDE * np.clip(goal - centre, -width, width)
        self.centre = self.box.clip(start + centre)
        # Beyond the probes there may be a wall that no slope foretells.
        near = np.minimum(centre - REACH * width, 0), np.maximum(centre + REACH * width, 0)
        self._answer = self.box.clip(start + np.clip(best, *near))

    def _line_up(self) -> Race | None:
        """The race, if it is time for it. One whose runners are in doubt begins early."""
        if self.asked < self._earliest_race or not self.generation:
            return None
        moves = LENGTHS[:, None] * (self._answer - self.box.start)
        runners = np.array([self.box.snap(self.box.start + move) for move in moves])
        moves *= runners != self._start  # a move that rounds to nothing gains nothing
        promised = np.array([self._belief.gain(move) for move in moves])
        doubt = suspicion(promised[0] / self._ruler.par, float(moves[0] @ moves[0]))
        if self.asked < self._searching and doubt < 0.5:
            return None
        return Race(runners, promised, doubt, self._ruler.noise, self.budget.games)

    def _judge(self, race: Race, fitness: Floats) -> None:
        race.record(self._ruler.leads(fitness, self.rounds), self.rounds)
        winner = race.winner()
        self._answer = self.box.start if winner is None else race.runners[winner]
