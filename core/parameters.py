"""The kinds of tunable parameter."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real as Number
from typing import Any, TypeAlias

import numpy as np

from bottune.core.errors import InputError

Value: TypeAlias = float | int | str | bool

LARGEST_INTEGER = 2**53  # weights travel as float64
LARGEST_REAL = 1e300  # so that high - low stays finite


def _number(value: object, whole: bool) -> float:
    if isinstance(value, bool | np.bool_) or not isinstance(value, Number | str):
        raise InputError(f"{value!r} is not a number; give one")
    try:
        number = float(value)
    except (ValueError, OverflowError):
        raise InputError(f"{value!r} is not a number; give one") from None
    if not math.isfinite(number) or abs(number) > LARGEST_REAL:
        raise InputError(f"{value!r} is not finite or beyond ±{LARGEST_REAL:g}; give a smaller one")
    if whole and (not number.is_integer() or abs(number) >= LARGEST_INTEGER):
        raise InputError(f"{value!r} is not a whole number below 2^53; give one")
    return int(number) if whole else number


@dataclass(frozen=True)
class _Range:
    start: float
    low: float
    high: float
    _: KW_ONLY
    log: bool = False
    frozen: bool = False

    def __post_init__(self) -> None:
        for field in ("start", "low", "high"):
            object.__setattr__(self, field, _number(getattr(self, field), self._whole))
        if self.low > self.high:
            raise InputError(f"low {self.low} is above high {self.high}; swap them")
        if self.log and self.low <= 0:
            raise InputError(f"a log scale cannot reach {self.low}; make low positive")
        self.check(self.start)

    @property
    def _whole(self) -> bool:
        return isinstance(self, Integer)

    @property
    def tunable(self) -> bool:
        return not self.frozen and self.low < self.high

    def check(self, value: object) -> Value:
        """`value` in this parameter's own type; text is parsed."""
        number = _number(value, self._whole)
        if not self.low <= number <= self.high:
            raise InputError(f"{number} is out of bounds; use {self.low} to {self.high}")
        return number

    def _pack(self, value: object) -> float:
        return float(self.check(value))

    def _unpack(self, weight: float) -> Value:
        return int(weight) if self._whole else float(weight)


class Real(_Range):
    """A number from `low` to `high`. With `log`, it is searched by ratios."""


class Integer(_Range):
    """A whole number from `low` to `high`, both included."""


@dataclass(frozen=True)
class Choice:
    """One of several strings, numbers or booleans, in no order."""

    start: Value
    choices: Sequence[Value]
    _: KW_ONLY
    frozen: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.choices, str):
            raise InputError(f"choices {self.choices!r} is one string; give a list")
        choices = tuple(c.item() if isinstance(c, np.generic) else c for c in self.choices)
        for choice in choices:
            if not isinstance(choice, str | bool):
                _number(choice, whole=False)
        if not choices or len(set(choices)) < len(choices):
            raise InputError(f"choices {list(choices)} is empty or repeats; list each one once")
        object.__setattr__(self, "choices", choices)
        object.__setattr__(self, "start", self.check(self.start))

    @property
    def tunable(self) -> bool:
        return not self.frozen and len(self.choices) > 1

    def check(self, value: object) -> Value:
        """The choice that `value` is or spells."""
        spelt = [choice for choice in self.choices if choice == value] or [
            choice for choice in self.choices if str(choice).lower() == str(value).strip().lower()
        ]
        if len(spelt) != 1:
            listed = ", ".join(map(repr, self.choices))
            raise InputError(f"{value!r} is not a choice; use one of {listed}")
        return spelt[0]

    def _pack(self, value: object) -> float:
        return float(self.choices.index(self.check(value)))

    def _unpack(self, weight: float) -> Value:
        return self.choices[int(weight)]


Parameter: TypeAlias = Real | Integer | Choice


def describe(parameter: Parameter) -> dict[str, Any]:
    """The parameter as JSON, in the words of a config's `[parameters]` table."""
    if isinstance(parameter, Choice):
        return {"type": "choice", **vars(parameter), "choices": list(parameter.choices)}
    return {"type": "int" if isinstance(parameter, Integer) else "float", **vars(parameter)}


def rebuild(description: dict[str, Any]) -> Parameter:
    fields = dict(description)
    kinds: dict[str, type[Parameter]] = {"float": Real, "int": Integer, "choice": Choice}
    return kinds[fields.pop("type")](**fields)
