"""What was played with commit 73d7d36 to make the files beside this one. See README.md."""

import hashlib
import runpy

import numpy as np

from bottune.optimize import Choice, Integer, Real, Space, load_run, tune

OPTIMIZERS = ("spsa", "es", "cma", "ga", "tpe")
TABLE = "gunslinger --against dumb --against pool --self-play 0.5 --games 640 --verdict-games 72"

# Arguments of `bottune tune`.
RUNS = {
    **{f"game-{name}": f"{TABLE} --optimizer {name}" for name in OPTIMIZERS},
    **{
        f"{kind}-{name}": f"{kind}.toml --games 120 --verdict-games 20 --optimizer {name}"
        for kind in ("command", "function")
        for name in OPTIMIZERS
    },
    **{f"duels-{name}": f"{TABLE} --optimizer {name} --duels" for name in OPTIMIZERS[:3]},
    "cnn": "halite --games 24 --verdict-games 12",
    "planner": "halite --agent planner --from tuned --games 16 --verdict-games 8",
    "hackman": "hackman --games 200 --verdict-games 24",
    "battleship": "battleship --games 200 --verdict-games 20",
    "buckshot": "buckshot --games 40 --verdict-games 10",
}
PYTHON_RUNS = [f"python-{name}" for name in ("default", *OPTIMIZERS)]


def _lines(game, games, home, rivals, *options):
    weights = f" --weights weights/{home[:-1]}.json" if home.endswith("*") else ""
    head = f"{game} --games {games} --agent {home.rstrip('*')}{weights}"
    against = [f" --against {rival}" if rival else "" for rival in rivals]
    return [f"{head}{each} {option}".strip() for each in against for option in options or [""]]


# Arguments of `bottune eval`. A star stands for the weights that the agent shipped with.
GAMES = [
    *_lines("halite", 4, "cnn*", ["cnn:start", "greedy", "rammer", "idle"]),
    *_lines("halite", 4, "planner*", ["planner:start", "bully"]),
    *_lines("halite", 4, "cnn*", ["greedy"], "--set players=4", "--set players=4 --set size=64"),
    *_lines("halite", 4, "planner*", ["bully"], "--set players=4", "--set players=4 --set size=64"),
    *_lines("hackman", 40, "field*", ["field:start", "published", "nearest", "random"]),
    *_lines("hackman", 40, "layers*", ["layers:start"]),
    *_lines(
        "gunslinger",
        180,
        "weighted*",
        [
            *("weighted:start", "dumb", "enemy-first", "published"),
            *("pool", "short-memory", "grudge", "ladder"),
        ],
    ),
    *_lines("gunslinger", 180, "weighted*", ["pool"], "--set players=12 --set spread=1"),
    *(
        line
        for agent in ("hunt*", "density*", "random")
        for line in _lines("battleship", 50, agent, [""], "", "--set placement=human")
    ),
    *_lines("buckshot", 40, "search*", ["uniform", "scripted", "minimax:start"]),
    *_lines("buckshot", 40, "random", ["uniform"], "--set stages=3"),
]


def tune_from_python(optimizer, folder):
    space = Space(
        greed=Real(0.3, 0, 1),
        depth=Integer(3, 1, 8),
        rate=Real(1e-3, 1e-5, 1e-1, log=True),
        style=Choice("rush", ["rush", "turtle"]),
    )
    named = {} if optimizer == "default" else {"optimizer": optimizer}
    play = runpy.run_path("game.py")["play_many"]
    games = 400 if optimizer == "tpe" else 10_000  # enough for spsa to adapt its widths
    sized = {"settings": {"generations": 8, "population": 12}} if named else {}
    return tune(play, space, games=games if named else 200, seed=5, run=folder, **named, **sized)


def run_fingerprint(folder):
    """A hash of every candidate's values and fitness, and of every generation's answer."""
    run = load_run(folder)
    digest = hashlib.sha256()
    for table, measure in ((run.candidates, "fitness"), (run.generations, "strength")):
        for column in (measure, *(f"params.{name}" for name in run.space)):
            digest.update(repr(np.asarray(table[column]).tolist()).encode())
    return digest.hexdigest()[:16]
