"""Tuning under game noise. The names below are bottune's whole public API; see docs/python.md."""

from bottune.core.errors import InputError
from bottune.core.parameters import Choice, Integer, Real
from bottune.core.space import Space
from bottune.optimize._errors import RunError
from bottune.optimize._run import Result, Run, load_run
from bottune.optimize._task import Failure, Matches, Results, Task
from bottune.optimize._tune import tune

__all__ = [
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
