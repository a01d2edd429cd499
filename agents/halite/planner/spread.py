"""Spreading ships and halite over the cells around them."""

import numpy as np
from numpy.typing import NDArray

from bottune.agents.halite.planner.mind import STRIP, f32, i64, index
from bottune.core.arrays import Record
from bottune.games.halite.lanes import load, store
from bottune.games.halite.view import INSPIRATION_RADIUS, inlined, inner, wrap

Map = NDArray[np.float32]

RUN_UP = 12  # rows of a blur that wrap round the edge; further ones weigh next to nothing
COLUMNS = 32  # blurred at once; two such windows cover any map
MIDDLE = STRIP + INSPIRATION_RADIUS  # the column of a pattern's centre


@inner
def blur_columns(mind: Record, size: int, reach: float, result: Map) -> None:
    """Sum `draft` over each column, weighted by reach ** distance. Leaves `draft` at 0."""
    draft, cells = mind.draft, size * size
    for window in range(1 + (size > COLUMNS)):
        x = window * (size - COLUMNS)
        southward = load(draft, cells - RUN_UP * size + x, COLUMNS)
        northward = load(draft, (RUN_UP - 1) * size + x, COLUMNS)
        for y in range(1, RUN_UP):
            southward = southward * reach + load(draft, cells - (RUN_UP - y) * size + x, COLUMNS)
            northward = northward * reach + load(draft, (RUN_UP - 1 - y) * size + x, COLUMNS)
        for y in range(size):
            southward = southward * reach + load(draft, y * size + x, COLUMNS)
            store(result, y * size + x, southward)
        for y in range(size):
            at = (size - 1 - y) * size + x
            own = load(draft, at, COLUMNS)
            northward = northward * reach + own
            store(result, at, load(result, at, COLUMNS) + northward - own)
    for cell in range(cells):
        draft[cell] = 0


@inner
def transpose(source: Map, target: Map, size: int) -> None:
    for first in range(0, size, STRIP):  # a few rows at a time, which stay in the cache
        for y in range(size):
            for x in range(STRIP):
                target[index(y * size + first + x)] = source[index((first + x) * size + y)]


@inner
def set_falloff(mind: Record, size: int, reach: float) -> None:
    """Tabulate reach ** distance along two laps of a row."""
    weight = 1.0
    for away in range(size // 2 + 1):
        mind.falloff[away] = mind.falloff[size - away] = weight
        mind.falloff[size + away] = mind.falloff[2 * size - away] = weight
        weight *= reach


@inner
def stamp(mind: Record, view: Record, cell: int, weight: float) -> None:
    """Spread a ship along its row of `draft`, for `blur_columns` to finish."""
    column = i64(view.x[index(cell)])
    for x in range(0, view.size, STRIP):
        added = weight * load(mind.falloff, view.size - column + x, STRIP)
        store(mind.draft, cell - column + x, load(mind.draft, cell - column + x, STRIP) + added)


@inner
def stamp_structures(mind: Record, view: Record, fleet: Record, weight: float) -> None:
    for structure in range(fleet.structures):
        stamp(mind, view, i64(fleet.structure_cell[structure]), weight)


@inlined
def add_pattern(
    view: Record, grid: Map, pattern: Map, radius: int, cell: int, weight: float
) -> None:
    """Add a pattern round a cell. Each of its rows falls on exactly two strips."""
    size, y = view.size, i64(view.y[index(cell)])
    west = wrap(view.x[index(cell)] - INSPIRATION_RADIUS, size)
    left = west & -STRIP
    right = wrap(left + STRIP, size)
    for line in range(INSPIRATION_RADIUS - radius, INSPIRATION_RADIUS + radius + 1):
        row = view.row_start[y + line]
        at = (3 * line + 1) * STRIP + left - west
        store(grid, row + left, load(grid, row + left, STRIP) + weight * load(pattern, at, STRIP))
        added = weight * load(pattern, at + STRIP, STRIP)
        store(grid, row + right, load(grid, row + right, STRIP) + added)


@inner
def add_diamond(mind: Record, view: Record, grid: Map, cell: int, weight: float) -> None:
    add_pattern(view, grid, mind.diamond, INSPIRATION_RADIUS, cell, weight)


@inner
def add_cone(mind: Record, view: Record, grid: Map, cell: int, weight: float) -> None:
    add_pattern(view, grid, mind.cone, INSPIRATION_RADIUS - 1, cell, weight)


@inner
def mean_halite(mind: Record, view: Record, reach: float, result: Map) -> None:
    transpose(mind.halite, mind.draft, view.size)
    blur_columns(mind, view.size, reach, result)
    transpose(result, mind.draft, view.size)
    blur_columns(mind, view.size, reach, result)
    side = (1 - reach) / (1 + reach)
    for cell in range(view.cells):
        result[cell] *= f32(side * side)
