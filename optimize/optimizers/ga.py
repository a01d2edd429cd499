"""A genetic algorithm for noise: no elites, since a lucky one would never be tested again."""

import numpy as np

from bottune.core.arrays import Floats
from bottune.core.parameters import Integer, Parameter, Real
from bottune.optimize.optimizers.base import Optimizer, positive
from bottune.optimize.optimizers.fitness import distinct_ranks


class Ga(Optimizer):
    def _shape(self) -> tuple[float, float]:
        size = self.budget.size
        generations = 50 * size ** (0.4 if size < 1 else 0.3)
        return generations, np.clip(self.budget.total / generations, 4, 100)

    def _defaults(self) -> dict[str, Parameter]:
        between = self.budget.between
        return {
            "width": positive(between(0.15, 0.1, 0.1)),
            "tournament": Integer(round(between(6, 5, 3)), 2, 1000),
            "mutated": Real(max(0.2, 1 / self.box.dim), 0.0, 1.0),
            "mutation": positive(between(0.1, 0.1, 0.07)),
            "averaged": positive(0.5),
        }

    def _begin(self) -> None:
        self._parents: Floats | None = None

    def ask(self, rng: np.random.Generator) -> Floats:
        shape = (self.population, self.box.dim)
        noise = rng.standard_normal(shape)
        if self._parents is None:
            children = self.centre + self.settings["width"] * noise
        else:
            crossed = np.where(rng.random(shape) < 0.5, *self._parents)
            mutated = rng.random(shape) < self.settings["mutated"]
            children = crossed + mutated * self.settings["mutation"] * noise
        self._children = self.box.clip(children)
        self._lots = rng.permutation(self.population)
        # Evenly spaced draws select as strongly as free ones, with less genetic drift.
        slots = rng.permutation(2 * self.population).reshape(2, -1)
        self._draws = (slots + rng.random()) / slots.size
        return self._children

    def _learn(self, fitness: Floats) -> None:
        worst_first = np.argsort(distinct_ranks(fitness, self._lots))
        sound = worst_first[np.isnan(fitness).sum() :]
        # The best of k uniform draws is one draw to the power 1/k.
        places = self._draws ** (1 / self.settings["tournament"]) * len(sound)
        self._parents = self._children[sound[np.minimum(places.astype(int), len(sound) - 1)]]
        self.centre = self._parents.mean(axis=(0, 1))
        self.spread = self._children.std(axis=0)
