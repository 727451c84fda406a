"""Corners: the open tiles diagonally off a wall's corner, where alone a shortest path must turn.

# .      The tiles of a set are numbered in reading order, by counting the bits before each.
. C      So a search keeps records for these few tiles, not for the whole map.
"""

from typing import NamedTuple

import numpy as np

from ...core.bits import ONE, bit, popcount
from ...core.jit import jit
from ...core.planes import Plane
from ...core.types import I32s, U64s
from .board import Board, Position
from .views import ahead, behind, wall_ends


class Numbering(NamedTuple):
    members: U64s
    before: I32s  # how many members the earlier words hold


def corners_of(view: Plane, row_words: int) -> Plane:
    corners = np.zeros_like(view)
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
