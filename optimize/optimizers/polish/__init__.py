"""`polish` learns how touchy each parameter is, and moves only as far as the evidence goes.

Every pair of candidates shares its seeds, and has one of four jobs:

    probes.py   step all axes a little, to measure slopes; gauges check what those steps cost
    scouts.py   jump far on a few axes, to measure how sharply each bends
    race.py     plays the answer against the start, in the last generations

`slopes.py` pools the slopes, `belief.py` and `priors.py` turn both kinds of evidence into the best
move, and `optimizer.py` runs a generation by the rules of `recipe.py`. Positions are offsets from
the start, and scores are in the units of `ruler.py`. Constants marked "fitted" were chosen on
instances below 1000 of the problems in benchmarks/optimizers.py and benchmarks/warm_starts.py, or,
for graded scores, with benchmarks/warm_bots.py.
"""

from bottune.optimize.optimizers.polish.optimizer import Polish

__all__ = ["Polish"]
