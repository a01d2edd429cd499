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
from bottune.optimize.optimizers.polish.priors import LOG_BENDS
from bottune.optimize.optimizers.polish.probes import Probes, Steps
from bottune.optimize.optimizers.polish.race import LENGTHS, Promise, Race, suspicion
from bottune.optimize.optimizers.polish.recipe import (
    AXIS_COST,
    CLAIM,
    MAX_WIDTH,
    OVERSHOOT,
    PROBE_COST,
    SCOUTING,
    STRIDE,
    Case,
)
from bottune.optimize.optimizers.polish.ruler import Ruler
from bottune.optimize.optimizers.polish.scouts import Jumps, Scouts
from bottune.optimize.optimizers.polish.slopes import Pooled, Slopes

MOST_GENERATIONS = 200
MOST_CANDIDATES = 400  # in a generation, by default; further games go to each of them
PATIENCE = 24  # probes that tie in a row before steps may double

# All fitted.
GENERATIONS = 60  # at the usual budget
COLD_GAIN = 0.03  # what a start must promise to be taken for a guess, in pars
RAMP = -0.31  # the power of the run's progress by which the probes' cost changes
FIRST_SCOUTS, LATE_SCOUTS, COLD_SCOUTS = 1.15, 0.06, 0.75
NEED = 0.53  # scouts are half as many where the widest probe would cost this share of the wanted
GAUGES, GAUGES_IN_DUELS, GAUGES_AMID_LUCK, GAUGES_AMID_TIES = 0.01, 0.02, 0.04, 0.25
RACE = 0.03
LONG_RACE, LONG_RACE_GAMES = 6, 2400  # one in doubt is up to so many times as long, and so long
LONG_RACE_IF_GRADED = 8
QUIET_COST = 4.0
OPENING = 4.76  # how many times duller an axis may be taken for than a generation ago
SHRINK = 0.15  # of the step, for each unit of the probes' brake
REACH = 1.12  # widths beyond the centre that the answer may lie


class Plan(NamedTuple):
    steps: Steps
    jumps: Jumps


