"""The continuous box that optimizers search, and its mapping to weights.

A real parameter is an axis from 0 to 1. An integer with few values gets a shorter axis, so that
a usual step reaches the next value. A choice gets one short axis per option; the highest wins.
"""

import math
from dataclasses import dataclass

import numpy as np

from bottune.core.arrays import Floats
from bottune.core.errors import InputError
from bottune.core.parameters import Choice, Integer, Parameter, Real
from bottune.core.space import Space

MOST_PARAMETERS = 200
MOST_AXES = 1000
LONGEST_STEP = 0.25  # between neighbouring integers, and the length of an option's axis
CHOSEN, UNCHOSEN = 0.15, 0.1  # a start's lead over the other options
OPTION_DITHER = 0.1


@dataclass(frozen=True)
class Axes:
    """Where one tunable parameter lives."""

    name: str
    parameter: Parameter
    column: int  # in a row of weights
    first: int  # axis
    count: int
    length: float

    @property
    def span(self) -> slice:
        return slice(self.first, self.first + self.count)


class Box:
    def __init__(self, space: Space, start: Floats) -> None:
        """`start` is a row of weights; it also gives frozen parameters their values."""
        self.layout: list[Axes] = []
        self.dim = 0
        for column, (name, parameter) in enumerate(space.items()):
            if parameter.tunable:
                count = len(parameter.choices) if isinstance(parameter, Choice) else 1
                self.layout.append(
                    Axes(name, parameter, column, self.dim, count, _length(parameter))
                )
                self.dim += count
        if not self.layout:
            raise InputError("there is nothing to tune; give a parameter that is not frozen")
        if len(self.layout) > MOST_PARAMETERS or self.dim > MOST_AXES:
            raise InputError(
                f"the limit is {MOST_PARAMETERS} tunable parameters, and {MOST_AXES} with each"
                " option of a choice counted; freeze some"
            )
        self.upper = np.concatenate([np.full(axes.count, axes.length) for axes in self.layout])
        self.start = np.concatenate([_place(axes, start[axes.column]) for axes in self.layout])
        self._start_weights = start

    def clip(self, points: Floats) -> Floats:
        return np.clip(points, 0.0, self.upper)

    def decode(self, points: Floats, dither: Floats | None = None) -> Floats:
        """Rows of weights for rows of points.

        `dither`, uniform in [0, 1), rounds at random. That turns the flat steps of integers and
        choices into slopes that an optimizer can feel. Without it, rounding is to the nearest.
        """
        points = self.clip(points)
        dither = np.full_like(points, 0.5) if dither is None else dither
        weights = np.tile(self._start_weights, (len(points), 1))
        for axes in self.layout:
            if isinstance(axes.parameter, Choice):
                leads = points[:, axes.span] + OPTION_DITHER * dither[:, axes.span]
                weights[:, axes.column] = leads.argmax(axis=1)
                continue
            position = points[:, axes.first]
            values = _value(axes.parameter, position / axes.length)
            if isinstance(axes.parameter, Integer):
                values = np.floor(values + dither[:, axes.first])
            moved = position != self.start[axes.first]  # an unmoved value stays exact
            bounded = np.clip(values, axes.parameter.low, axes.parameter.high)
            weights[moved, axes.column] = bounded[moved]
        return weights

    def weights(self, point: Floats) -> Floats:
        return self.decode(point[None])[0]

    def by_parameter(self, widths: Floats) -> Floats:
        """Widths along axes as shares of each parameter's range; 0 where it is frozen."""
        shares = np.zeros(len(self._start_weights))
        for axes in self.layout:
            shares[axes.column] = widths[axes.first] / axes.length
        return shares


def _length(parameter: Parameter) -> float:
    if isinstance(parameter, Choice):
        return LONGEST_STEP
    if isinstance(parameter, Integer):
        return min(1.0, LONGEST_STEP * (parameter.high - parameter.low))
    return 1.0


def share_of_range(parameter: Real | Integer, value: float) -> float:
    """How far `value` lies from low to high, on the scale that is searched."""
    scale = math.log if parameter.log else float
    return (scale(value) - scale(parameter.low)) / (scale(parameter.high) - scale(parameter.low))


def _place(axes: Axes, weight: float) -> Floats:
    if isinstance(axes.parameter, Choice):
        return np.where(np.arange(axes.count) == weight, CHOSEN, UNCHOSEN)
    return np.array([axes.length * share_of_range(axes.parameter, weight)])


def _value(parameter: Real | Integer, share: Floats) -> Floats:
    low, high = parameter.low, parameter.high
    if parameter.log:
        inside = np.exp(math.log(low) + share * (math.log(high) - math.log(low)))
    else:
        inside = low + share * (high - low)
    return np.where(share <= 0, low, np.where(share >= 1, high, inside))
