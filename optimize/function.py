"""A bare function as a task without seats or rivals."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from bottune.core.arrays import Floats, Ints
from bottune.core.errors import InputError
from bottune.core.parameters import Integer
from bottune.core.space import Params, Space
from bottune.core.task import Matches, Results, Task, by_candidate
from bottune.core.wording import counted

# (params, seeds) to a score for each seed, or (params, seed) to one score.
Play: TypeAlias = Callable[[Params, Any], Any]
ONE_AT_A_TIME = ", or name the argument seed to get them one at a time"


class FunctionTask(Task):
    name = "function"
    batch_size = 1024
    _is_function = True

    def __init__(self, function: Play, space: Space, parallel: int = 1) -> None:
        self._function, self.space, self._parallel = function, space, parallel
        self._one_game = False
        with suppress(ValueError, TypeError):  # a built-in may have no signature
            self._one_game = list(inspect.signature(function).parameters)[1:2] == ["seed"]

    def _batches(self, matches: Matches, workers: int) -> Iterator[Matches]:
        # The cuts ignore `workers`: a function may well seed one generator with all its seeds.
        size = self.batch_size
        if self._parallel > 1:
            size = min(size, max(1, len(matches) // (2 * self._parallel)))
        for own in by_candidate(matches):
            for cut in range(0, len(own), size):
                yield own[cut : cut + size]

    def params(self, matches: Matches) -> Params:
        return params_of(self.space, matches)

    def play(self, matches: Matches) -> Results:
        return Results(as_scores(self._call(matches, matches.seeds), len(matches), "the function"))

    def _call(self, matches: Matches, seeds: Ints) -> Any:
        if not self._one_game:
            return self._function(self.params(matches), seeds.copy())
        try:
            return [self._function(self.params(matches), seed) for seed in seeds.tolist()]
        except (TypeError, AttributeError) as error:
            if "'int'" not in str(error):
                raise
            # Release 0.1.0 passed an array whatever the argument's name, and this may want one.
            with suppress(Exception):
                return as_scores(self._function(self.params(matches), seeds.copy()), len(seeds), "")
            raise


class FixedValues(FunctionTask):
    """A function that plays with one of a few dicts, which need no bounds. A row is its place."""

    def __init__(self, function: Play, values: Sequence[Params]) -> None:
        super().__init__(function, Space(place=Integer(0, 0, len(values) - 1)), parallel=32)
        self._values = values

    def params(self, matches: Matches) -> Params:
        return dict(self._values[super().params(matches)["place"]])

    def play(self, matches: Matches) -> Results:
        scores = super().play(matches).scores
        are_wins = np.isin(scores[np.isfinite(scores)], (0, 0.5, 1)).all()
        return Results(scores, scores if are_wins else None)


def params_of(space: Space, matches: Matches) -> Params:
    """What the one candidate of these matches is passed."""
    return space.active(space.unpack(matches.weights[matches.candidates[0]]))


def as_scores(returned: object, seeds: int, source: str, hint: str = ONE_AT_A_TIME) -> Floats:
    """One number for each seed. A column, or arrays of one element, are as good as a list."""
    if isinstance(returned, Iterator):
        returned = list(returned)
    with suppress(TypeError, ValueError):
        if isinstance(returned, list) and any(isinstance(each, np.ndarray) for each in returned):
            returned = [np.asarray(each).item() for each in returned]
        scores = np.array(returned, np.float64)
        if scores.size == seeds == max(scores.shape):
            return scores.ravel()
    raise InputError(
        f"{source} got {counted(seeds, 'seed')} and returned {returned!r:.40};"
        f" return one number for each seed{hint}"
    )
