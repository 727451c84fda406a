"""A*: always expand the tile with the least cost so far plus estimate of the rest.

The estimate is the distance with no wall in the way. It is never too high, so the first path to
the goal is a shortest one. With a `weight` above 1 the estimate counts for more: fewer tiles are
expanded, and a path is at most `weight` times too long. A node is a tile expanded. Where tiles
have costs, the same loop runs on real numbers, in `search/wave.py`.
"""

import functools
from typing import Annotated

from ...core.bits import drop_lowest, lsb
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.types import u64
from ...interface import Result
from ...io import parse
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Pathfind
from ..search.batch import Batch, answer_all, finish_at, is_next, next_ends
from ..search.board import (
    STEPS,
    Board,
    Point,
    distance,
    legal_moves,
    new_board,
    position_of,
    step_cost,
)
from ..search.tree import (
    NO_NODE,
    Node,
    Tree,
    close_best,
    cost_of,
    node_at,
    number_in,
    point_in,
    reach,
    restart,
)
from ..search.wave import answer_with_costs

MAX_WEIGHT = 100


@jit
def _search(board: Board, weight: float, tree: Tree, start: Point, goal: Point, flag: Flag) -> Node:
    """The goal's node, or NO_NODE."""
    restart(tree)
    root = node_at(position_of(board, start), start, 0)
    reach(tree, root, root, 0, 0)
    while not stopped(flag):
        node, cost = close_best(tree)
        if node == NO_NODE or point_in(node) == goal:
            return node
        headings = u64(legal_moves(board, number_in(node)))
        while headings:
            heading, headings = lsb(headings), drop_lowest(headings)
            point = point_in(node) + STEPS[heading]
            tile, new_cost = position_of(board, point), cost + step_cost(heading)
            if new_cost < cost_of(tree, tile):
                estimate = int(weight * distance(point, goal, board.moves))
                reach(tree, node_at(tile, point, 0), node, new_cost, estimate)
    return NO_NODE


@jit
def _search_all(board: Board, weight: float, tree: Tree, batch: Batch) -> None:
    while is_next(batch):
        start, goal = next_ends(batch)
        found = _search(board, weight, tree, start, goal, batch.flag)
        if not finish_at(batch, tree, found, board.moves):
            return


def _weight(name: str, value: object) -> float:
    return parse.real(name, value, 0, MAX_WEIGHT)


@solver("pathfind", "astar", unit="tile expanded")
def astar(
    problem: Pathfind, budget: Budget, seed: int, *, weight: Annotated[float, _weight] = 1.0
) -> Result:
    """A*: Dijkstra's algorithm, drawn towards the goal by the distance that is left."""
    if weight > 1 and problem.shortest:
        message = "a weight above 1 may miss the shortest path, so it needs shortest = false"
        return Result("unsupported", message=message)
    if problem.costs is not None:
        return answer_with_costs(problem, budget, float(weight))
    board = new_board(problem)
    kernel = functools.partial(_search_all, board, float(weight))
    return answer_all(problem, budget, 64 * board.opens.size, kernel)
