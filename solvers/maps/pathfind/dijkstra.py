"""Dijkstra's algorithm: always expand the tile that is nearest to the start.

The search spreads evenly in all directions until it meets the goal. It takes O(n log n) for the
n tiles nearer than that; a node is a tile expanded. Where tiles have costs, the same loop runs on
real numbers, in `search/wave.py`.
"""

import functools

from ...core.bits import drop_lowest, lsb
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.types import u64
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Pathfind
from ..search.batch import Batch, answer_all, finish_at, is_next, next_ends
from ..search.board import STEPS, Board, Point, legal_moves, new_board, position_of, step_cost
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
        headings = u64(legal_moves(board, number_in(node)))
        while headings:
            heading, headings = lsb(headings), drop_lowest(headings)
            point = point_in(node) + STEPS[heading]
            tile, new_cost = position_of(board, point), cost + step_cost(heading)
            if new_cost < cost_of(tree, tile):
                reach(tree, node_at(tile, point, 0), node, new_cost, 0)
    return NO_NODE


@jit
def _search_all(board: Board, tree: Tree, batch: Batch) -> None:
    while is_next(batch):
        start, goal = next_ends(batch)
        if not finish_at(batch, tree, _search(board, tree, start, goal, batch.flag), board.moves):
            return


@solver("pathfind", "dijkstra", unit="tile expanded")
def dijkstra(problem: Pathfind, budget: Budget, seed: int) -> Result:
    """Dijkstra's algorithm: spread evenly from the start until the goal is met."""
    if problem.costs is not None:
        return answer_with_costs(problem, budget, weight=0.0)
    board = new_board(problem)
    return answer_all(problem, budget, 64 * board.opens.size, functools.partial(_search_all, board))
