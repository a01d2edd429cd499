"""The planner's memory: the maps that outlast a turn, and a plan for each ship.

Ships are listed in the order of their cells, so no decision depends on how a fleet is ordered.
"""

from typing import Any

import numpy as np

from bottune.games.halite.view import (
    MAX_CELLS,
    MAX_PLAYERS,
    MAX_SHIP_IDS,
    MAX_SHIPS,
    MAX_SIZE,
    MOVES,
)

f32: Any = np.float32  # in loops over the map, so that they fill wide vectors
i32: Any = np.int32
i64: Any = np.int64  # for arguments: a kernel is compiled anew for each type
index: Any = np.uint32  # an unsigned index needs no check for wrapping round

MINING, RETURNING, BUILDING, HUNTING = range(4)
NOWHERE = -1
BAND, WINDOW = 4, 16  # the rows and columns of a block; a band's last block may overlap another
BANDS, WINDOWS = MAX_SIZE // BAND, MAX_SIZE // WINDOW
FAR = f32(1e9)
SITUATIONS, ODDS = 32, 9  # in which habits are noted; see habits.py

MAP_LENGTH = MAX_CELLS + 80  # the padding keeps the maps off each other's cache sets
MAPS = (
    "pressure",  # enemy ships in the wider area, from 0 to 1
    "surroundings",  # mean halite nearby
    "distance_built",  # to our nearest structure
    "distance_home",  # the same, counting a planned dropoff once we can pay for it
    "haul",  # and counting it from the start
)

PLAN = np.dtype(
    [
        ("ship", "i8"),  # its place in the fleet
        ("id", "i8"),
        ("cell", "i8"),
        ("cargo", "i8"),
        ("role", "i8"),
        ("target", "i8"),
        ("claim", "i8"),  # the cell that it has bid for: its target or its own
        ("own_bid", "i8"),  # for the cell that it is on
        ("last_bid", "i8"),  # for last turn's target, at this turn's rate
        ("move", "i8"),
        ("settled", "i8"),  # its order is given, and it needs no square
        ("rate", "f8"),  # halite per turn from going to the target
        ("rate_here", "f8"),  # and from staying
        ("most", "f4"),  # that any cell can be worth, for the room left
        ("load", "f4"),  # turns charged per step away from home
        ("haul", "f4"),  # from its own cell
        ("exposure", "f4"),  # the share of a cell's worth that full danger takes
        ("squares", "u2", MOVES),  # where each move leads
        ("bearing", "f8", MOVES),  # what each move does to enemies, and they to us
        ("utility", "f8", MOVES),  # of each move, in halite
    ],
    align=True,
)
LOG = np.dtype(  # what we remember of a ship from turn to turn
    [
        ("returning", "i8"),
        ("delay", "i8"),  # turns for which its way home has been blocked
        ("target", "i8"),
        ("looked", "i8"),  # the turn on which it last searched the whole map
        ("seen", "i8"),  # the last turn on which it was seen afloat
    ],
    align=True,
)
HABIT = np.dtype([("chances", "f4"), ("taken", "f4")])
CHANCE = np.dtype(  # that an enemy has this turn to end on a cell that we can reach
    [("id", "u2"), ("cell", "u2"), ("owner", "u1"), ("situation", "u1"), ("odds", "u1")], align=True
)
MIND = np.dtype(
    [
        *[(name, "f4", MAP_LENGTH) for name in MAPS],
        ("numbers", "i4", MAP_LENGTH),  # 0, 1, 2 and so on
        ("gaps", "f4", 2 * MAX_SIZE + 16),  # [size + a - b]: the steps between two coordinates
        ("sights", "f4", (2, 2 * MAX_SIZE + 16)),  # the same, but FAR beyond near and far sight
        ("across", "f4", (MAX_SIZE, 2, WINDOWS)),  # from a column to each window; see blocks.py
        ("down", "f4", (MAX_SIZE, 2, BANDS)),  # likewise from a row to each band
        ("least_haul", "f4", (WINDOWS, BANDS)),
        ("headed", "u2", MAX_CELLS),  # the last turn on which we sent a ship to the cell
        ("habits", HABIT, (MAX_PLAYERS, SITUATIONS, ODDS + 1)),
        ("chances", CHANCE, MAX_SHIPS * MOVES * MOVES),
        ("chance_count", "i8"),
        ("largest_fleet", "i8"),
        ("hull", "f8"),  # what we charge for losing a ship
        ("hauling", "f8"),  # turns charged per step from a cell to home
        ("early", "f8"),  # from 1 on the first turn to 0 after the opening
        ("logs", LOG, MAX_SHIP_IDS),  # by ship id
        ("plans", PLAN, MAX_SHIPS),
        ("outwards", "u2", (MAX_CELLS, MOVES)),  # each cell's `step`, by distance from home
        ("ring_start", "u2", MAX_SIZE + 2),
        ("ships", "i8"),
        ("foe_count", "i8"),
        ("site", "i8"),  # of the planned dropoff
        ("site_funded", "i8"),
        ("homes", "i8"),  # a key of the structures and site that the distances were measured to
        ("pace", "f8"),  # halite per turn of a typical ship: the price of time
        ("ship_worth", "f8"),  # what one more ship would still earn
        ("growing", "i8"),  # whether that is more than it costs
    ],
    align=True,
)
MIND_SIZE = MIND.itemsize
