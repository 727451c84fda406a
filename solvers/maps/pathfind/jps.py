"""Jump point search: A* that leaps over open ground, and stops only where a wall ends.

Of all the equally short ways between two tiles it follows one, the canonical way: diagonals
first, then straight on. Such a path has to turn only where it passes the end of a wall, at a
jump point (J). There it sweeps the ground that the wall hid:

    . . . . | / - -      A sweep steps along a diagonal, and from each tile scans straight
    # # # # | - - -      ahead and to the side for further jump points. A scan reads 64 tiles
    > - - - J - - -      at a time, and the tiles of the diagonal itself are never queued.

With 4-way moves the canonical way is vertical first, so a sweep steps up or down and scans east
and west. A long sweep pauses and waits its turn like a jump point, so a short query on a wide
plain does not scan all of it. A node is a jump point or a pause expanded.
(Harabor and Grastien, 2011 and 2014; Sturtevant and Rabin, 2016.)
"""

import functools
from typing import NamedTuple

import numpy as np

from ...core.bits import ALL, ONE, ZERO, bit, drop_lowest, low_bits, lsb, msb
from ...core.jit import jit
from ...core.planes import Plane
from ...core.stop import Flag, stopped
from ...core.types import Bits, I32s, I64s, U64s, u64
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Pathfind, needs_even_ground, scenario_of
from ..search.batch import Batch, answer_all, finish_at, is_next, next_ends
from ..search.board import (
    EAST,
    NORTH,
    ROW,
    SOUTH,
    STEPS,
    WEST,
    Board,
    Heading,
    Point,
    distance,
    is_diagonal,
    is_set,
    position_of,
    turned,
)
from ..search.tree import (
    NO_NODE,
    Node,
    Tree,
    close_best,
    cost_of,
    heading_in,
    node_at,
    number_in,
    point_in,
    reach,
    restart,
)
from ..search.views import (
    Numbering,
    Views,
    ahead,
    board_corners,
    each_view,
    most_found,
    new_views,
    number_of,
    numbered,
    scan,
    seen_at,
    step_in,
    wall_ends,
)

# --- Stops ---
#
# Where jump point search's scans stop, and from which tiles a scan would tell nothing.
#
#     above   # # . . . . . . . .      Heading right, a scan stops at a wall, and at a jump point:
#     row     . . J . . . . . # .      an open tile beside which a wall has just ended. An open tile
#     dull    0 0 1 1 1 1 1 0 0 -      is dull if its scan passes open tiles and then meets a wall.
#
# Both are worked out for 64 tiles at a time, from the map alone.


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


# --- The search ---

_LEFT, _RIGHT = 3, 1  # in right turns


_SWEEP_STEPS = 40  # before a sweep pauses
_MAX_PAUSES = 4096  # in one query; later sweeps run to their end
_PAUSE = 1  # as the number of a node found, until it gets its own


class _Map(NamedTuple):
    board: Board
    views: Views
    dull: U64s
    numbering: Numbering  # of the corners, the starts and the goals
    found: I64s  # the successors of one node, with no numbers yet


class _Limits(NamedTuple):
    """What ends a sweep before a wall does."""

    goal: Point
    steps: int


@jit(inline=True)
def _jump(map: _Map, point: Point, heading: Heading, position: int, count: int) -> tuple[int, int]:
    """Scan, and add a jump point to the `count` found so far if the scan ends at one.

    Returns the new count and how many open tiles were passed. A wall is written down as well, but
    not counted, which spares a branch that no processor could predict.
    """
    steps, is_open = scan(map.views, position)
    map.found[count] = node_at(0, point, heading) + steps * STEPS[heading]
    return count + is_open, steps + is_open - 1


@jit(inline=True)
def _sweep(map: _Map, point: Point, along: Heading, limits: _Limits, count: int) -> int:
    """Step from `point` until a wall, and jump to both sides from each tile where that can tell."""
    views = map.views
    one, other = (turned(along, 0), turned(along, _RIGHT)) if is_diagonal(along) else (EAST, WEST)
    at_one, at_other = seen_at(views, one, point), seen_at(views, other, point)
    step_one, step_other = step_in(views, one, along), step_in(views, other, along)
    for _ in range(limits.steps):
        if not is_set(map.dull, at_one) & is_set(map.dull, at_other):
            if not is_set(views.opens, at_one):
                return count
            if point == limits.goal:
                map.found[count] = point
                return count + 1
            count, free_one = _jump(map, point, one, at_one, count)
            count, free_other = _jump(map, point, other, at_other, count)
            if is_diagonal(along) and min(free_one, free_other) == 0:  # it would cut a corner
                return count
        point, at_one, at_other = point + STEPS[along], at_one + step_one, at_other + step_other
    map.found[count] = node_at(_PAUSE, point - STEPS[along], turned(along, 0))
    return count + 1


