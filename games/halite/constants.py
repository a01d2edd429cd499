"""The engine's constants, as it sends them to bots and writes them in replays."""

import json
from collections.abc import Mapping
from typing import Any

from bottune.games.halite import view

RULE_CONSTANTS = {
    "CAPTURE_ENABLED": False,
    "DROPOFF_COST": view.DROPOFF_COST,
    "EXTRACT_RATIO": view.EXTRACT_RATIO,
    "INSPIRATION_ENABLED": True,
    "INSPIRATION_RADIUS": view.INSPIRATION_RADIUS,
    "INSPIRATION_SHIP_COUNT": view.INSPIRATION_SHIPS,
    "INSPIRED_BONUS_MULTIPLIER": view.INSPIRED_YIELD - 1.0,
    "INSPIRED_EXTRACT_RATIO": view.EXTRACT_RATIO,
    "INSPIRED_MOVE_COST_RATIO": view.MOVE_COST_RATIO,
    "MAX_ENERGY": view.HOLD,
    "MOVE_COST_RATIO": view.MOVE_COST_RATIO,
    "NEW_ENTITY_ENERGY_COST": view.SHIP_COST,
}


def describe_changes(given: Mapping[str, Any], ours: Mapping[str, Any]) -> str:
    """Name each of our constants that is given another value; empty if none is."""
    return "; ".join(
        f"{name} is {json.dumps(given[name])[:20]}, not {json.dumps(value)}"
        for name, value in ours.items()
        if given.get(name, value) != value
    )
