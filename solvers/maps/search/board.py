"""The map as one long string of bits, set where a tile is open, with wall all around.

    margin | row 0, spare bits | row 1, spare bits | ... | spare rows | margin

Rows and columns are both rounded up to whole words, with at least one to spare. The spare bits
of a row are also the wall before the next, so no search tests for the edge of the map.
"""

from typing import NamedTuple

import numpy as np

from ...core.bits import has
from ...core.jit import jit
from ...core.types import U64s
from ..problems import Pathfind, scenario_of
from .points import Point, x_of, y_of

Position = int  # of a tile's bit


class Board(NamedTuple):
    opens: U64s
    origin: Position  # of the tile 0,0
    stride: int  # bits from one row to the next
    moves: int


def word_counts(problem: Pathfind) -> tuple[int, int, int]:
    """The words in a row, in a column, and in each margin."""
    across, down = problem.width // 64 + 1, problem.height // 64 + 1
    return across, down, max(across, down) + 1


def new_board(problem: Pathfind, copies: int = 1) -> Board:
    """`opens` has a row for each copy, and the map in the first."""
    across, down, margin = word_counts(problem)
    opens = np.zeros((copies, 64 * across * down + 2 * margin), np.uint64)
    plane = scenario_of(problem).plane
    rows = opens[0, margin:-margin].reshape(-1, across)
    rows[: problem.height, : plane.shape[1]] = plane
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
