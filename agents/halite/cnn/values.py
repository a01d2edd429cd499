"""What each square is worth to a miner: a convolution, then value iteration.

Grids are flat, 16 bits wide where they can be, and have a margin at either end that repeats the
far side of the torus. Every pass is then one plain loop, which the compiler vectorises.
"""

import numpy as np
from numpy.typing import NDArray

from bottune.agents.halite.cnn.space import (
    CHANNELS,
    MAX_HORIZON,
    MAX_RADIUS,
    PARAMS,
    SPACE,
    tap_name,
)
from bottune.core.arrays import Floats, Record
from bottune.core.jit.kernel import kernel, no_alloc
from bottune.games.halite.view import HOLD, MAX_CELLS, MAX_SIZE, Word, wrap

Grid = NDArray[np.uint16]

HALITE, OWN, ENEMY = range(len(CHANNELS))
SCALE = 16  # units of value in one halite
FRACTION = 8  # further bits that rewards keep until the channels are summed
RICHEST = 4000  # a cell that holds more looks like this
MARGIN = (MAX_HORIZON + 1) // 2 * MAX_SIZE  # cell c of a grid is at MARGIN + c

# Where in the weights the kernel's entry [channel, |dy|, |dx|] is.
_OFFSETS = range(MAX_RADIUS + 1)
TAP_AT = np.array(
    [
        [[list(SPACE).index(tap_name(c, max(a, b), min(a, b))) for a in _OFFSETS] for b in _OFFSETS]
        for c in CHANNELS
    ]
)

FIELD = np.dtype(
    [
        ("value", "u2", MARGIN + MAX_CELLS + MARGIN),
        ("spare", "u2", MARGIN + MAX_CELLS + MARGIN),
        ("reward", "i4", MAX_CELLS),
        ("taps", "i4", TAP_AT.shape),  # the kernel in fixed point
        ("level", "f8"),  # the halite that counts as one unit of worth
    ],
    align=True,
)


@no_alloc
def repeat_rows(view: Record, grid: Grid, rows: int) -> None:
    """Fill both margins, `rows` deep."""
    count = rows * view.size
    above, last = grid[MARGIN - count :], grid[MARGIN + view.cells - count :]
    below, first = grid[MARGIN + view.cells :], grid[MARGIN:]
    for i in range(count):
        above[i] = last[i]
    for i in range(count):
        below[i] = first[i]


@kernel(inline="always")
def sideways(grid: Grid, cell: int, x: int, size: int, reach: int) -> tuple[Word, Word]:
    """The entries `reach` to the west and east. Reading both sides of the seam avoids a branch."""
    at = MARGIN + cell
    west, west_over_seam = grid[np.uint64(at - reach)], grid[np.uint64(at - reach + size)]
    east, east_over_seam = grid[np.uint64(at + reach)], grid[np.uint64(at + reach - size)]
    over_west, over_east = x < np.uint8(reach), x >= np.uint8(size - reach)
    return (
        np.uint16(west ^ (west ^ west_over_seam) * over_west),
        np.uint16(east ^ (east ^ east_over_seam) * over_east),
    )


@no_alloc
def load_taps(field: Record, weights: Floats, radius: int) -> None:
    for channel in range(len(CHANNELS)):
        unit = (SCALE << FRACTION) * (1.0 if channel == HALITE else field.level)
        for dy in range(radius + 1):
            for dx in range(radius + 1):
                field.taps[channel, dy, dx] = weights[TAP_AT[channel, dy, dx]] * unit


@no_alloc
def add_columns(field: Record, view: Record, columns: Grid, dx: int, radius: int) -> None:
    """Add the kernel's two columns at ±dx, given the sums of the halite at ±dx."""
    repeat_rows(view, columns, radius)
    reward = field.reward
    for dy in range(radius + 1):
        above, below = columns[MARGIN - dy * view.size :], columns[MARGIN + dy * view.size :]
        tap, mirrored = field.taps[HALITE, dy, dx], np.uint16(0xFFFF if dy else 0)
        for cell in range(view.cells):
            reward[cell] += tap * np.uint16(above[cell] + (below[cell] & mirrored))


