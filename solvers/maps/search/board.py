"""The map as a search sees it: points, steps and costs as integers, and the tiles as bits."""

from typing import NamedTuple

import numpy as np

from ...core.bits import has
from ...core.jit import jit
from ...core.types import U64s
from ..problems import Pathfind, scenario_of

# --- Points ---
#
# A point is `y << 16 | x`, so a step in any direction is one addition. Costs are whole numbers in
# which a diagonal is to a straight move as 47321 to 33461. That fraction is so near the root of 2
# that two paths compare as their true lengths do unless they differ by 33,461 diagonals or more.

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


# --- The board ---
#
# The map as one long string of bits, set where a tile is open, with wall all around.
#
#     margin | row 0, spare bits | row 1, spare bits | ... | spare rows | margin
#
# Rows and columns are both rounded up to whole words, with at least one to spare. The spare bits
# of a row are also the wall before the next, so no search tests for the edge of the map.

Position = int  # of a tile's bit


class Board(NamedTuple):
    opens: U64s
    origin: Position  # of the tile 0,0
    stride: int  # bits from one row to the next
    moves: int


def word_counts(problem: Pathfind) -> tuple[int, int, int]:
    """The words in a row, in a column, and in each margin."""
    down, across = (side // 64 + 1 for side in scenario_of(problem).walls.shape)
    return across, down, 2 * max(across, down) + 3


def new_board(problem: Pathfind, copies: int = 1) -> Board:
    """`opens` has a row for each copy, and the map in the first."""
    across, down, margin = word_counts(problem)
    opens = np.zeros((copies, 64 * across * down + 2 * margin), np.uint64)
    plane = scenario_of(problem).plane
    rows = opens[0, margin:-margin].reshape(-1, across)
    rows[: len(plane), : plane.shape[1]] = plane
    return Board(opens, 64 * margin, 64 * across, problem.moves)


@jit
def position_of(board: Board, point: Point) -> Position:
    return board.origin + y_of(point) * board.stride + x_of(point)


@jit
def is_set(bits: U64s, position: Position) -> bool:
    return has(bits[position >> 6], position)


@jit
def legal_moves(board: Board, position: Position) -> int:
    """A bit for each heading in which one can step. A diagonal needs both tiles beside it."""
    opens, below, above = board.opens, position + board.stride, position - board.stride
    straight = is_set(opens, position + 1) | is_set(opens, below) << 1
    straight |= is_set(opens, position - 1) << 2 | is_set(opens, above) << 3
    if board.moves == 4:
        return straight
    diagonal = is_set(opens, below + 1) | is_set(opens, below - 1) << 1
    diagonal |= is_set(opens, above - 1) << 2 | is_set(opens, above + 1) << 3
    to_the_right = straight >> 1 | straight << 3
    return straight | (diagonal & straight & to_the_right) << 4


@jit
def can_step(board: Board, point: Point, heading: Heading) -> bool:
    """A diagonal needs both tiles beside it."""
    position, opens = position_of(board, point), board.opens
    across, down = OFFSETS[heading, 0], OFFSETS[heading, 1] * board.stride
    beside = is_set(opens, position + across) & is_set(opens, position + down)
    return beside & is_set(opens, position + across + down)
