"""Ready-made runners: the arguments and result format of referees that users already have."""

from collections.abc import Sequence
from dataclasses import dataclass

from bottune.experiments.external import results
from bottune.experiments.external.templates import PLACEHOLDER


@dataclass(frozen=True)
class Runner:
    arguments: Sequence[str]  # groups of words
    result: results.Format
    direction: str = "max"
    param_format: str = "{name}={value}"
    players: Sequence[int] = (1, 2, 3, 4)

    def complete(self, command: list[str]) -> list[str]:
        """The command, and each group of arguments whose flag or last placeholder it lacks."""
        names = (name for _, name in PLACEHOLDER.findall(" ".join(command)))
        used = {f"{{{name.lower().partition('.')[0]}}}" for name in names}
        groups = [group.split() for group in self.arguments]
        missing = [
            g for g in groups if g[-1] not in used and not (g[0][0] == "-" and g[0] in command)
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
