"""What every export starts from."""

import os
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from bottune.core.errors import InputError
from bottune.core.files import write_file
from bottune.core.notices import log
from bottune.core.registry import is_game, load_game
from bottune.core.weights import WeightFile, read_weight_file
from bottune.experiments.export import FORMATS
from bottune.experiments.runs import check_outside_runs, find_folder, is_run, open_run
from bottune.optimize.runs.run import Run
from bottune.optimize.runs.store import FILE


@dataclass(frozen=True)
class Request:
    weights: WeightFile
    state: Run | None  # None unless the source is a run
    output: Path | None
    add: bool

    def deliver(self, text: str) -> None:
        """Write to the output file, or to stdout if there is none."""
        if self.output is None:
            print(text, end="")
        else:
            write_file(self.output, text)


def _read_source(source: str | None, agent: str | None) -> tuple[WeightFile, Run | None]:
    """The weights of a run, of a weight file, or those shipped for a game."""
    # The official engine's binary is called `halite` too, so only a run outranks a game's name.
    if source and is_game(source) and not is_run(find_folder(source)):
        from bottune.experiments.spec.weight_sources import load_weights

        game = load_game(source)
        return load_weights("tuned", game.name, game.find_agent(agent)), None
    if agent is not None:
        raise InputError("--agent picks a game's shipped weights; name a game, or leave it out")
    if source is not None and os.path.isfile(source) and Path(source).name != FILE:
        return read_weight_file(Path(source)), None
    state = open_run(source)
    return state.weight_file, state


def export_weights(
    source: str | None, form: str, output: Path | None, add: bool, agent: str | None = None
) -> None:
    if add and (form != "json" or output is None):
        raise InputError("--add joins sets in a weight file; use it with -o FILE and format json")
    if output:
        check_outside_runs(output)
    weights, state = _read_source(source, agent)
    module, function = FORMATS[form]
    write = getattr(import_module(f"{__package__}.{module}"), function)
    write(Request(weights, state, output, add))
    for verdict in dict.fromkeys(str(each.origin.get("verdict")) for each in weights.sets):
        if verdict != "better" and form != "optuna":
            why = "have no verdict yet" if verdict == "None" else f"have the verdict {verdict!r}"
            log.warning("Warning: these weights %s, so they may not beat the start values.", why)
    if output:
        log.info("Wrote %s", output)
