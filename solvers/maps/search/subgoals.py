"""The subgoal graph: the map's corners, each linked to those that it sees with none between.

A shortest path can always be cut at corners into stretches with no wall in the way, so this graph
holds the true distances between its nodes. (Uras, Koenig and Hernández, 2013.)
"""

from typing import NamedTuple

import numpy as np

from ...core.bits import drop_lowest, lsb
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.types import I32s, U64s
from ...runtime.budget import Budget
from ..problems import Pathfind
from .board import Board, is_set, legal_moves, position_of
from .corners import Numbering, board_corners, corners_of, number_of, numbered
from .graph import EDGE_BYTES, NO_MIDDLE, Graph, add_edge, allot, new_graph
from .points import EAST, ROW, STEPS, WEST, Heading, Point, distance, turned
from .views import Views, each_view, most_found, new_views, scan, seen_at

_SAMPLE = 1000
_SPARE_EDGES = 1 << 22  # for shortcuts, on a map too large for a generous share


class Subgoals(NamedTuple):
    members: U64s  # these two are their Numbering
    before: I32s
    points: I32s  # of each subgoal
    found: I32s  # the points that `find_visible` leaves


def _new_subgoals(problem: Pathfind) -> tuple[Board, Views, Subgoals]:
    board, views = new_views(problem)
    for view, stops, row_words in each_view(problem, views):
        stops[:] = ~view | corners_of(view, row_words)
    numbering, count = numbered(board_corners(board))
    points, found = np.empty(count, np.int32), np.empty(most_found(problem), np.int32)
    return board, views, Subgoals(*numbering, points, found)


def mean_degree(problem: Pathfind) -> float:
    """How many edges a subgoal would have, from a sample."""
    board, views, subgoals = _new_subgoals(problem)
    every = len(subgoals.points) // _SAMPLE | 1
    count, edges = _list_subgoals(
        board, views, subgoals, len(subgoals.members), every, Budget().flag
    )
    return edges / max(count, 1)


def subgoal_graph(problem: Pathfind, budget: Budget) -> tuple[Board, Views, Subgoals, Graph]:
    board, views, subgoals = _new_subgoals(problem)
    count, edges = _list_subgoals(board, views, subgoals, len(subgoals.members), 1, budget.flag)
    capacity = edges + max(edges // 2, min(8 * edges + 1024, _SPARE_EDGES))
    budget.reserve(EDGE_BYTES * capacity + 64 * count)
    graph = new_graph(count, capacity)
    _link_subgoals(board, views, subgoals, graph, budget.flag)
    return board, views, subgoals, graph


@jit
def subgoal_at(board: Board, subgoals: Subgoals, point: Point) -> int:
    return number_of(Numbering(subgoals.members, subgoals.before), position_of(board, point))


@jit
def is_subgoal(board: Board, subgoals: Subgoals, point: Point) -> bool:
    return is_set(subgoals.members, position_of(board, point))


@jit
def can_step(board: Board, point: Point, heading: Heading) -> bool:
    return legal_moves(board, position_of(board, point)) >> heading & 1 != 0


@jit(inline=True)
def _look(
    views: Views, subgoals: Subgoals, point: Point, heading: Heading, reach: int, count: int
) -> tuple[int, int]:
    """Add the subgoal that a scan meets within `reach` steps. Returns the new count, and how far
    the next scan beside this one may go: beyond that, this one's end would be in between."""
    steps, is_open = scan(views, seen_at(views, heading, point))
    subgoals.found[count] = point + steps * STEPS[heading]
    return count + (is_open & (steps <= reach)), min(reach, steps - 1)


@jit
def find_visible(board: Board, views: Views, subgoals: Subgoals, origin: Point) -> int:
    """Fill `found` with the subgoals that a tile is linked to, and count them."""
    count = 0
    for heading in range(4):
        if board.moves == 8 or heading & 1 == 0:  # with 4-way moves, the sweeps cover the columns
            count, _ = _look(views, subgoals, origin, heading, ROW, count)
    for sweep in range(board.moves // 2):
        if board.moves == 8:
            along, one, other = 4 + sweep, sweep, turned(sweep, 1)
        else:
            along, one, other = 1 + 2 * sweep, EAST, WEST
        _, reach_one = _look(views, subgoals, origin, one, ROW, count)
        _, reach_other = _look(views, subgoals, origin, other, ROW, count)
        point = origin
        while can_step(board, point, along):
            point += STEPS[along]
            if is_subgoal(board, subgoals, point):
                subgoals.found[count] = point
                count += 1
                break
            count, reach_one = _look(views, subgoals, point, one, reach_one, count)
            count, reach_other = _look(views, subgoals, point, other, reach_other, count)
    return count


@jit
def _list_subgoals(
    board: Board, views: Views, subgoals: Subgoals, words: int, every: int, flag: Flag
) -> tuple[int, int]:
    """Fill `points` with the subgoals in `every`-th word. Count them, and their edges."""
    count, edges = 0, 0
    for word in range(0, words, every):
        members = subgoals.members[word]
        while members and not stopped(flag):
            y, x = divmod(64 * word + lsb(members) - board.origin, board.stride)
            subgoals.points[count] = y * ROW + x
            edges += find_visible(board, views, subgoals, y * ROW + x)
            count, members = count + 1, drop_lowest(members)
    return count, edges


@jit
def _link_subgoals(
    board: Board, views: Views, subgoals: Subgoals, graph: Graph, flag: Flag
) -> None:
    for subgoal in range(graph.size):
        if stopped(flag):
            return
        point = subgoals.points[subgoal]
        count = find_visible(board, views, subgoals, point)
        allot(graph, subgoal, count)
        for index in range(count):
            other = subgoals.found[index]
            cost = distance(point, other, board.moves)
            add_edge(graph, subgoal, subgoal_at(board, subgoals, other), cost, NO_MIDDLE)
