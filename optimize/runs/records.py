"""What a run stores. docs/formats.md describes the file."""

from dataclasses import dataclass, field
from typing import Any

from bottune.core.arrays import Floats


@dataclass(frozen=True)
class Identity:
    """What a weight file says about its task, and how the command line rebuilds that."""

    task: str
    agent: str = "custom"
    agent_version: int = 1
    options: dict[str, Any] = field(default_factory=dict)
    command: str = ""
    source: dict[str, Any] | None = None  # None for a run begun from Python


@dataclass(frozen=True)
class Leg:
    """A stretch of a run under one schedule. Each starts from the answer before it."""

    leg: int
    first_generation: int
    first_games: int
    games: int  # the run's total at its end
    versions: dict[str, str]
    settings: dict[str, Any]  # the optimizer's, resolved
    note: str  # why it is no exact continuation, if it is not


@dataclass(frozen=True)
class Generation:
    generation: int
    leg: int
    games: int  # the run's total so far
    fitness: float | None
    score: float | None
    win_rate: float | None
    strength: float | None  # fitness against fixed rivals, where it was measured
    strength_error: float | None
    strength_games: int
    failures: int
    tied: bool
    seconds: float
    playing_seconds: float
    centre: Floats  # weights
    spread: Floats  # shares of each parameter's range
    answer: Floats  # weights


@dataclass(frozen=True)
class Candidates:
    """One generation's candidates, flattened."""

    generation: int
    games: int  # each
    points: Floats  # as the optimizer proposed them
    weights: Floats  # as they were played
    fitness: Floats
    scores: Floats


@dataclass(frozen=True)
class FailedMatch:
    generation: int
    candidate: int
    seed: int
    message: str
    command: str
    output: str
