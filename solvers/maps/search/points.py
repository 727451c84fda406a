"""Points, steps and costs, each as one integer.

A point is `y << 16 | x`, so a step in any direction is one addition. Costs are whole numbers in
which a diagonal is to a straight move as 47321 to 33461. That fraction is so near the root of 2
that two paths compare as their true lengths do unless they differ by 33,461 diagonals or more.
"""

import numpy as np

from ...core.jit import jit

Point = int
Cost = int
Heading = int  # 0 east, 1 south, 2 west, 3 north; 4 to 7 are the diagonals to the right of those

ROW = 1 << 16
EAST, SOUTH, WEST, NORTH = range(4)
OFFSETS = np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)])  # x, y
STEPS = OFFSETS @ (1, ROW)
_HEADINGS = np.array(
    [6, 3, 7, 2, 0, 0, 5, 1, 4]
)  # towards each tile of a 3x3 block from its centre

STRAIGHT: Cost = 33_461
DIAGONAL: Cost = 47_321


@jit
def x_of(point: Point) -> int:
    return point & (ROW - 1)


@jit
def y_of(point: Point) -> int:
    return point >> 16


@jit
def turned(heading: Heading, right_turns: int) -> Heading:
    return (heading + right_turns) & 3


@jit
def is_diagonal(heading: Heading) -> bool:
    return heading >= 4


@jit
def step_cost(heading: Heading) -> Cost:
    return DIAGONAL if is_diagonal(heading) else STRAIGHT


@jit
def distance(one: Point, other: Point, moves: int) -> Cost:
    """The cost with no wall in the way: the octile distance, or Manhattan's for 4-way moves."""
    across, down = abs(x_of(one) - x_of(other)), abs(y_of(one) - y_of(other))
    saving = 2 * STRAIGHT - DIAGONAL if moves == 8 else 0
    return STRAIGHT * (across + down) - saving * min(across, down)


@jit
def bend(start: Point, end: Point, moves: int) -> Point:
    """Where the canonical way turns: it takes its diagonals first, or with 4-way moves its
    vertical steps."""
    across, down = x_of(end) - x_of(start), y_of(end) - y_of(start)
    if moves == 4:
        return start + down * ROW
    steps = min(abs(across), abs(down))
    return start + (steps if across > 0 else -steps) + (steps if down > 0 else -steps) * ROW


@jit
def heading_towards(start: Point, end: Point) -> Heading:
    """The heading of a straight or diagonal line between two different points."""
    across, down = x_of(end) - x_of(start), y_of(end) - y_of(start)
    return _HEADINGS[4 + 3 * ((down > 0) - (down < 0)) + (across > 0) - (across < 0)]
