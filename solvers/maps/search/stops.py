"""Where jump point search's scans stop, and from which tiles a scan would tell nothing.

    above   # # . . . . . . . .      Heading right, a scan stops at a wall, and at a jump point:
    row     . . J . . . . . # .      an open tile beside which a wall has just ended. An open tile
    dull    0 0 1 1 1 1 1 0 0 -      is dull if its scan passes open tiles and then meets a wall.

Both are worked out for 64 tiles at a time, from the map alone.
"""

import numpy as np

from ...core.bits import ALL, ONE, ZERO, bit, low_bits, msb
from ...core.jit import jit
from ...core.planes import Plane
from ...core.types import Bits, U64s, u64
from ..problems import Pathfind
from .board import is_set
from .points import Point
from .views import Views, ahead, each_view, seen_at, wall_ends


def find_stops(problem: Pathfind, views: Views) -> Plane:
    """Fill `views.stops`, and return the dull tiles of each view."""
    dull = np.zeros_like(views.opens)
    for heading, (view, stops, row_words) in enumerate(each_view(problem, views)):
        _find_stops(view, len(view), row_words, stops)
        _find_dull(view, stops, len(view), dull[heading])
    return dull


@jit
def add_goal(views: Views, dull: U64s, goal: Point) -> int:
    """Make scans and sweeps stop at a tile. Returns a bit for each heading that ran over it."""
    passing = 0
    for heading in range(4):
        position = seen_at(views, heading, goal)
        passing |= (not is_set(views.stops, position)) << heading
        views.stops[position >> 6] |= bit(position)
        _refresh_dull(views, dull, position >> 6)
        dull[position >> 6] &= ~bit(position)
    return passing


@jit
def remove_goal(views: Views, dull: U64s, goal: Point, passing: int) -> None:
    for heading in range(4):
        position = seen_at(views, heading, goal)
        views.stops[position >> 6] ^= u64(passing >> heading & 1) << (position & 63)
        _refresh_dull(views, dull, position >> 6)


@jit
def _refresh_dull(views: Views, dull: U64s, word: int) -> None:
    """After a change to this word's stops: work it out again, and back to the stop before it."""
    first = word - 1
    while not views.stops[first]:
        first -= 1
    _find_dull(views.opens[first:], views.stops[first:], word - first + 2, dull[first:])


@jit
def _find_stops(view: U64s, words: int, row_words: int, stops: U64s) -> None:
    for word in range(row_words + 1, words - row_words - 1):
        above, below = wall_ends(view, word - row_words), wall_ends(view, word + row_words)
        stops[word] = ~view[word] | above | below


@jit
def _spread_back(seeds: Bits, through: Bits) -> Bits:
    """Grow each seed towards the low end for as long as `through` lasts: by 1, 2, 4, ... bits."""
    for level in range(6):
        seeds |= through & seeds >> (1 << level)
        through &= through >> (1 << level)
    return seeds


@jit
def _find_dull(view: U64s, stops: U64s, words: int, dull: U64s) -> None:
    for word in range(words - 1):  # scans that meet their wall within the word
        passable = ~ahead(stops, word)
        before_wall = ~(view[word] >> 2 | view[word + 1] << 62)
        dull[word] = _spread_back(passable & before_wall, passable)
    beyond = dull[words - 1]
    for word in range(words - 2, -1, -1):  # and those that run on into the next
        running_on = ~low_bits(msb(ahead(stops, word)) + 1)
        beyond = (dull[word] | running_on & (ALL if beyond & ONE else ZERO)) & view[word]
        dull[word] = beyond
