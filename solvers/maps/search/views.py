"""Four copies of the board, turned so that each heading runs along the rows of its own.

East is the board itself and south its transpose. West and north are those two read backwards.
A scan in any heading is then a search for the next set bit, 64 tiles at a time.
"""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.bits import ALL, ONE, bit, lowest, lsb, popcount
from ...core.jit import jit
from ...core.planes import Plane
from ...core.types import Bits, I32s, I64s, U64s, u64
from ..problems import Pathfind, scenario_of
from .board import (
    EAST,
    OFFSETS,
    SOUTH,
    Board,
    Heading,
    Point,
    Position,
    new_board,
    word_counts,
    x_of,
    y_of,
)

# The lower half of every group of 64, 32, ... 2 bits.
_HALVES = np.array([(2**64 - 1) // (2**size + 1) for size in (32, 16, 8, 4, 2, 1)], np.uint64)


class Views(NamedTuple):
    opens: U64s
    stops: U64s  # where a scan ends: at a wall, or at an open tile that the solver cares about
    axes: I64s  # for each view: the position of 0,0, and what a step in each heading adds


def new_views(problem: Pathfind) -> tuple[Board, Views]:
    """Every tile is a stop until the solver says otherwise."""
    board = new_board(problem, copies=4)
    across, down, margin = word_counts(problem)
    opens, words = board.opens, board.opens.shape[1]
    _turn(opens, words, across, down, margin)
    axes = _axes(64 * words, board.origin, 64 * across, 64 * down)
    return board, Views(opens, np.full(opens.shape, ALL), axes)


def each_view(problem: Pathfind, views: Views) -> Iterator[tuple[Plane, Plane, int]]:
    """A view's open tiles, its stops, and the words in one of its rows."""
    return zip(views.opens, views.stops, word_counts(problem)[:2] * 2, strict=True)


def most_found(problem: Pathfind) -> int:
    """Room for the ends of all scans from one tile: four sweeps, each with two scans a step."""
    return 8 * (max(scenario_of(problem).walls.shape) + 2)


@functools.lru_cache(maxsize=16)
def _axes(bits: int, origin: Position, row_bits: int, column_bits: int) -> NDArray[np.int64]:
    east, south = OFFSETS @ (1, row_bits), OFFSETS @ (column_bits, 1)
    origins = origin, bits + origin, 3 * bits - 1 - origin, 4 * bits - 1 - origin
    return np.column_stack([origins, [east, south, -east, -south]])


@jit
def step_in(views: Views, view: Heading, heading: Heading) -> int:
    """What a step adds to a position in one view."""
    return views.axes[9 * view + 1 + heading]


@jit
def seen_at(views: Views, view: Heading, point: Point) -> Position:
    """A tile's position in one view."""
    across = x_of(point) * step_in(views, view, EAST)
    return views.axes[9 * view] + across + y_of(point) * step_in(views, view, SOUTH)


@jit
def scan(views: Views, position: Position) -> tuple[int, bool]:
    """The steps to the next stop, and whether that is an open tile."""
    word = (position + 1) >> 6
    stops = views.stops[word] & (ALL << ((position + 1) & 63))
    while not stops:
        word += 1
        stops = views.stops[word]
    return 64 * word + lsb(stops) - position, views.opens[word] & lowest(stops) != 0


@jit
def behind(view: U64s, word: int) -> Bits:
    """For each tile of a word, the tile one step back."""
    return view[word] << 1 | view[word - 1] >> 63


@jit
def ahead(view: U64s, word: int) -> Bits:
    return view[word] >> 1 | view[word + 1] << 63


@jit
def wall_ends(view: U64s, word: int) -> Bits:
    """The open tiles of a word that come straight after a wall."""
    return view[word] & ~behind(view, word)


@jit
def _turn(opens: U64s, words: int, across: int, down: int, margin: int) -> None:
    """Fill the other three views from the first."""
    east, south = opens[EAST * words + margin :], opens[SOUTH * words + margin :]
    block = opens[2 * words :]  # free until the last loop
    for block_row in range(down):
        for block_column in range(across):
            for row in range(64):
                block[row] = east[(64 * block_row + row) * across + block_column]
            _transpose(block)
            for row in range(64):
                south[(64 * block_column + row) * down + block_row] = block[row]
    for view in range(2):
        forward, backward = opens[view * words :], opens[(view + 2) * words :]
        for word in range(words):
            backward[word] = _reversed(forward[words - 1 - word])


@jit
def _transpose(block: U64s) -> None:
    """Transpose 64x64 bits: exchange the two quarters off the diagonal, then theirs, and so on."""
    for level in range(6):
        size = 32 >> level
        for first in range(0, 64, 2 * size):
            for row in range(first, first + size):
                differing = (block[row] >> size ^ block[row + size]) & _HALVES[level]
                block[row] ^= differing << size
                block[row + size] ^= differing


@jit
def _reversed(bits: Bits) -> Bits:
    for level in range(6):
        size, lower = u64(32 >> level), _HALVES[level]
        bits = (bits & lower) << size | (bits >> size) & lower
    return bits


# --- Corners ---
#
# A corner is an open tile diagonally off a wall's corner, where alone a shortest path must turn.
#
#     # .      The tiles of a set are numbered in reading order, by counting the bits before each.
#     . C      So a search keeps records for these few tiles, not for the whole map.


class Numbering(NamedTuple):
    members: U64s
    before: I32s  # how many members the earlier words hold


def corners_of(view: Plane, row_words: int) -> Plane:
    corners = np.zeros(len(view), np.uint64)
    _find_corners(view, len(view), row_words, corners)
    return corners


def board_corners(board: Board) -> Plane:
    return corners_of(board.opens[0], board.stride // 64)


def numbered(members: Plane) -> tuple[Numbering, int]:
    """The numbering of a set of tiles, and their count."""
    before = np.empty(len(members), np.int32)
    return Numbering(members, before), _count_before(members, len(members), before)


@jit
def number_of(numbering: Numbering, position: Position) -> int:
    word = position >> 6
    return numbering.before[word] + popcount(numbering.members[word] & (bit(position) - ONE))


@jit
def _find_corners(view: U64s, words: int, row_words: int, corners: U64s) -> None:
    for word in range(row_words + 1, words - row_words - 1):
        above, below = word - row_words, word + row_words
        back = wall_ends(view, above) | wall_ends(view, below)
        front = view[above] & ~ahead(view, above) | view[below] & ~ahead(view, below)
        corners[word] = view[word] & (back & behind(view, word) | front & ahead(view, word))


@jit
def _count_before(members: U64s, words: int, before: I32s) -> int:
    count = 0
    for word in range(words):
        before[word] = count
        count += popcount(members[word])
    return count