@jit
def _wall_ends(views: Views, point: Point, heading: Heading, side: Heading) -> bool:
    """Is the tile to one side open, and the one behind that a wall?"""
    beside = seen_at(views, heading, point) + step_in(views, heading, side)
    return is_set(views.opens, beside) > is_set(views.opens, beside - 1)


@jit(inline=True)
def _successors_8_way(map: _Map, node: Node, is_root: bool, is_pause: bool, limits: _Limits) -> int:
    """Sweep the quarter on each side where a wall ends; from the start, all four.

    Quarter n lies between heading n and the next to its right.
    """
    point, heading = point_in(node), heading_in(node)
    left, right = turned(heading, _LEFT), turned(heading, _RIGHT)
    quarters = _wall_ends(map.views, point, heading, left) << left
    quarters |= _wall_ends(map.views, point, heading, right) << heading
    unswept, count = u64(0b1111 if is_root else 1 << heading if is_pause else quarters), 0
    while unswept:
        quarter, unswept = lsb(unswept), drop_lowest(unswept)
        count = _sweep(map, point, 4 + quarter, limits, count)
    return count


@jit(inline=True)
def _successors_4_way(map: _Map, node: Node, is_root: bool, is_pause: bool, limits: _Limits) -> int:
    """Go on along the row, and sweep up or down where a wall ends; from the start, all ways."""
    point, heading, count = point_in(node), heading_in(node), 0
    if not is_pause:
        count, _ = _jump(map, point, heading, seen_at(map.views, heading, point), count)
    if is_root:  # whose heading is east
        count, _ = _jump(map, point, WEST, seen_at(map.views, WEST, point), count)
    for side in range(SOUTH, NORTH + 1, 2):
        if is_root or (
            side == heading if is_pause else _wall_ends(map.views, point, heading, side)
        ):
            count = _sweep(map, point + STEPS[side], side, limits, count)
    return count


@jit
def _search(map: _Map, tree: Tree, start: Point, goal: Point, flag: Flag) -> Node:
    """The goal's node, or NO_NODE. The tree's last numbers are for pauses."""
    board = map.board
    first_pause = next_pause = tree.size - _MAX_PAUSES
    restart(tree)
    root = node_at(number_of(map.numbering, position_of(board, start)), start, EAST)
    reach(tree, root, root, 0, 0)
    while not stopped(flag):
        node, cost = close_best(tree)
        if node == NO_NODE or point_in(node) == goal:
            return node
        is_pause = number_in(node) >= first_pause
        limits = _Limits(goal, _SWEEP_STEPS if next_pause + 4 <= tree.size else ROW)
        if board.moves == 8:
            count = _successors_8_way(map, node, node == root, is_pause, limits)
        else:
            count = _successors_4_way(map, node, node == root, is_pause, limits)
        for index in range(count):
            point, heading = point_in(map.found[index]), heading_in(map.found[index])
            if number_in(map.found[index]) == _PAUSE:
                number, next_pause = next_pause, next_pause + 1
            else:
                number = number_of(map.numbering, position_of(board, point))
            new_cost = cost + distance(point_in(node), point, board.moves)
            if new_cost < cost_of(tree, number):
                estimate = distance(point, goal, board.moves)
                reach(tree, node_at(number, point, heading), node, new_cost, estimate)
    return NO_NODE


@jit
def _search_all(
    board: Board,
    views: Views,
    dull: U64s,
    numbering: Numbering,
    found: I64s,
    tree: Tree,
    batch: Batch,
) -> None:
    """For the length of a query its goal is a stop too, so that no scan has to look out for it."""
    map = _Map(board, views, dull, numbering, found)
    while is_next(batch):
        start, goal = next_ends(batch)
        passing = add_goal(views, dull, goal)
        last = _search(map, tree, start, goal, batch.flag)
        remove_goal(views, dull, goal, passing)
        if not finish_at(batch, tree, last, board.moves):
            return


@jit
def _add_points(board: Board, points: I32s, count: int, tiles: U64s) -> None:
    for index in range(count):
        position = position_of(board, points[index])
        tiles[position >> 6] |= bit(position)


@solver("pathfind", "jps", limits=needs_even_ground, unit="jump point expanded")
def jps(problem: Pathfind, budget: Budget, seed: int) -> Result:
    """Jump point search: A* that leaps over open ground, 64 tiles at a time."""
    board, views = new_views(problem)
    dull = find_stops(problem, views)
    tiles, ends = board_corners(board), scenario_of(problem).posed.view(np.int32)
    _add_points(board, ends, ends.size, tiles)
    numbering, nodes = numbered(tiles)
    found = np.empty(most_found(problem), np.int64)
    kernel = functools.partial(_search_all, board, views, dull, numbering, found)
    return answer_all(problem, budget, nodes + _MAX_PAUSES, kernel)
