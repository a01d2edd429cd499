"""What can happen at a `Table`, and the table afterwards, by the kernels' rules."""

from dataclasses import replace
from typing import Any

from bottune.games.buckshot.packed import Packed, pack, result_name
from bottune.games.buckshot.table import Event, Move, Table


def outcomes_by_result(packed: Packed, move: Move, action: int) -> dict[str, int]:
    return {result_name(packed.gun, move, each): each for each in packed.outcomes(action)}


def possible_results(table: Table) -> dict[Move, list[str]]:
    """Every legal move, shots first, with each way that it can turn out."""
    packed = pack(table)
    actions = packed.actions().items()
    return {move: list(outcomes_by_result(packed, move, action)) for move, action in actions}


def after(table: Table, event: Event) -> Table:
    """The event must be possible. A glass or a phone without a result leaves the gun unknown."""
    move = event.move
    if move.deed == "adrenaline":
        items = list(table.seats[move.seat].items)
        items.remove(move.deed)
        return table.with_seat(move.seat, items=tuple(items))
    packed = pack(table)
    action = packed.actions()[move]
    outcomes = outcomes_by_result(packed, move, action)
    if move.is_private and not event.result:
        used = packed.after(action, min(outcomes.values())).table
        return replace(table, seats=used.seats, cigarettes_listed=used.cigarettes_listed)
    return packed.after(action, outcomes[event.result]).table


def event_as_json(event: Event, later: Table) -> dict[str, Any]:
    return {
        "side": later.names[event.move.seat],
        "action": later.action_name(event.move),
        "result": event.result,
        "lives": [seat.lives for seat in later.seats],
    }
