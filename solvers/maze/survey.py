"""Questions about a whole maze, answered 64 cells at a time. No solver uses them.

A maze is two bit planes. `east` has a cell set where a passage leads east from it, and `south`
likewise, so a wall is stored once and two neighbours cannot disagree about it.
"""

from typing import Any

import numpy as np

from ..core.bits import ONE, ZERO, drop_lowest, lowest, popcount
from ..core.jit import jit
from ..core.planes import Plane, beside, count_cells, full_row
from ..core.types import I32s, U64s
from .sides import Cell


def open_sides(east: Plane, south: Plane) -> tuple[Plane, Plane, Plane, Plane]:
    """The cells with a passage to the north, east, south and west."""
    return beside(south, 0, -1), east, south, beside(east, -1, 0)


def dead_ends(east: Plane, south: Plane) -> Plane:
    """The cells with exactly one passage."""
    north, east, south, west = open_sides(east, south)
    return (north ^ east ^ south ^ west) & ~((north & south) | (east & west))


def sealed(east: Plane, south: Plane, width: int) -> Plane:
    """The cells with no passage."""
    north, east, south, west = open_sides(east, south)
    return ~(north | east | south | west) & full_row(width)


def avoidable_dead_ends(east: Plane, south: Plane, closed: Plane, width: int) -> Plane:
    """The dead ends with a wall that faces a cell which is not `closed`."""
    ordinary = ~closed & full_row(width)
    walls_east = ordinary & beside(ordinary, 1, 0) & ~east
    walls_south = ordinary & beside(ordinary, 0, 1) & ~south
    return dead_ends(east, south) & ~sealed(walls_east, walls_south, width)


def open_blocks(east: Plane, south: Plane) -> Plane:
    """The top left cell of each 3x3 block whose 12 inner walls are all open."""
    rows = east & beside(east, 1, 0)
    columns = south & beside(south, 0, 1)
    rows &= beside(rows, 0, 1) & beside(rows, 0, 2)
    columns &= beside(columns, 1, 0) & beside(columns, 2, 0)
    return rows & columns


def texture(east: Plane, south: Plane) -> dict[str, int]:
    """How many cells are dead ends, straight corridors, turns and junctions."""
    north, east, south, west = open_sides(east, south)
    upright, level = north & south, east & west
    any_upright, any_level = north | south, east | west
    planes: dict[str, Any] = {
        "dead_end": dead_ends(east, south),
        "straight": (upright & ~any_level) | (level & ~any_upright),
        "turn": (north ^ south) & (east ^ west),
        "junction": (upright & any_level) | (level & any_upright),
    }
    return {kind: count_cells(plane) for kind, plane in planes.items()}


def loops(east: Plane, south: Plane) -> tuple[int, Cell]:
    """How many passages could be closed without cutting anything off, and a cell on one."""
    height, words = east.shape
    count, example = _count_loops(east, south, height, words, np.empty(128 * words, np.int32))
    y, x = divmod(example, 64 * words)
    return count, (x, y)


@jit
def _find(parent: I32s, run: int) -> int:
    while parent[run] != run:
        parent[run] = parent[parent[run]]
        run = parent[run]
    return run


@jit
def _count_loops(east: U64s, south: U64s, height: int, words: int, parent: I32s) -> tuple[int, int]:
    """Union-find over runs, the stretches of a row with no wall in them.

    A passage down between two runs that are already joined closes a loop. Roots always move to
    the newer row, so two rows of runs are all that is kept.
    """
    count, example, above, below = 0, 0, 0, 64 * words
    for y in range(height):
        above, below = below, above
        for run in range(below, below + 64 * words):
            parent[run] = run
        runs_above, runs_below = above, below
        for index in range(y * words, (y + 1) * words if y else 0):
            ends_above, ends_below, down = ~east[index - words], ~east[index], south[index - words]
            while down != ZERO:
                before = lowest(down) - ONE  # a run's number is that of the walls before it
                upper = _find(parent, runs_above + popcount(ends_above & before))
                lower = _find(parent, runs_below + popcount(ends_below & before))
                if upper == lower:
                    count, example = count + 1, 64 * index + popcount(before)
                parent[upper] = lower
                down = drop_lowest(down)
            runs_above += popcount(ends_above)
            runs_below += popcount(ends_below)
    return count, example
