from bottune.core.errors import InputError
from bottune.core.parameters import Choice, Integer, Real
from bottune.core.space import Space
from bottune.optimize._task import Failure, Matches, Results, Task

__all__ = [
    "Choice",
    "Failure",
    "InputError",
    "Integer",
    "Matches",
    "Real",
    "Results",
    "Space",
    "Task",
]
