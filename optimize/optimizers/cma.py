"""CMA-ES (Hansen) on the cma package, set for noise: mirrored steps and a fixed step size."""

import warnings

import numpy as np
from threadpoolctl import ThreadpoolController

from bottune.core.arrays import Floats, Ints
from bottune.core.errors import InputError
from bottune.core.parameters import Parameter, Real
from bottune.optimize.optimizers.base import Mask, Optimizer, mirror, positive, signs
from bottune.optimize.optimizers.fitness import distinct_ranks, pair_leads

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import cma

FEWEST = 4


class Cma(Optimizer):
    libraries = ("cma",)
    mirrored = True
    can_lag = False

    def _shape(self) -> tuple[float, float]:
        size = self.budget.size
        generations = 50 * size ** (0.4 if size < 1 else 0.3)
        return generations, np.clip(self.budget.total / generations, FEWEST, 50)

    def _defaults(self) -> dict[str, Parameter]:
        return {
            "width": positive(self.budget.between(0.13, 0.11, 0.09)),
            "max_width": positive(0.3),
            "covariance_rate": Real(0.3, 0.0, 2.0),
            "averaged": positive(0.4),
        }

    def _begin(self) -> None:
        if self.population < FEWEST:
            raise InputError(f"cma needs a population and games of {FEWEST} or more; raise them")
        self._threads = ThreadpoolController()  # several BLAS threads change the last bits
        self._rng = np.random.default_rng(0)
        options = {
            "popsize": self.population,
            "AdaptSigma": False,  # noise would shrink the steps until they measure nothing
            "CMA_rankmu": self.settings["covariance_rate"],
            "CMA_mirrors": 0,
            "maxstd": max(self.settings["max_width"], self.settings["width"]),
            "seed": np.nan,
            "randn": lambda *shape: self._rng.standard_normal(shape),
            "verbose": -10,
            "verb_log": 0,
            "verb_disp": 0,
            "signals_filename": "",
        }
        start = np.resize(self.centre, max(2, self.box.dim))  # the package needs two dimensions
        self._search = cma.CMAEvolutionStrategy(start, self.settings["width"], options)

    def _propose(self, rng: np.random.Generator) -> tuple[Floats, tuple[Floats, Ints]]:
        self._rng, search = rng, self._search
        with self._threads.limit(limits=1):
            search.ask()  # it must precede each tell, and it refreshes the covariance root
            directions = signs(rng, self.population // 2, search.N)
            steps = [search.sigma_vec * search.sm.transform(each) for each in directions]
        points = search.mean + search.sigma * mirror(np.array(steps))
        return points[:, : self.box.dim], (points, rng.permutation(self.population))

    def _learn(self, fitness: Floats, memo: tuple[Floats, Ints], active: Mask) -> None:
        search, dim = self._search, self.box.dim
        points, tie_breaks = memo[0].copy(), memo[1]
        points[:, :dim] = np.where(active, points[:, :dim], self.centre)
        costs = -distinct_ranks(_discount_luck(fitness), tie_breaks)
        with self._threads.limit(limits=1):
            search.tell(list(points), costs.astype(float).tolist(), check_points=False)
        self.centre = self.box.clip(search.mean[:dim])
        search.mean[:dim] = self.centre
        self.spread = np.array(search.stds[:dim])


def _discount_luck(fitness: Floats) -> Floats:
    """Shrink the differences between pairs, which played other seeds, to those within them."""
    leads = pair_leads(fitness) / 2
    levels = (fitness[0::2] + fitness[1::2]) / 2
    whole = np.isfinite(levels)
    levels = np.where(whole, levels - (levels[whole].mean() if whole.any() else 0.0), 0.0)
    within, between = np.abs(leads).mean(), np.abs(levels).mean()
    levels *= within / max(within, between)
    return np.where(np.isnan(fitness), np.nan, levels.repeat(2) + mirror(leads[:, None])[:, 0])
