"""Tuning under game noise. `__all__` is bottune's public API for that; see docs/python.md."""

from bottune.core.errors import InputError, RunError
from bottune.core.parameters import Array, Choice, Integer, Real
from bottune.core.space import Space
from bottune.core.task import Failure, Matches, Results, Task
from bottune.optimize.leagues.api import league
from bottune.optimize.measuring import compare, evaluate
from bottune.optimize.runs.run import Result, Run, load_run
from bottune.optimize.study import Study
from bottune.optimize.tuning import tune

__all__ = [
    "Array",
    "Choice",
    "Failure",
    "InputError",
    "Integer",
    "Matches",
    "Real",
    "Result",
    "Results",
    "Run",
    "RunError",
    "Space",
    "Study",
    "Task",
    "compare",
    "evaluate",
    "league",
    "load_run",
    "tune",
]
