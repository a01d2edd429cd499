"""Positions set up by hand, on a 32x32 map. Shipyards are at (8, 16) and (23, 16)."""

from bottune.games.halite.match import Match
from bottune.games.halite.view import survey

SIZE = 32


def at(x, y):
    return y % SIZE * SIZE + x % SIZE


def scene(*fleets, halite=100, cells=None, bank=5000, turn=1, players=2):
    """A match with the ships (x, y, cargo) of each player, and `cells` as {(x, y): halite}."""
    match = Match(SIZE, players, seed=1)
    view = match.view
    view["halite"][: SIZE * SIZE] = halite
    for (x, y), amount in (cells or {}).items():
        view["halite"][at(x, y)] = amount
    view["halite"][match.fleets["structure_cell"][:, 0]] = 0
    view["halite_left"], view["turn"] = view["halite"].sum(), turn
    match.fleets["bank"] = bank
    for fleet, ships in zip(match.fleets, fleets, strict=False):
        fleet["ships"] = len(ships)
        for ship, (x, y, cargo) in enumerate(ships):
            fleet["cell"][ship], fleet["cargo"][ship] = at(x, y), cargo
            fleet["id"][ship] = match.state["next_id"]
            match.state["next_id"] += 1
    survey(view)
    return match


def ships_of(match, player):
    fleet = match.fleets[player]
    pairs = zip(fleet["cell"].tolist(), fleet["cargo"].tolist(), strict=True)
    return [(cell % SIZE, cell // SIZE, cargo) for cell, cargo in pairs][: fleet["ships"]]
