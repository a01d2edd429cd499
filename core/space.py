"""A set of named parameters, and its values as a dict or as the float row that kernels read."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from bottune.core.arrays import Floats
from bottune.core.errors import InputError, pick
from bottune.core.parameters import Choice, Integer, Parameter, Real, Value

Params: TypeAlias = dict[str, Any]


class Space(Mapping[str, Parameter]):
    """Named parameters, in order: `Space(greed=Real(0.5, 0, 1))` or `Space({"a[2]": ...})`."""

    def __init__(
        self, parameters: Mapping[str, Parameter] | None = None, /, **named: Parameter
    ) -> None:
        self._parameters = {**(parameters or {}), **named}
        for name, parameter in self._parameters.items():
            if not isinstance(name, str) or not name:
                raise InputError(f"parameter name {name!r} is no text; name it with a string")
            if not isinstance(parameter, Real | Integer | Choice):
                raise InputError(f"parameter {name!r} must be a Real, an Integer or a Choice")

    def __getitem__(self, name: str) -> Parameter:
        return self._parameters[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._parameters)

    def __len__(self) -> int:
        return len(self._parameters)

    def __repr__(self) -> str:
        return f"Space({self._parameters!r})"

    @property
    def start(self) -> Params:
        return {name: parameter.start for name, parameter in self.items()}

    @property
    def dtype(self) -> np.dtype[np.void]:
        """A record over a packed row. Every field is a float; a choice holds its index."""
        return np.dtype([(name, "f8") for name in self])

    def check(self, values: Mapping[str, object], kind: str = "parameter") -> Params:
        """All values by name, checked and in their own types. Missing ones take their start."""
        checked: dict[str, Value] = {}
        for spelling, value in values.items():
            name = pick(kind, spelling, self)
            if name in checked:
                raise InputError(f"{kind} {name!r} is given twice; keep one")
            try:
                checked[name] = self[name].check(value)
            except InputError as error:
                raise InputError(f"{kind} {name!r}: {error}") from None
        return self.start | checked

    def pack(self, values: Mapping[str, object]) -> Floats:
        """Values by name as one row of weights."""
        checked = self.check(values)
        return np.array([each._pack(checked[name]) for name, each in self.items()], np.float64)

    def unpack(self, weights: Floats) -> Params:
        """One row of weights as values by name."""
        pairs = zip(self._parameters.items(), weights.tolist(), strict=True)
        return {name: parameter._unpack(weight) for (name, parameter), weight in pairs}


def starting_from(space: Space, values: Mapping[str, object]) -> Space:
    """The same space with other start values."""
    start = space.check(values)
    return Space({name: replace(each, start=start[name]) for name, each in space.items()})
