"""Ready-made runners: the arguments and result format of referees that users already have."""

from collections.abc import Sequence
from dataclasses import dataclass

from bottune.experiments.outside import results


@dataclass(frozen=True)
class Runner:
    arguments: Sequence[str]  # groups of words
    result: results.Format
    direction: str = "max"
    param_format: str = "{name}={value}"
    players: Sequence[int] = (1, 2, 3, 4)

    def complete(self, command: list[str]) -> list[str]:
        """The command and each group of arguments, unless it already has a word of that group."""
        given = " ".join(command).lower()
        missing = [
            group.split()
            for group in self.arguments
            if not any(
                word in command or (word.startswith("{") and word[:-1] in given)
                for word in group.split()
            )
        ]
        return command + [word for group in missing for word in group]


_LEAGUE = Runner(["{players}"], results.RANKS, players=(2, 3, 4))

RUNNERS = {
    "halite": Runner(
        ["--results-as-json", "--no-replay", "--no-logs", "-s {seed}", "-i {workdir}", "{players}"],
        results.HALITE,
        players=(2, 4),
    ),
    "psyleague": _LEAGUE,
    "cgarena": _LEAGUE,
    "clop": Runner(["{worker} {seed} {params}"], results.FORMATS["wld"], "max", "{name} {value}"),
    "irace": Runner(
        ["{call} {instance_number} {seed} {instance} {params}"],
        results.COST,
        "min",
        "--{name} {value}",
    ),
}
