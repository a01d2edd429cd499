"""What each square is worth to a miner: a convolution, then value iteration.

Grids here are flat and have a border that repeats the far side of the torus. A neighbour is then
a fixed offset, and each pass is one plain loop over 16-bit numbers, which the compiler vectorises.
"""

import numpy as np
from numpy.typing import NDArray

from bottune.agents.halite.cnn.space import CHANNELS, MAX_RADIUS, SPACE, tap_name
from bottune.core.arrays import Floats, Record
from bottune.core.kernel import kernel
from bottune.games.halite.view import HOLD, lean, wrap

Grid = NDArray[np.uint16]

HALITE, OWN, ENEMY = range(len(CHANNELS))
SCALE = 16  # grid units in one halite
FRACTION = 8  # further bits that rewards keep until the channels are summed
RICHEST = 4000  # a cell holding more looks like this
LANES = 128  # passes run a multiple of this, leaving no slow remainder
SPOTS = 43 * LANES  # the largest padded map and its overrun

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
        ("reward", "i4", SPOTS),
        ("halite", "u2", SPOTS),
        ("value", "u2", SPOTS),
        ("spare", "u2", SPOTS),
        ("kernel", "i4", TAP_AT.shape),  # in fixed point; the ships' channels follow the level
        ("size", "i8"),
        ("border", "i8"),  # also the kernel's radius
        ("stride", "i8"),
        ("first", "i8"),  # the spot of cell 0
        ("span", "i8"),  # of a pass, which starts there
    ],
    align=True,
)


@lean
def spot_of(field: Record, view: Record, cell: int) -> int:
    return np.uint32(field.first + view.y[cell] * field.stride + view.x[cell])


@lean
def prepare(field: Record, size: int, radius: int, weights: Floats, level: float) -> None:
    field.size, field.border, field.stride = size, radius, size + 2 * radius
    field.first = radius * field.stride + radius
    field.span = (size * field.stride + LANES - 1) & -LANES
    for channel in range(len(CHANNELS)):
        unit = (SCALE << FRACTION) * (1.0 if channel == HALITE else level)
        for dy in range(radius + 1):
            for dx in range(radius + 1):
                field.kernel[channel, dy, dx] = weights[TAP_AT[channel, dy, dx]] * unit


@lean
def wrap_border(field: Record, grid: Grid, depth: int) -> None:
    """Repeat the far side of the map, `depth` spots deep, all round it."""
    size, stride = np.uint32(field.size), np.uint32(field.stride)
    for ring in range(depth):
        left, right = np.uint32(field.first - 1 - ring), np.uint32(field.first + ring)
        for row in range(size):
            start = np.uint32(row) * stride
            grid[start + left] = grid[start + left + size]
            grid[start + right + size] = grid[start + right]
    top, lap = np.uint32((field.border - depth) * stride), size * stride
    bottom = np.uint32(field.border * stride)
    for spot in range(np.uint32(depth * stride)):
        grid[top + spot] = grid[top + spot + lap]
        grid[bottom + spot + lap] = grid[bottom + spot]


@lean
def convolve_halite(field: Record, view: Record) -> None:
    size, stride, first, radius = field.size, field.stride, field.first, field.border
    halite, taps, reward = field.halite, field.kernel[HALITE], field.reward[field.first :]
    for y in range(size):
        source, target = view.halite[y * size :], halite[first + y * stride :]
        for x in range(size):
            target[x] = min(source[x], RICHEST)
    wrap_border(field, halite, radius)

    above, here, below = (
        halite[first - stride - 1 :],
        halite[first - 1 :],
        halite[first + stride - 1 :],
    )
    centre, edge, corner = taps[0, 0], taps[0, 1], taps[1, 1]
    for i in range(field.span):
        edges = np.uint16(above[i + 1] + here[i] + here[i + 2] + below[i + 1])
        corners = np.uint16(above[i] + above[i + 2] + below[i] + below[i + 2])
        reward[i] = centre * here[i + 1] + edge * edges + corner * corners
    for dy in range(-radius, radius + 1):
        for dx in range(-radius, radius + 1):
            if max(abs(dx), abs(dy)) > 1:
                weight, shifted = taps[abs(dy), abs(dx)], halite[first + dy * stride + dx :]
                for i in range(field.span):
                    reward[i] += weight * shifted[i]


@lean
def ship_input(cargo: int, per_hold: float) -> int:
    """A ship's value in its channel, in fixed point."""
    return int((1 << FRACTION) * (1.0 + per_hold * cargo * (1.0 / HOLD)))


@kernel(inline="always")
def stamp(field: Record, x: int, y: int, channel: int, amount: int, radius: int) -> None:
    for dy in range(-radius, radius + 1):
        row = field.first + wrap(y + dy, field.size) * field.stride
        for dx in range(-radius, radius + 1):
            spot = np.uint32(row + wrap(x + dx, field.size))
            field.reward[spot] += field.kernel[channel, abs(dy), abs(dx)] * amount >> FRACTION


@lean
def convolve_ships(field: Record, view: Record, seat: int, params: Record) -> None:
    """Add the ships' channels, which are 0 almost everywhere, around each ship only."""
    for player in range(view.players):
        fleet = view.fleets[player]
        channel = OWN if player == seat else ENEMY
        per_hold = params.own_cargo if player == seat else params.enemy_cargo
        for ship in range(fleet.ships):
            x, y = np.int64(view.x[fleet.cell[ship]]), np.int64(view.y[fleet.cell[ship]])
            amount = ship_input(fleet.cargo[ship], per_hold)
            if field.border == 1:  # a constant radius unrolls
                stamp(field, x, y, channel, amount, 1)
            else:
                stamp(field, x, y, channel, amount, MAX_RADIUS)


@lean
def sweep(field: Record, source: Grid, target: Grid, discount: int) -> None:
    """Raise each spot to its best neighbour's value times `discount`, in 65536ths."""
    first, stride = field.first, field.stride
    above, row, below = source[first - stride :], source[first - 1 :], source[first + stride :]
    result = target[first:]
    for i in range(field.span):
        best = max(max(above[i], below[i]), max(row[i], row[i + 2]))
        result[i] = max(row[i + 1], np.uint16(np.uint32(best * discount) >> np.uint32(16)))
    wrap_border(field, target, np.int64(1))


@lean
def iterate_values(field: Record, sweeps: int, discount: float) -> None:
    """Leave in `field.value` the best discounted reward within `sweeps` steps of each spot."""
    source, target = (field.spare, field.value) if sweeps % 2 else (field.value, field.spare)
    reward, start = field.reward[field.first :], source[field.first :]
    for i in range(field.span):
        start[i] = min(max(np.int32(reward[i] >> FRACTION), np.int32(0)), np.int32(0xFFFF))
    wrap_border(field, source, np.int64(1))
    for _ in range(sweeps):
        sweep(field, source, target, np.uint16(discount * 0x10000))
        source, target = target, source


@lean
def reward_of_staying(field: Record, spot: int, cargo: int, params: Record) -> float:
    """The reward under one of our ships, in grid units, less the part that marks it as taken."""
    mark = field.kernel[OWN, 0, 0] * ship_input(cargo, params.own_cargo) >> FRACTION
    return (field.reward[spot] - mark) * (1.0 / (1 << FRACTION))