class Polish(Optimizer):
    version = 2
    mirrored = True
    most_axes = None
    strength_share = 0.02

    def _shape(self) -> tuple[float, float]:
        games = self.budget.games  # a new leg learns afresh, so earlier games do not count
        generations = min(GENERATIONS * (games / USUAL_GAMES) ** 0.25, games / 12, MOST_GENERATIONS)

        def population(count: int) -> int:
            return max(2, int(games / count / math.ceil(games / count / MOST_CANDIDATES)) // 2 * 2)

        # Of the nearby counts, the one that leaves the fewest games unplayed.
        nearby = range(max(1, round(0.93 * generations)), round(1.07 * generations + 0.5) + 1)
        count = min(nearby, key=lambda each: games % (each * population(each)))
        return fit_wide(count * self.budget.total / games, population(count), self.box.dim)

    def _defaults(self) -> dict[str, Parameter]:
        case = self._case = Case(self.budget.games, self.box.dim, self.budget.duels)
        return {
            "probe_cost": positive(PROBE_COST.at(case), 10.0),
            "max_width": positive(MAX_WIDTH.at(case)),
            "scouting": positive(SCOUTING.at(case)),
            "race": Real(RACE / max(1, case.games / USUAL_GAMES) ** 0.25, 0.0, 0.9),
        }

    def _begin(self) -> None:
        box, duels = self.box, self.budget.duels
        low, high = -box.start, box.upper - box.start
        self._start = box.snap(box.start)  # as the race plays it
        self._ruler, self._belief = Ruler(duels), Belief(box.steps, duels)
        self._probes, self._scouts = Probes(low, high, duels), Scouts(low, high, duels)
        self._slopes = Slopes(-self._start, box.upper - self._start)
        self._bend = np.zeros(box.dim)  # each axis's likely one, which falls only slowly
        self._ties = 0.0  # probes that tied lately
        racing = self.generations * self.settings["race"]
        racing = min(max(round(racing), racing > 0 and self.generations > 4), self.generations - 1)
        self._searching = self.generations - racing
        self._race: Race | None = None
        self._answer = box.start

    @property
    def answer(self) -> Floats:
        return self._answer

    @property
    def racing(self) -> bool:
        return self._race is not None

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
        """Probes start narrow, and widen as the scouts report."""
        settings, belief, case = self.settings, self._belief, self._case
        centre, noise = self.centre - self.box.start, self._ruler.noise
        # Without luck the noise shrinks with the steps, and steps that follow it down would crawl.
        noise *= QUIET_COST**self._ruler.is_quiet
        progress = min(1, (self.asked + 0.5) / self._searching)
        cost = settings["probe_cost"] * PROBE_COST.cold**case.cold * noise
        cost *= (2 * progress + 0.1) ** RAMP
        self._bend = np.maximum(np.exp(belief.bends @ LOG_BENDS), self._bend / OPENING)
        doublings = min(self._ties / PATIENCE, 10)
        widest = np.minimum(settings["max_width"] * 2**doublings, self.box.upper / 2)
        scouts, gauges = self._share_out(rng, progress, cost / (self._bend @ widest**2))
        widest = np.minimum(widest, np.sqrt(AXIS_COST.at(case) * case.haste * noise / self._bend))
        claims = belief.stakes(centre) ** (CLAIM.at(case) / case.haste)
        width = self._probes.widths(cost, claims, self._bend, widest)
        # On a plateau the model has nothing to say, so steps grow until they cross it.
        width = np.minimum(width * 2 ** max(doublings - 3, 0), self.box.upper)
        probes = self.population // 2 - scouts - gauges
        steps = self._probes.send(rng, probes, gauges, centre, width, cost)
        self.spread = steps.width
        floor = self._ruler.floor
        return Plan(steps, self._scouts.send(rng, scouts, centre, belief.bends, self._bend, floor))

    def _share_out(self, rng: np.random.Generator, progress: float, room: float) -> tuple[int, int]:
        """How many pairs are scouts, and how many gauges.

        Scouts are most of the first pairs and few of the last. They are hardly needed if there is
        much `room`: the wanted cost of a probe, over that of the widest one.
        """
        pairs, scouting = self.population // 2, self.settings["scouting"]
        share = FIRST_SCOUTS * math.exp(-progress / scouting) + LATE_SCOUTS * scouting
        share *= COLD_SCOUTS**self._case.cold / (1 + (NEED * room) ** 2)
        share *= not self._ruler.is_quiet  # their model of a floor needs luck
        scouts = max(0, min(int(pairs * share + rng.random()), pairs - 2))
        share = GAUGES_AMID_LUCK if self._probes.needs_gauges else GAUGES
        share = GAUGES_IN_DUELS if self.budget.duels else share
        # Probes also tie if both sides are routed, which only a gauge tells from a plateau.
        share = GAUGES_AMID_TIES if self._ties > PATIENCE else share
        return scouts, min(int(pairs * share + rng.random()), pairs - 1 - scouts)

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
        tied = not reading.leads[:stepped].any() and not reading.void.any()
        self._ties = self._ties + steps.probes if tied else self._ties / 2
        with one_thread():
            centres = self._scouts.weigh(jumps, reading[stepped:], self._belief.bends)
            trust = self._probes.gauge(steps, reading[:stepped], centres, jumps.floor)
            # Probes that all lose look quiet, but are no more exact for that.
            least = 0.7 * min(self._scouts.misfit.value, 2 * self._ruler.noise**2)
            self._slopes.add(self._probes.measure(steps, reading, least, trust))
            centre = self.centre - self.box.start
            pooled = self._slopes.pool(centre, self._bend, jumps.floor, steps.cost, self._case)
            if self._ruler.is_fading:
                self._belief.hold_bends()
            self._belief.update(
                pooled, self._scouts.log_likelihood(pooled.steepest), self._ruler.par
            )
            self._ruler.climbed = max(self._ruler.climbed, self._belief.gain(centre))
            move = self.box.clip(self.box.start + self._belief.best) - self.box.start
            promise = self._belief.gain(move) / self._ruler.par
        odds = 2 / self.box.dim + min(max(promise, 0) / COLD_GAIN, 100) ** 3
        self._case = self._case._replace(cold=odds / (1 + odds))
        return pooled

    def _move(self, pooled: Pooled, width: Floats) -> None:
        start, centre = self.box.start, self.centre - self.box.start
        # If probes cost more than the model explains, its bends are too low and its step too long.
        step = (self._belief.best - pooled.place) * math.exp(-SHRINK * max(self._probes.brake, 0))
        # The centre overshoots, so that the mean of its places gets there. This is what speeds up
        # the flat directions of parameters that interact.
        goal = pooled.place + step * OVERSHOOT.at(self._case) * (1 - 2 / (self.generation + 4))
        stride = STRIDE.at(self._case) * self._case.haste**0.4
        centre = centre + stride * np.clip(goal - centre, -width, width)
        self.centre = self.box.clip(start + centre)
        # Beyond the probes there may be a wall that no slope foretells.
        near = centre - REACH * width, centre + REACH * width
        if not self._ruler.is_quiet:  # luck may have led the centre astray
            near = np.minimum(near[0], 0), np.maximum(near[1], 0)
        self._answer = self.box.clip(start + np.clip(pooled.place + step, *near))

    def _race_lengths(self) -> set[int]:
        """In generations."""
        least, generations = self.generations - self._searching, self.generations
        most = min(LONG_RACE * least, generations * LONG_RACE_GAMES / self.budget.games)
        most = LONG_RACE_IF_GRADED * least if self._ruler.graded else most
        most = max(least, int(min(most, generations / 3)))
        return {least, round(math.sqrt(least * most)), most}

    def _line_up(self) -> Race | None:
        """The race, if it is time for it. It begins early where a shorter one is worth less."""
        left, lengths = self.generations - self.asked, self._race_lengths()
        if not self.generation or (self.asked < self._searching and left not in lengths):
            return None
        moves = LENGTHS[:, None] * (self._answer - self.box.start)
        runners = np.array([self.box.snap(self.box.start + move) for move in moves])
        moves *= runners != self._start  # a move that rounds to nothing gains nothing
        gains, ruler = np.array([self._belief.gain(move) for move in moves]), self._ruler
        length = float(moves[0] @ moves[0])
        doubt = suspicion(gains[0] / ruler.par, length, self._probes.brake, self.box.dim)
        promise, games = Promise(gains, doubt), self.budget.games
        if self.asked < self._searching:
            shares = [each / self.generations for each in lengths if each <= left]
            best = max(sorted(shares), key=lambda s: promise.worth(ruler, games * s / 2, s))
            if best < max(shares):
                return None
        return Race(runners, promise, ruler, games)

    def _judge(self, race: Race, fitness: Floats) -> None:
        race.record(self._ruler.leads(fitness, self.rounds), self.rounds)
        winner = race.winner()
        self._answer = self.box.start if winner is None else race.runners[winner]
