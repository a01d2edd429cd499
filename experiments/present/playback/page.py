"""What all playback pages share: the board, the scoreboard and the slider."""

import json
from pathlib import Path
from typing import Any

from bottune.core.files import write_file
from bottune.experiments.present.markup import page, tag

HERE = Path(__file__).parent
SPEEDS = (2, 8, 25, 60)  # turns a second


def write_page(path: Path, script: str, title: str, outcome: str, game: dict[str, Any]) -> None:
    """`script` names the file here that draws `game`; player.js says what it must define."""
    speeds = [tag("option", f"{speed} a second", value=str(speed)) for speed in SPEEDS]
    controls = tag(
        "div",
        tag("button", "Play", id="play"),
        tag("input", id="slider", type="range", min="0", value="0", aria_label="Turn"),
        tag("output", id="clock", for_="slider"),
        tag("select", *speeds, id="speed", aria_label="Speed"),
        id="controls",
    )
    side = tag(
        "aside",
        tag("table", id="scores"),
        tag("p", id="chart-title"),
        tag("canvas", id="chart", width="720", height="260", aria_labelledby="chart-title"),
        tag("p", id="legend"),
        tag("p", "Space plays and pauses. The arrow keys step."),
    )
    board = tag("canvas", id="board", role="img", aria_label="The board")
    body = tag(
        "main", tag("h1", title), tag("p", outcome), controls, tag("div", board, side, id="game")
    )
    data = json.dumps(game, separators=(",", ":")).replace("<", "\\u003c")  # no </script> in a name
    scripts = [(HERE / name).read_text(encoding="utf-8") for name in ("player.js", script)]
    program = "\n".join(['"use strict";', f"const GAME = {data};", *scripts])
    write_file(path, page(title, (HERE / "player.css").read_text(), body, script=program))