@no_alloc
def convolve_halite(field: Record, view: Record, radius: int) -> None:
    halite, pairs, size = field.value, field.spare, view.size
    for cell in range(view.cells):
        halite[MARGIN + cell] = min(view.halite[cell], np.int32(RICHEST))
        field.reward[cell] = 0
    for dx in range(radius + 1):
        for cell in range(view.cells if dx else 0):
            west, east = sideways(halite, cell, view.x[cell], size, dx)
            pairs[MARGIN + cell] = west + east
        add_columns(field, view, pairs if dx else halite, dx, radius)


@no_alloc
def ship_input(cargo: int, per_hold: float) -> int:
    """A ship's entry in its channel, in fixed point."""
    return int((1 << FRACTION) * (1.0 + per_hold * cargo * (1.0 / HOLD)))


@kernel(inline="always")
def stamp(field: Record, view: Record, cell: int, channel: int, amount: int, radius: int) -> None:
    x, y, size = np.int64(view.x[cell]), np.int64(view.y[cell]), view.size
    for dy in range(-radius, radius + 1):
        row = wrap(y + dy, size) * size
        for dx in range(-radius, radius + 1):
            near = np.uint16(row + wrap(x + dx, size))
            field.reward[near] += field.taps[channel, abs(dy), abs(dx)] * amount >> FRACTION


@no_alloc
def convolve_ships(field: Record, view: Record, seat: int, params: Record, radius: int) -> None:
    """Add the ships' channels, which are 0 almost everywhere, around each ship only."""
    for player in range(view.players):
        fleet = view.fleets[player]
        channel = OWN if player == seat else ENEMY
        per_hold = params.own_cargo if player == seat else params.enemy_cargo
        for ship in range(fleet.ships):
            amount = ship_input(fleet.cargo[ship], per_hold)
            if radius == 1:  # a constant radius unrolls
                stamp(field, view, fleet.cell[ship], channel, amount, 1)
            else:
                stamp(field, view, fleet.cell[ship], channel, amount, MAX_RADIUS)


@no_alloc
def convolve(field: Record, view: Record, seat: int, weights: Floats) -> None:
    """Fill in `field.reward` from the three channels."""
    params = weights.view(PARAMS)[0]
    radius = MAX_RADIUS if params.kernel_size else 1  # a choice arrives as its index
    field.level = view.halite_left / view.cells + params.level_floor
    load_taps(field, weights, radius)
    convolve_halite(field, view, radius)
    convolve_ships(field, view, seat, params, radius)


@no_alloc
def discounted(value: int, factor: Word) -> Word:
    """`value` times `factor` 65536ths."""
    return np.uint16(np.uint32(value * factor) >> np.uint32(16))


@no_alloc
def sweep(field: Record, view: Record, reach: int, factor: Word) -> None:
    """Let each cell take the discounted value of those `reach` away, across and then down."""
    value, spare, size = field.value, field.spare, view.size
    for cell in range(view.cells):
        west, east = sideways(value, cell, view.x[cell], size, reach)
        spare[MARGIN + cell] = max(value[MARGIN + cell], discounted(max(west, east), factor))
    repeat_rows(view, spare, reach)
    north, south = spare[MARGIN - reach * size :], spare[MARGIN + reach * size :]
    for cell in range(view.cells):
        best = max(north[cell], south[cell])
        value[MARGIN + cell] = max(spare[MARGIN + cell], discounted(best, factor))


@no_alloc
def iterate_values(field: Record, view: Record, horizon: int, discount: float) -> None:
    """Give each cell the best discounted reward within `horizon` steps along either axis.

    This is what one-step value iteration converges to. Each sweep here reaches twice as far as
    the one before, so four of them see 15 steps.
    """
    for cell in range(view.cells):
        reward = np.int32(field.reward[cell] >> FRACTION)
        field.value[MARGIN + cell] = min(max(reward, np.int32(0)), np.int32(0xFFFF))
    seen = 0
    while seen < horizon:
        reach, factor = min(seen + 1, horizon - seen), 65536.0
        for _ in range(reach):
            factor *= discount
        sweep(field, view, reach, np.uint16(factor))
        seen += reach


@no_alloc
def reward_of_staying(field: Record, cell: int, cargo: int, params: Record) -> float:
    """The reward under one of our ships, as a value, less the part that marks it as taken."""
    mark = field.taps[OWN, 0, 0] * ship_input(cargo, params.own_cargo) >> FRACTION
    return (field.reward[cell] - mark) * (1.0 / (1 << FRACTION))
