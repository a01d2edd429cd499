"""A bare function as a task without seats or rivals."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from bottune.core.arrays import Ints
from bottune.core.errors import InputError
from bottune.core.space import Params, Space
from bottune.core.task import Matches, Results, Task, by_candidate

Play: TypeAlias = Callable[[Params, Ints], ArrayLike]


class FunctionTask(Task):
    name = "function"
    batch_size = 1024

    def __init__(self, function: Play, space: Space) -> None:
        self._function, self.space = function, space

    def _batches(self, matches: Matches, workers: int) -> Iterator[Matches]:
        # The cuts ignore `workers`: a function may well seed one generator with all its seeds.
        for own in by_candidate(matches):
            for cut in range(0, len(own), self.batch_size):
                yield own[cut : cut + self.batch_size]

    def play(self, matches: Matches) -> Results:
        params = self.space.unpack(matches.weights[matches.candidates[0]])
        returned = self._function(params, matches.seeds.copy())
        if isinstance(returned, Iterator):
            returned = list(returned)
        try:
            scores = np.array(returned, np.float64)
        except (TypeError, ValueError):
            scores = None
        if scores is None or scores.shape != matches.seeds.shape:
            raise InputError(
                f"the function got {len(matches)} seeds and returned {returned!r:.40};"
                " return one number for each seed"
            )
        return Results(scores)
