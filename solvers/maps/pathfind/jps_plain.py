"""Jump point search as its paper has it: A* that prunes neighbours, and jumps a tile at a time.

Most neighbours of a tile are reached as cheaply without it, so they are pruned. What is left are
the natural neighbours (n) and, where a wall has just ended, the forced ones (f):

    . . .      . n n      # f f      A jump goes on in one heading until a tile has a forced
    > x n      . x n      > x n      neighbour. Only that tile, a jump point, is queued. A diagonal
    . . .      / . .      . . .      jump also ends where a jump to either side would find one.

With 4-way moves, up and down take the part of the diagonals. A node is a jump point expanded.
`jps` is the same idea on 64 tiles at a time. (Harabor and Grastien, 2011 and 2012.)
"""

import functools

from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Pathfind, needs_even_ground
from ..search.batch import Batch, answer_all, finish_at, is_next, next_ends
from ..search.board import (
    EAST,
    STEPS,
    WEST,
    Board,
    Heading,
    Point,
    can_step,
    distance,
    heading_towards,
    is_diagonal,
    new_board,
    position_of,
    turned,
)
from ..search.tree import (
    NO_NODE,
    Node,
    Tree,
    close_best,
    cost_of,
    node_at,
    parent_of,
    point_in,
    reach,
    restart,
)

Headings = int  # a bit for each

_NOWHERE: Point = -1
_EVERY_WAY: Headings = 0xFF


@jit
def _branches(board: Board, heading: Heading) -> bool:
    """Does a path in this heading turn freely? Otherwise it turns only where it is forced to."""
    return is_diagonal(heading) or (board.moves == 4 and heading != EAST and heading != WEST)


@jit
def _sides(heading: Heading) -> tuple[Heading, Heading]:
    """The straight headings to the left and to the right."""
    return turned(heading, 0 if is_diagonal(heading) else 3), turned(heading, 1)


@jit
def _forced(board: Board, point: Point, heading: Heading) -> Headings:
    """To a side where a wall has just ended, and diagonally ahead on that side."""
    forced, before = 0, point - STEPS[heading]
    left, right = _sides(heading)
    if can_step(board, point, left) and not can_step(board, before, left):
        forced |= 1 << left | 1 << 4 + left
    if can_step(board, point, right) and not can_step(board, before, right):
        forced |= 1 << right | 1 << 4 + heading
    return forced


@jit
def _pruned(board: Board, point: Point, heading: Heading) -> Headings:
    """The neighbours that are left to a path which came in this heading."""
    if _branches(board, heading):
        left, right = _sides(heading)
        return 1 << heading | 1 << left | 1 << right
    return 1 << heading | _forced(board, point, heading)


@jit
def _jump(board: Board, point: Point, heading: Heading, goal: Point) -> Point:
    """The next jump point in one heading, or _NOWHERE."""
    while can_step(board, point, heading):
        point += STEPS[heading]
        if point == goal:
            return point
        if _branches(board, heading):
            for side in _sides(heading):
                if _jump(board, point, side, goal) != _NOWHERE:
                    return point
        elif _forced(board, point, heading):
            return point
    return _NOWHERE


@jit
def _search(board: Board, tree: Tree, start: Point, goal: Point, flag: Flag) -> Node:
    """The goal's node, or NO_NODE."""
    restart(tree)
    root = node_at(position_of(board, start), start, 0)
    reach(tree, root, root, 0, 0)
    while not stopped(flag):
        node, cost = close_best(tree)
        if node == NO_NODE or point_in(node) == goal:
            return node
        here, parent = point_in(node), point_in(parent_of(tree, node))
        ways = _EVERY_WAY if node == root else _pruned(board, here, heading_towards(parent, here))
        for heading in range(board.moves):
            point = _jump(board, here, heading, goal) if ways >> heading & 1 else _NOWHERE
            if point == _NOWHERE:
                continue
            tile, new_cost = position_of(board, point), cost + distance(here, point, board.moves)
            if new_cost < cost_of(tree, tile):
                estimate = distance(point, goal, board.moves)
                reach(tree, node_at(tile, point, 0), node, new_cost, estimate)
    return NO_NODE


@jit
def _search_all(board: Board, tree: Tree, batch: Batch) -> None:
    while is_next(batch):
        start, goal = next_ends(batch)
        if not finish_at(batch, tree, _search(board, tree, start, goal, batch.flag), board.moves):
            return


@solver("pathfind", "jps-plain", limits=needs_even_ground, unit="jump point expanded")
def jps_plain(problem: Pathfind, budget: Budget, seed: int) -> Result:
    """The paper's jump point search: prune neighbours, then jump tile by tile."""
    board = new_board(problem)
    return answer_all(problem, budget, 64 * board.opens.size, functools.partial(_search_all, board))
