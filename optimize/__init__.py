"""Tuning under game noise. The names below are bottune's whole public API; see docs/python.md."""

from bottune.core.errors import InputError, RunError
from bottune.core.parameters import Array, Choice, Integer, Real
from bottune.core.space import Space
from bottune.core.task import Failure, Matches, Results, Task
from bottune.optimize.api import tune
from bottune.optimize.runs.run import Result, Run, load_run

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
    "Task",
    "load_run",
    "tune",
]
