"""Version 1 of `cma`, which takes all scores to be noisy."""

from bottune.optimize.optimizers.cma import NoisyCma


class Cma(NoisyCma):
    version = 1
