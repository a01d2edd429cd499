"""The ask/tell interface, and the schedule and averaging that all optimizers share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bottune.core.arrays import Floats, Ints
from bottune.core.errors import InputError
from bottune.core.parameters import Integer, Parameter, Real
from bottune.core.space import Space
from bottune.optimize.optimizers.fitness import all_tie
from bottune.optimize.search.box import Box

USUAL_GAMES = 20_000
MOST_GENERATIONS = 400  # by default; more games then go to each candidate, not to new ones
MOST_CANDIDATES = 1_000_000
MOST_GAMES_AT_ONCE = 10_000_000


@dataclass(frozen=True)
class Budget:
    """The games of this leg, and those that earlier legs played."""

    games: int
    earlier: int = 0
    duels: bool = False

    @property
    def total(self) -> int:
        return self.games + self.earlier

    @property
    def size(self) -> float:
        """The whole run, in usual budgets. Recipes are powers of it."""
        return self.total / USUAL_GAMES

    def between(self, small: float, usual: float, large: float) -> float:
        """A setting measured at a tenth of, at, and at ten times the usual budget."""
        return float(np.interp(np.log10(self.size), [-1, 0, 1], [small, usual, large]))


class Optimizer(ABC):
    """Maximises over a box. All its luck comes through `ask`, so a stored run can be replayed."""

    version: ClassVar[int] = 1  # raised when the same fitness leads to other candidates
    libraries: ClassVar[tuple[str, ...]] = ()
    mirrored: ClassVar[bool] = False  # candidates 2i and 2i+1 are a pair, with seeds of its own
    remembers_fitness: ClassVar[bool] = False  # so its rivals must not move

    def __init__(self, box: Box, budget: Budget, overrides: Mapping[str, Any]) -> None:
        self.box, self.budget = box, budget
        self.generation = 0
        self.centre = box.start.copy()
        self.settings = self._resolve(overrides)
        self.population: int = self.settings["population"]
        self.generations: int = self.settings["generations"]
        self.groups: Ints = np.arange(self.population) // (2 if self.mirrored else self.population)
        self.spread = np.full(box.dim, float(self.settings.get("width", 0.5)))
        # Running sums of the centres' offsets. Earlier legs count as having stood at the start.
        self._sums = [np.zeros(box.dim)]
        self._earlier = round(self.generations * budget.earlier / budget.games)
        self._begin()

    @abstractmethod
    def _shape(self) -> tuple[float, float]:
        """The generations and population that suit the whole run's budget."""

    @abstractmethod
    def _defaults(self) -> dict[str, Parameter]:
        """The other settings, each starting at its default."""

    @abstractmethod
    def _begin(self) -> None:
        """Set up the search, once the settings are known."""

    @abstractmethod
    def ask(self, rng: np.random.Generator) -> Floats:
        """The next candidates, one point a row. Those outside the box are played at its edge."""

    @abstractmethod
    def _learn(self, fitness: Floats) -> None:
        """Move the centre. Not all of `fitness` ties."""

    def tell(self, fitness: Floats) -> bool:
        """Take each candidate's mean fitness, NaN if it failed. Says whether it taught anything."""
        informative = not all_tie(fitness, self.groups)
        if informative:
            self._learn(fitness)
            self._sums.append(self._sums[-1] + (self.centre - self.box.start))
        self.generation += 1
        return informative

    def recall(self, rng: np.random.Generator, points: Floats) -> bool:
        """Stand in for `ask` while replaying a run. Says whether it would propose `points`."""
        return np.array_equal(self.ask(rng), points)

    @property
    def rounds(self) -> int:
        """Games for each candidate in this generation. Over the leg they use up the budget."""
        total = self.budget.games // self.population
        done = total * self.generation // self.generations
        return total * (self.generation + 1) // self.generations - done

    @property
    def progress(self) -> float:
        """How far the whole run is, from 0 to 1."""
        return (self._earlier + self.generation) / (self._earlier + self.generations)

    @property
    def answer(self) -> Floats:
        """The mean of the latest centres, which is better than any one of them."""
        known = len(self._sums) - 1
        window = max(1, round(self.settings["averaged"] * (known + self._earlier)))
        return self.box.start + (self._sums[-1] - self._sums[max(0, known - window)]) / window

    def _resolve(self, overrides: Mapping[str, Any]) -> dict[str, Any]:
        games = self.budget.games
        generations, population = self._shape()
        share = games / self.budget.total
        generations = round(min(generations, MOST_GENERATIONS) * share)
        population = max(2, int(min(population, games)) // 2 * 2)
        settings = Space(
            generations=Integer(max(1, generations), 1, MOST_CANDIDATES),
            population=Integer(population, 2, 10_000),
            **self._defaults(),
        ).check(overrides, "optimizer setting")
        population = settings["population"]
        if population > games or (self.mirrored and population % 2):
            even = "an even number " if self.mirrored else ""
            raise InputError(f"population {population} does not fit; use {even}up to {games}")
        settings["generations"] = generations = min(settings["generations"], games // population)
        if generations * population > MOST_CANDIDATES or games > generations * MOST_GAMES_AT_ONCE:
            raise InputError(
                f"the limits are {MOST_CANDIDATES:,} candidates in all and {MOST_GAMES_AT_ONCE:,}"
                " games a generation; change generations or population"
            )
        return settings


def positive(default: float, most: float = 1.0) -> Real:
    """A setting above 0."""
    return Real(min(default, most), 1e-9, most)


def mirror(steps: Floats) -> Floats:
    """Rows s0, -s0, s1, -s1 and so on."""
    return np.stack([steps, -steps], axis=1).reshape(-1, steps.shape[1])


def signs(rng: np.random.Generator, rows: int, columns: int) -> Floats:
    return rng.integers(0, 2, (rows, columns)) * 2.0 - 1.0
