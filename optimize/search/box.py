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


class _Numbers:
    """The real and integer parameters, side by side in arrays."""

    def __init__(self, layout: list[Axes]) -> None:
        found = [(a, a.parameter) for a in layout if not isinstance(a.parameter, Choice)]
        self.axes = np.array([axes.first for axes, _ in found], np.int64)
        self.columns = np.array([axes.column for axes, _ in found], np.int64)
        self._length = np.array([axes.length for axes, _ in found])
        self._log = np.array([each.log for _, each in found], bool)
        self._whole = np.array([isinstance(each, Integer) for _, each in found], bool)
        self._low = np.array([each.low for _, each in found], np.float64)
        self._high = np.array([each.high for _, each in found], np.float64)
        self._from = np.array([_scaled(each, each.low) for _, each in found])
        self._to = np.array([_scaled(each, each.high) for _, each in found])

    def values(self, positions: Floats, dither: Floats) -> Floats:
        share = positions / self._length
        inside = self._from + share * (self._to - self._from)
        inside[:, self._log] = np.exp(inside[:, self._log])
        values = np.where(share <= 0, self._low, np.where(share >= 1, self._high, inside))
        rounded = np.where(self._whole, np.floor(values + dither), values)
        return np.clip(rounded, self._low, self._high)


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
        self._choices = [axes for axes in self.layout if isinstance(axes.parameter, Choice)]
        self._numbers = _Numbers(self.layout)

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
        for axes in self._choices:
            leads = points[:, axes.span] + OPTION_DITHER * dither[:, axes.span]
            weights[:, axes.column] = leads.argmax(axis=1)
        numbers = self._numbers
        values = numbers.values(points[:, numbers.axes], dither[:, numbers.axes])
        moved = (points != self.start)[:, numbers.axes]  # an unmoved value stays exact
        weights[:, numbers.columns] = np.where(moved, values, weights[:, numbers.columns])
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
    low, high = _scaled(parameter, parameter.low), _scaled(parameter, parameter.high)
    return (_scaled(parameter, value) - low) / (high - low)


def _scaled(parameter: Real | Integer, value: float) -> float:
    return math.log(value) if parameter.log else float(value)


def _place(axes: Axes, weight: float) -> Floats:
    if isinstance(axes.parameter, Choice):
        return np.where(np.arange(axes.count) == weight, CHOSEN, UNCHOSEN)
    return np.array([axes.length * share_of_range(axes.parameter, weight)])
