"""Probes step all axes at once, up or down at random, to measure slopes (Spall, 1992).

A step of w on an axis of bend b costs b·w². Wider steps measure more until games stop telling bad
from worse, and misplace a lopsided peak. So there is a wanted cost, which the axes share.
"""

from dataclasses import dataclass

import numpy as np

from bottune.core.arrays import Floats
from bottune.optimize.optimizers.base import signs
from bottune.optimize.optimizers.polish.ruler import MeanSquare, Reading
from bottune.optimize.optimizers.polish.slopes import Measured

# All fitted.
PASSED_ON = 20.0  # how many times its first share an axis may get
BRAKE_RATE = 0.42
BRAKE_RANGE = (-0.51, 12.0)
BRAKE_DOUBT = 46  # gauges that make their result half believed
BRAKE_MEMORY, LONGEST_MEMORY = 0.7, 100  # earlier gauges add this share of themselves to that
FLATTENED = 0.73  # two weakened sides differ less than strong ones
DISTRUST = 1.4  # of probes that cost too much


@dataclass(frozen=True)
class Steps:
    """A generation's probes, and then its gauges, which each set a probe against the centre."""

    centre: Floats
    place: Floats  # their middle, which a bound may have pushed away from the centre
    width: Floats
    directions: Floats  # (pair, axis)
    probes: int
    cost: float  # that was wanted

    def points(self) -> Floats:
        """(pair, side, axis)"""
        steps = self.width * self.directions
        points = np.stack([self.place + steps, self.place - steps], axis=1)
        points[self.probes :, 1] = self.centre
        return points


class Probes:
    def __init__(self, low: Floats, high: Floats, duels: bool) -> None:
        self._low, self._high, self._duels = low, high, duels
        self.brake = 0.0  # the log of how much more probes cost than the model thinks
        self._gauged = 0.0
        self._variance = MeanSquare()
        self._luck = MeanSquare()  # of the differences between pairs

    @property
    def needs_gauges(self) -> bool:
        """Whether pairs differ so much by their seeds that only leads can be trusted."""
        return self._duels or self._luck.value > 2 * self._variance.value

    def widths(self, cost: float, claims: Floats, bend: Floats, widest: Floats) -> Floats:
        """Share out the cost. Axes that are at their widest pass on what they cannot use."""
        offers = np.geomspace(1, PASSED_ON, 20)[:, None] * (cost * claims / claims.sum())
        offers = np.minimum(offers, bend * widest**2)
        shares = offers[np.abs(offers.sum(axis=1) - cost).argmin()]
        return np.minimum(np.sqrt(shares / bend * np.exp(-self.brake)), widest)

    def send(
        self,
        rng: np.random.Generator,
        probes: int,
        gauges: int,
        centre: Floats,
        width: Floats,
        cost: float,
    ) -> Steps:
        low, high = np.maximum(centre - width, self._low), np.minimum(centre + width, self._high)
        directions = signs(rng, probes + gauges, len(centre))
        return Steps(centre, (low + high) / 2, (high - low) / 2, directions, probes, cost)

    def gauge(self, steps: Steps, reading: Reading, centres: Floats, floor: float) -> float:
        """Steer the probes' real cost to the wanted one, and say how far to trust them.

        One touchy axis can make both sides of every probe lose, which looks like a flat field.
        `centres` are further scores of the centre.
        """
        probes, gauges = reading[: steps.probes], reading[steps.probes :]
        cost, evidence = -gauges.leads.sum() / max(1, len(gauges.leads)), float(len(gauges.leads))
        if self._duels:  # where one side's failure voids the game
            cost, evidence = cost + floor * probes.void.mean(), evidence + probes.void.sum()
        else:
            self._luck.add(np.diff(probes.scores.mean(axis=1)) * reading.rounds**0.5)
            centres = np.append(gauges.scores[:, 1], centres)
            if len(centres) and not self.needs_gauges:
                cost = centres.mean() - probes.scores.mean()
                evidence = 2 / (1 / len(centres) + 1 / probes.scores.size)
        excess = cost / (-floor * np.expm1(-steps.cost / floor)) - 1
        evidence *= reading.rounds
        excess = np.clip(excess * evidence / (evidence + BRAKE_DOUBT + self._gauged), -2, 2)
        self._gauged = min(self._gauged + BRAKE_MEMORY * evidence, LONGEST_MEMORY)
        self.brake = float(np.clip(self.brake + BRAKE_RATE * excess, *BRAKE_RANGE))
        return float(np.exp(-DISTRUST * max(excess, 0.0)))

    def measure(
        self, steps: Steps, reading: Reading, least_variance: float, trust: float
    ) -> Measured:
        """Regress the probes' leads on their steps, one axis at a time."""
        probes = reading[: steps.probes]
        if probes.leads.any():
            self._variance.add(probes.leads * probes.rounds**0.5)
        variance = max(self._variance.value, least_variance) / probes.rounds
        sides = probes.active[:, 0].astype(np.int8) + probes.active[:, 1]
        levers = steps.directions[: steps.probes] * sides
        squares = (sides * sides).sum(axis=0)
        span = steps.width * FLATTENED
        slope = probes.leads @ levers / np.maximum(squares * span, 1e-100)
        # What an axis itself does to the leads is no noise to it, if that is far beyond chance.
        explained = (slope * span) ** 2 * squares / max(probes.leads @ probes.leads, 1e-100)
        unexplained = np.clip(1 - explained + 4 / steps.probes, 0.02, 1.0)
        precision = trust * squares * span**2 / (variance * unexplained)
        return Measured(steps.place, steps.place - steps.centre, steps.width**2, slope, precision)
