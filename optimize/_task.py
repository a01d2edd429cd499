"""What can be tuned: a space, and a way to play a batch of matches."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bottune.core.arrays import Floats, Ints
from bottune.core.space import Space


@dataclass(frozen=True)
class Matches:
    """A batch of matches. Entry i of `seeds`, `seats`, `candidates` and `rivals` is one match.

    `weights` holds one row for each set of values; `space.unpack(row)` gives them by name.
    `candidates` are rows of it. A rival fills all other seats: r >= 0 is a row of `weights`,
    and r < 0 is `task.opponents[~r]`. Tasks without rivals ignore it.
    """

    weights: Floats
    seeds: Ints
    seats: Ints
    candidates: Ints
    rivals: Ints

    def __len__(self) -> int:
        return len(self.seeds)

    def __getitem__(self, part: slice | Ints) -> "Matches":
        columns = (self.seeds, self.seats, self.candidates, self.rivals)
        return Matches(self.weights, *(column[part] for column in columns))


@dataclass(frozen=True)
class Failure:
    """Why a match gave no result, and a shell command that shows it again, if there is one."""

    message: str
    command: str = ""
    output: str = ""


@dataclass(frozen=True)
class Results:
    """The candidate's result in each match. A score that is not finite marks a failed one.

    `scores` are in the game's own unit. `wins` are 1, 0.5 or 0, where games have winners.
    `margins` are what tuning maximises, if that is not the score: a lead over the rival, say.
    `failures` explains failed matches, by their place in the batch.
    """

    scores: Floats
    wins: Floats | None = None
    margins: Floats | None = None
    failures: Mapping[int, Failure] = field(default_factory=dict)


class Task(ABC):
    """Subclass it, set `space` and write `play`. The other attributes have defaults."""

    space: Space
    name: str = "task"
    seats: int = 1
    opponents: Sequence[str] = ()  # fixed rivals, by name
    duels: bool = False  # whether a rival may be a row of weights
    lower_is_better: bool = False
    unit: str = "score"
    margin_unit: str = ""  # set it if results have margins
    batch_size: int = 64  # most matches in one call; keep a call well under a second

    @abstractmethod
    def play(self, matches: Matches) -> Results:
        """Play the batch. A result may depend on its own match only. Called from many threads."""

    def prepare(self) -> None:  # noqa: B027
        """Compile or check what `play` needs. Called once, before anything is written."""

    def cancel(self) -> None:  # noqa: B027
        """Make the calls to `play` that are under way return soon. Called on an interrupt."""

    def versions(self) -> Mapping[str, str]:
        """What results depend on, such as rules or a bot's file. Resuming names what changed."""
        return {}
