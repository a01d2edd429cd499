"""What every export starts from."""

import os
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from bottune.core.errors import InputError
from bottune.core.files import write_file
from bottune.core.notices import log
from bottune.core.weights import WeightFile, read_weight_file
from bottune.experiments.exports import FORMATS
from bottune.experiments.runs import open_run
from bottune.optimize._lock import LOCK
from bottune.optimize._run import State
from bottune.optimize._store import FILE


@dataclass(frozen=True)
class Request:
    weights: WeightFile
    state: State | None  # None when the source is a weight file
    output: Path | None
    add: bool

    def deliver(self, text: str) -> None:
        """Write to the output file, or to stdout if there is none."""
        if self.output is None:
            print(text, end="")
        else:
            write_file(self.output, text)


def export_weights(source: str | None, form: str, output: Path | None, add: bool) -> None:
    if add and (form != "json" or output is None):
        raise InputError("--add joins sets in a weight file; use it with -o FILE and format json")
    if output and output.name in (FILE, LOCK) and os.path.exists(output.parent / FILE):
        raise InputError(f"{output} is part of a run; choose another place")
    is_file = source is not None and os.path.isfile(source) and Path(source).name != FILE
    state = None if is_file else open_run(source)
    weights = state.weight_file if state else read_weight_file(Path(str(source)))
    module, function = FORMATS[form]
    write = getattr(import_module(f"{__package__}.{module}"), function)
    write(Request(weights, state, output, add))
    for verdict in dict.fromkeys(str(each.origin.get("verdict")) for each in weights.sets):
        if verdict != "better":
            why = "have no verdict yet" if verdict == "None" else f"have the verdict {verdict!r}"
            log.warning("Warning: these weights %s, so they may not beat the start values.", why)
    if output:
        log.info("Wrote %s", output)
