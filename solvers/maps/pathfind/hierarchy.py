"""A contraction hierarchy over the map's subgoals: an index, built once for all queries.

The map becomes a graph of its corners (`search/subgoals.py`), and most of those are contracted
(`search/contraction.py`). A shortest path then climbs from the start, may cross the core, and
descends to the goal. So a query climbs from the goal as far as the core, runs A* from the start
until it can no longer meet that climb more cheaply, and unfolds the shortcuts on the way.

Building is on the clock. A node is a subgoal expanded by a query.
"""

import functools
from typing import NamedTuple

import numpy as np

from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.types import I32s, U8s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Pathfind
from ..search.batch import Batch, answer_all, append, finish, is_next, next_ends, next_path, reverse
from ..search.board import Board
from ..search.contraction import contract
from ..search.graph import (
    NO_EDGE,
    NO_MIDDLE,
    Graph,
    Vertex,
    edge_between,
    edge_cost,
    end_edge,
    first_edge,
    middle,
    target,
)
from ..search.heap import is_full
from ..search.points import STEPS, Cost, Point, bend, distance, heading_towards
from ..search.subgoals import (
    Subgoals,
    can_step,
    find_visible,
    is_subgoal,
    subgoal_at,
    subgoal_graph,
)
from ..search.tree import (
    FAR,
    NO_NODE,
    Node,
    Tree,
    close_best,
    cost_of,
    node_at,
    number_in,
    parent_of,
    point_in,
    reach,
    restart,
    set_cost,
)
from ..search.views import Views


class _Index(NamedTuple):
    board: Board
    views: Views
    subgoals: Subgoals
    graph: Graph
    core: U8s
    stack: I32s  # the subgoals that a path has yet to pass, the next on top


@jit
def _is_clear(board: Board, start: Point, goal: Point) -> bool:
    """Is no wall on the canonical way? Then the path needs no subgoal."""
    point, turn = start, bend(start, goal, board.moves)
    while point != goal:
        if point == turn:
            turn = goal
        heading = heading_towards(point, turn)
        if not can_step(board, point, heading):
            return False
        point += STEPS[heading]
    return True


@jit
def _enter(index: _Index, tree: Tree, end: Point, goal: Point, first_number: int) -> None:
    """Open the subgoals that an end of the query sees, as roots."""
    subgoals, count = index.subgoals, 1
    if is_subgoal(index.board, subgoals, end):
        subgoals.found[0] = end
    else:
        count = find_visible(index.board, index.views, subgoals, end)
    for seen in range(count):
        point, moves = subgoals.found[seen], index.board.moves
        root = node_at(first_number + subgoal_at(index.board, subgoals, point), point, 0)
        reach(tree, root, root, distance(end, point, moves), distance(point, goal, moves))


@jit(inline=True)
def _expand(index: _Index, tree: Tree, node: Node, cost: Cost, goal: Point, first: int) -> None:
    graph, vertex = index.graph, number_in(node) - first
    for edge in range(first_edge(graph, vertex), end_edge(graph, vertex)):
        other, new_cost = target(graph, edge), cost + edge_cost(graph, edge)
        if new_cost < cost_of(tree, first + other):
            point = index.subgoals.points[other]
            estimate = distance(point, goal, index.board.moves)
            reach(tree, node_at(first + other, point, 0), node, new_cost, estimate)


@jit
def _search(index: _Index, tree: Tree, start: Point, goal: Point, flag: Flag) -> Node:
    """Where a shortest path meets the climb from the goal, or NO_NODE.

    Both searches share the tree: the climb's records come after those of the start's search.
    """
    size, moves = index.graph.size, index.board.moves
    restart(tree)
    _enter(index, tree, goal, start, size)
    while not stopped(flag):
        node, cost = close_best(tree)
        if node == NO_NODE:
            break
        set_cost(tree, node, cost)  # the other search will ask for it
        if not index.core[number_in(node) - size]:
            _expand(index, tree, node, cost, start, size)
    _enter(index, tree, start, goal, 0)
    meeting, best = NO_NODE, FAR - 1
    while not stopped(flag):
        node, cost = close_best(tree)
        if node == NO_NODE or cost + distance(point_in(node), goal, moves) >= best:
            break
        total = cost + cost_of(tree, size + number_in(node))
        if total < best:
            meeting, best = node, total
        _expand(index, tree, node, cost, goal, 0)
    return meeting


@jit
def _stack_branch(index: _Index, tree: Tree, node: Node, first: int, height: int) -> int:
    """Stack the subgoals between a node and its root, without the node. Returns the new height."""
    while parent_of(tree, node) != node:
        node = parent_of(tree, node)
        index.stack[height] = number_in(node) - first
        height += 1
    return height


@jit
def _skipped_between(graph: Graph, one: Vertex, other: Vertex) -> Vertex:
    """An edge is kept by whichever of its ends was taken out first."""
    edge = edge_between(graph, one, other)
    return middle(graph, edge_between(graph, other, one) if edge == NO_EDGE else edge)


@jit
def _go_to(path: I32s, size: int, point: Point, moves: int) -> int:
    return append(path, append(path, size, bend(path[size - 1], point, moves)), point)


@jit
def _unfold(index: _Index, tree: Tree, meeting: Node, path: I32s) -> int:
    """Add the subgoals of the path through `meeting` to a path that holds the start."""
    graph, stack, moves = index.graph, index.stack, index.board.moves
    stack[0] = number_in(meeting)
    climbed = node_at(graph.size + number_in(meeting), point_in(meeting), 0)
    height = _stack_branch(index, tree, climbed, graph.size, 1)
    reverse(stack, height)
    height = _stack_branch(index, tree, meeting, 0, height) - 1
    at = stack[height]
    size = _go_to(path, 1, index.subgoals.points[at], moves)
    while height:
        skipped = _skipped_between(graph, at, stack[height - 1])
        if skipped == NO_MIDDLE:
            at, height = stack[height - 1], height - 1
            size = _go_to(path, size, index.subgoals.points[at], moves)
        else:
            stack[height], height = skipped, height + 1
    return size


@jit
def _search_all(
    board: Board,
    views: Views,
    subgoals: Subgoals,
    graph: Graph,
    core: U8s,
    stack: I32s,
    tree: Tree,
    batch: Batch,
) -> None:
    index = _Index(board, views, subgoals, graph, core, stack)
    while is_next(batch):
        (start, goal), path = next_ends(batch), next_path(batch)
        path[0] = start
        if _is_clear(board, start, goal):
            finish(batch, _go_to(path, 1, goal, board.moves))
            continue
        meeting = _search(index, tree, start, goal, batch.flag)
        if is_full(tree.heap) or stopped(batch.flag):
            return
        if meeting == NO_NODE:
            finish(batch, 0)
        else:
            finish(batch, _go_to(path, _unfold(index, tree, meeting, path), goal, board.moves))


@solver("pathfind", "hierarchy", unit="subgoal expanded")
def hierarchy(problem: Pathfind, budget: Budget, seed: int) -> Result:
    """Builds an index of the map's corners with shortcuts, then answers from that."""
    board, views, subgoals, graph = subgoal_graph(problem, budget)
    core, stack = contract(graph, budget), np.empty(graph.size, np.int32)
    kernel = functools.partial(_search_all, board, views, subgoals, graph, core, stack)
    return answer_all(problem, budget, 2 * graph.size, kernel)
