"""Recorded games, a load on each line, and checking them and solved positions against our rules."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bottune.agents.buckshot.advisor.words import SIDES, items_of, result
from bottune.agents.buckshot.score import SPACE
from bottune.agents.buckshot.search import MINIMISING
from bottune.agents.buckshot.solver import Solver, Step, steps_of
from bottune.core.arrays import Record
from bottune.core.errors import InputError, Mismatch, pick
from bottune.games.buckshot.openings import HANDS, Entry, Opening, read_openings
from bottune.games.buckshot.options import legal_actions
from bottune.games.buckshot.position import is_over, live_shells, lives, shells, turn
from bottune.games.buckshot.rules import after
from bottune.games.buckshot.terms import DEALERS, ITEMS, UNIFORM, action_name, actions_in

TOLERANCE = 1e-6
SOLVED = ("value", "action_values", "value_uniform_dealer")


def both_lives(position: int) -> list[int]:
    return [lives(position, side) for side in range(2)]


class Recording:
    def __init__(self) -> None:
        self._loads: list[dict[str, Any]] = []

    def add_load(self, load: Record, position: int) -> None:
        live = live_shells(position)
        player, dealer = both_lives(position)
        opening = Opening(int(load["max_lives"]), player, dealer, live, shells(position) - live)
        fields = asdict(opening)
        for side, field in enumerate(HANDS):
            fields[field] = [ITEMS[item] for item in items_of(load, position, side)]
        self._loads.append({"dealer": DEALERS[load["dealer"]], "position": fields, "moves": []})

    def add_step(self, load: Record, step: Step) -> None:
        self._loads[-1]["moves"].append(step_as_json(load, step))

    def dumps(self) -> str:
        return "".join(json.dumps(load) + "\n" for load in self._loads)


def step_as_json(load: Record, step: Step) -> dict[str, Any]:
    side = turn(step.position)
    return {
        "side": SIDES[side],
        "action": action_name(step.action, side),
        "result": result(step),
        "lives": both_lives(after(load, step.position, step.action, step.outcome)),
    }


def _replay_move(load: Record, position: int, move: Any, place: str) -> int:
    if not isinstance(move, dict):
        raise InputError(f"{place} is no object; save the game again with `play --replay`")
    move = {key.lower(): v.lower() if isinstance(v, str) else v for key, v in move.items()}
    if is_over(position):
        raise Mismatch(f"{place}: by our rules the load is already over")
    steps = (
        s for a in actions_in(legal_actions(load, position)) for s in steps_of(load, position, a)
    )
    candidates = [(step, step_as_json(load, step)) for step in steps]
    for key in ("side", "action", "result", "lives"):
        allowed = dict.fromkeys(json.dumps(ours[key]) for _, ours in candidates)
        candidates = [(step, ours) for step, ours in candidates if ours[key] == move.get(key)]
        if not candidates:
            recorded = json.dumps(move.get(key))
            raise Mismatch(f"{place}: {key} is {recorded}; our rules give {' or '.join(allowed)}")
    step = candidates[0][0]
    return after(load, position, step.action, step.outcome)


def _check_carried_over(load: Record, position: int, entry: Entry) -> None:
    """Lives and items survive a reload."""
    opening = entry.opening
    found = [opening.max_lives, opening.player_lives, opening.dealer_lives]
    if found != (left := [int(load["max_lives"]), *both_lives(position)]):
        raise Mismatch(f"{entry.place}: the cap and lives are {found}; the last load left {left}")
    for side, items in enumerate((opening.player_items, opening.dealer_items)):
        kept = items_of(load, position, side)
        for item in kept:
            if items.count(item) < kept.count(item):
                raise Mismatch(f"{entry.place}: {HANDS[side]} lacks the {ITEMS[item]} left over")


def _verify_game(entries: list[Entry]) -> str:
    load, position, played = None, 0, 0
    for entry in entries:
        moves = entry.notes.get("moves")
        if not isinstance(moves, list):
            raise InputError(f"{entry.place} has no list of 'moves'; use a whole recording")
        if not is_over(position):
            raise Mismatch(f"{entry.place}: a new load, with {shells(position)} shells left")
        if all(both_lives(position)):
            _check_carried_over(load, position, entry)
        dealer = pick("dealer", str(entry.notes.get("dealer", DEALERS[UNIFORM])), DEALERS)
        load, position = entry.opening.set_up(DEALERS.index(dealer))
        for number, move in enumerate(moves, 1):
            position = _replay_move(load, position, move, f"{entry.place}, move {number}")
        played += len(moves)
    unfinished = "; it ends with both sides alive" if all(both_lives(position)) else ""
    return f"{played} moves in {len(entries)} loads match{unfinished}"


def _compare(place: str, name: str, recorded: Any, ours: Any) -> None:
    if isinstance(ours, dict):
        found = {k.lower(): v for k, v in recorded.items()} if isinstance(recorded, dict) else {}
        for key in {**ours, **found}:
            _compare(place, f"{name}[{key}]", found.get(key), ours.get(key))
    elif ours is None or not (
        isinstance(recorded, int | float) and ours - TOLERANCE <= recorded <= ours + TOLERANCE
    ):
        raise Mismatch(f"{place}: {name} is {json.dumps(recorded)}; we find {json.dumps(ours)}")


def _verify_solved(entries: list[Entry]) -> str:
    published = SPACE.pack({})
    minimising, uniform = Solver(published, MINIMISING), Solver(published, UNIFORM)
    for entry in entries:
        keys = [key for key in SOLVED if key in entry.notes]
        if not keys:
            raise InputError(f"{entry.place} has no 'moves' or 'value' to check; use `solve` on it")
        solution = minimising.solve(*entry.opening.set_up())
        values = {action_name(action): value for action, value in solution.values.items()}
        ours = {"value": solution.value, "action_values": values}
        if "value_uniform_dealer" in keys:
            ours["value_uniform_dealer"] = uniform.solve(*entry.opening.set_up()).value
        for key in keys:
            _compare(entry.place, key, entry.notes[key], ours[key])
    return f"{len(entries)} solved positions match to {TOLERANCE:g}"


def verify(path: Path) -> str:
    entries = read_openings(path)
    return _verify_game(entries) if "moves" in entries[0].notes else _verify_solved(entries)
