"""One leg of a run: ask, play, tell. Its whole state can be rebuilt from the stored candidates."""

import time

import numpy as np

from bottune.core.arrays import Floats, Ints
from bottune.core.errors import InputError
from bottune.core.task import Failure, Matches, Task
from bottune.optimize.measure.statistics import Estimate, estimate
from bottune.optimize.optimizers import optimizer_class
from bottune.optimize.optimizers.base import Budget
from bottune.optimize.runs.records import Candidates, FailedMatch, Generation
from bottune.optimize.search import seeds as _seeds
from bottune.optimize.search.box import Box
from bottune.optimize.search.rivals import Pool
from bottune.optimize.search.schedule import fixed_rivals, fixtures
from bottune.optimize.search.seeds import Purpose
from bottune.optimize.settings import Settings
from bottune.optimize.workers.evaluator import Evaluator, Outcomes

PROBE_SHARE = 0.04
MOST_PROBES = 20
FEWEST_PROBE_SEEDS = 8
TRIALS = 8  # seeds on which values must all fail to be called broken
KEPT_FAILURES = 3  # in each generation
KEPT_OUTPUT = 4000  # characters


class StartFails(InputError):
    """Even the start values give no result, so the task itself is broken."""


class Search:
    def __init__(
        self, task: Task, settings: Settings, leg: int, generation: int, games: int, start: Floats
    ) -> None:
        """Begin at `start`, when the run has `generation` generations and `games` games."""
        self._task, self._settings, self._leg = task, settings, leg
        self.generation, self.games = generation, games
        self._origin = task.space.pack({})
        self._box = Box(task.space, start)
        kind = optimizer_class(settings.optimizer)
        self._pool_moves = bool(settings.self_play) and not kind.remembers_fitness
        self.rivals = fixed_rivals(task, bool(settings.self_play) or settings.duels)

        # Fitness against moving rivals shows no progress, so probes measure it against fixed ones.
        left = settings.games - games
        lap = task.seats * len(self.rivals)
        laps = int(PROBE_SHARE * left) // lap if self._pool_moves or settings.duels else 0
        self._probes = min(MOST_PROBES, laps * len(self.rivals) // FEWEST_PROBE_SEEDS, laps)
        self._probe_games = laps // max(1, self._probes) * lap
        budget = Budget(left - self._probes * self._probe_games, games, settings.duels)
        self.optimizer = kind(self._box, budget, settings.overrides)
        self._probes = min(self._probes, self.optimizer.generations)
        self._pool = Pool(
            len(task.opponents), settings.self_play or 0.0, start, self.optimizer.generations
        )
        self._seeds_used = games
        self._has_failures = False

    @property
    def done(self) -> bool:
        return self.optimizer.generation >= self.optimizer.generations

    def replay(self, stored: Candidates) -> bool:
        """Learn from a stored generation. Says whether it is the one we would have played."""
        points = stored.points.reshape(len(stored.fitness), -1)
        if self.done or stored.games != self.optimizer.rounds:
            return False
        if not self.optimizer.recall(self._rng(), points):
            return False
        self._advance(stored.fitness)
        return True

    def step(self, evaluator: Evaluator) -> tuple[Generation, Candidates, list[FailedMatch]]:
        """Play the next generation."""
        began, playing = time.perf_counter(), evaluator.seconds
        optimizer, number, rng = self.optimizer, self.generation, self._rng()
        rounds, groups = optimizer.rounds, optimizer.groups
        points = optimizer.ask(rng)
        dither = rng.random((groups[-1] + 1, self._box.dim))[groups]
        weights = self._box.decode(points, dither)
        matches = self._matches(weights)
        outcomes = evaluator.play(matches)
        fitness, scores = _means(outcomes, groups, rounds)
        if np.isnan(fitness).all():
            self._check_start(evaluator)
        probed = self._probe_is_due()
        informative = self._advance(fitness)
        answer = self._box.weights(optimizer.answer)
        if self.done and self._has_failures and self._always_fails(evaluator, answer):
            # An average can fall between two values that work.
            distances = ((points - optimizer.answer) ** 2).sum(axis=1)
            distances[np.isnan(fitness)] = np.nan
            answer = self._origin if np.isnan(fitness).all() else weights[np.nanargmin(distances)]
        strength, strength_games = self._strength(evaluator, answer, probed, matches, outcomes)
        generation = Generation(
            generation=number,
            leg=self._leg,
            games=self.games,
            fitness=_mean(outcomes.fitness),
            score=_mean(outcomes.scores),
            win_rate=_mean(outcomes.wins),
            strength=strength.mean,
            strength_error=strength.error,
            strength_games=strength_games,
            failures=len(outcomes.failed),
            tied=not informative,
            seconds=time.perf_counter() - began,
            playing_seconds=evaluator.seconds - playing,
            centre=self._box.weights(optimizer.centre),
            spread=self._box.by_parameter(optimizer.spread),
            answer=answer,
        )
        candidates = Candidates(number, rounds, points, weights, fitness, scores)
        return generation, candidates, _failures(number, rounds, matches, outcomes)

    def _rng(self) -> np.random.Generator:
        return _seeds.generator(self._settings.seed, self.generation)

    def _matches(self, weights: Floats) -> Matches:
        """Each candidate's rounds. A group shares its seeds, seats and rivals, which all rotate."""
        rounds, groups = self.optimizer.rounds, self.optimizer.groups
        slots = (groups[:, None] * rounds + np.arange(rounds)).ravel()
        fresh = _seeds.seeds(Purpose.TUNING, self._settings.seed, self._seeds_used, slots[-1] + 1)
        turns, seats = np.divmod(self._seeds_used + slots, self._task.seats)
        candidates: Ints = np.arange(len(weights)).repeat(rounds)
        if self._settings.duels:
            return Matches(weights, fresh[slots], seats, candidates, candidates ^ 1)
        rivals = self._pool.rivals(turns)
        rivals[rivals >= 0] += len(weights)
        rows = np.concatenate([weights, self._pool.champions])
        return Matches(rows, fresh[slots], seats, candidates, rivals)

    def _probe_is_due(self) -> bool:
        at, of = self.optimizer.generation, self.optimizer.generations
        return (at + 1) * self._probes // of > at * self._probes // of

    def _advance(self, fitness: Floats) -> bool:
        optimizer = self.optimizer
        self.games += optimizer.rounds * len(fitness) + self._probe_is_due() * self._probe_games
        self._seeds_used += optimizer.rounds * int(optimizer.groups[-1] + 1)
        self.generation += 1
        self._has_failures |= bool(np.isnan(fitness).any())
        informative = optimizer.tell(fitness)
        if self._pool_moves:
            self._pool.observe(self._box.weights(optimizer.centre))
        return informative

    def _strength(
        self,
        evaluator: Evaluator,
        answer: Floats,
        probed: bool,
        played: Matches,
        outcomes: Outcomes,
    ) -> tuple[Estimate, int]:
        """Fitness against fixed rivals, and the number of games behind it."""
        if probed:  # every probe uses the same seeds, so that luck does not bend the curve
            seed = self._settings.seed
            probe = fixtures(self._task, self.rivals, self._probe_games, Purpose.PROBE, seed)
            fitness = probe.play(evaluator, self._origin, answer).fitness
            return estimate(fitness, probe.groups), len(probe)
        if self._pool_moves or self._settings.duels:
            return Estimate(None), 0
        groups = np.unique(played.seeds, return_inverse=True)[1]
        return estimate(outcomes.fitness, groups), len(played)

    def _always_fails(self, evaluator: Evaluator, weights: Floats) -> Failure | None:
        """Why `weights` fail on each of several seeds, if they do."""
        for trial in range(TRIALS):
            match = fixtures(self._task, self.rivals, 1, Purpose.PROBE, self._settings.seed, trial)
            outcomes = match.play(evaluator, self._origin, weights)
            if not outcomes.failed:
                return None
        return outcomes.failure(0)

    def _check_start(self, evaluator: Evaluator) -> None:
        if failure := self._always_fails(evaluator, self._origin):
            mend = f"see why with: {failure.command}" if failure.command else "mend the task"
            error = StartFails(
                f"every candidate and the start values fail: {failure.message}; {mend}"
            )
            error.add_note(failure.output)
            raise error


def _means(outcomes: Outcomes, groups: Ints, rounds: int) -> tuple[Floats, Floats]:
    """Each candidate's fitness and score. A seed that fails for a whole group is nobody's fault."""
    fitness, scores = outcomes.fitness.reshape(-1, rounds), outcomes.scores.reshape(-1, rounds)
    finished = np.isfinite(fitness).reshape(groups[-1] + 1, -1, rounds).sum(axis=1)
    fair = finished[groups] > 0
    with np.errstate(invalid="ignore"):
        return (
            np.where(fair, fitness, 0.0).sum(axis=1) / fair.sum(axis=1),
            np.where(fair, scores, 0.0).sum(axis=1) / fair.sum(axis=1),
        )


def _mean(values: Floats | None) -> float | None:
    return None if values is None or np.isnan(values).all() else float(np.nanmean(values))


def _failures(number: int, rounds: int, matches: Matches, outcomes: Outcomes) -> list[FailedMatch]:
    kept = []
    for index in outcomes.failed[:KEPT_FAILURES]:
        why, seed = outcomes.failure(index), int(matches.seeds[index])
        output = why.output[-KEPT_OUTPUT:]
        kept.append(FailedMatch(number, index // rounds, seed, why.message, why.command, output))
    return kept
