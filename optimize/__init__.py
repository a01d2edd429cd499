"""Tuning under game noise. `__all__` is bottune's public API for that; see docs/python.md.

The names under `TYPE_CHECKING` are private to the project, and load when `experiments/` asks.
"""

from typing import TYPE_CHECKING

from bottune.core.errors import InputError, RunError
from bottune.core.lazy import lazy_exports
from bottune.core.parameters import Array, Choice, Integer, Real
from bottune.core.space import Space
from bottune.core.task import Failure, Matches, Results, Task
from bottune.optimize.leagues.api import league
from bottune.optimize.measuring import compare, evaluate
from bottune.optimize.runs.run import Result, Run, load_run
from bottune.optimize.study import Study
from bottune.optimize.tuning import tune

if TYPE_CHECKING:
    from bottune.optimize.leagues.arena import Arena, Finish, TaskArena, key_of
    from bottune.optimize.leagues.blocks import FAILED, NO_SEAT
    from bottune.optimize.leagues.standings import League, Meeting, Rating, load_league
    from bottune.optimize.measure import strength
    from bottune.optimize.measure.comparison import Comparison
    from bottune.optimize.measure.forecast import forecast
    from bottune.optimize.measure.records import Gain, Part
    from bottune.optimize.measure.scores import gains, judge_sides
    from bottune.optimize.measure.sprt import BOUND, MODELS
    from bottune.optimize.measure.statistics import estimate_gain, judge, student
    from bottune.optimize.measure.strength import sign
    from bottune.optimize.measuring import Evaluation
    from bottune.optimize.opening import check_vacant, staleness
    from bottune.optimize.optimizers import CLASSES, optimizer_class
    from bottune.optimize.runs import database, lock, tables
    from bottune.optimize.runs.lock import LOCK, busy
    from bottune.optimize.runs.records import Candidates, FailedMatch, Generation, Leg
    from bottune.optimize.runs.run import WEIGHTS
    from bottune.optimize.runs.store import FILE, NotATuningRun, Store
    from bottune.optimize.runs.tables import Block, Table
    from bottune.optimize.search.leg import Search
    from bottune.optimize.search.outcomes import Outcomes
    from bottune.optimize.search.schedule import Schedule, draw_schedule, fixed_rivals
    from bottune.optimize.search.seeds import Purpose
    from bottune.optimize.settings import (
        LIMITS,
        MOST_MEASURED_GAMES,
        Settings,
        library_version,
        usual_optimizer,
    )
    from bottune.optimize.workers.batches import Workers
    from bottune.optimize.workers.choice import MOST_WORKERS, cores, evaluating, open_workers
    from bottune.optimize.workers.evaluator import Evaluator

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

__getattr__ = lazy_exports(__name__)
