"""A contraction hierarchy over the map's subgoals: an index, built once for all queries.

The map becomes a graph of its corners, and most of those are contracted. A shortest path then
climbs from the start, may cross the core, and descends to the goal. So a query climbs from the
goal as far as the core, runs A* from the start until it can no longer meet that climb more
cheaply, and unfolds the shortcuts on the way.

Building is on the clock. A node is a subgoal expanded by a query.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.bits import drop_lowest, lsb
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.types import I32s, I64s, U8s, U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Pathfind, needs_even_ground
from ..search.batch import Batch, answer_all, append, finish, is_next, next_ends, next_path, reverse
from ..search.board import (
    EAST,
    ROW,
    STEPS,
    WEST,
    Board,
    Cost,
    Heading,
    Point,
    bend,
    can_step,
    distance,
    heading_towards,
    is_set,
    position_of,
    turned,
)
from ..search.heap import is_full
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
from ..search.views import (
    Numbering,
    Views,
    board_corners,
    corners_of,
    each_view,
    most_found,
    new_views,
    number_of,
    numbered,
    scan,
    seen_at,
)

# --- The graph ---
#
# A graph whose edges can be added and removed.
#
# Each vertex has a stretch of one pool, and moves to the pool's end when it outgrows that. An edge
# is three numbers: its target, its cost, and the vertex that it skips if it is a shortcut.

Vertex = int
Edge = int  # its place in the pool

NO_MIDDLE: Vertex = -1
NO_EDGE: Edge = -1
MAX_COST: Cost = 2**31 - 1
EDGE_BYTES = 12


class Graph(NamedTuple):
    size: int
    stretches: I32s  # for each vertex: its first edge, the end of its edges, the end of its room
    pool: I32s
    used: I64s  # one item: the edges handed out so far
    capacity: int


def new_graph(size: int, capacity: int) -> Graph:
    stretches, pool = np.zeros(3 * size, np.int32), np.empty(3 * capacity, np.int32)
    return Graph(size, stretches, pool, np.zeros(1, np.int64), capacity)


@jit
def first_edge(graph: Graph, vertex: Vertex) -> Edge:
    return graph.stretches[3 * vertex]


@jit
def end_edge(graph: Graph, vertex: Vertex) -> Edge:
    """One past the vertex's last edge."""
    return graph.stretches[3 * vertex + 1]


@jit
def degree(graph: Graph, vertex: Vertex) -> int:
    return end_edge(graph, vertex) - first_edge(graph, vertex)


@jit
def target(graph: Graph, edge: Edge) -> Vertex:
    return graph.pool[3 * edge]


@jit
def edge_cost(graph: Graph, edge: Edge) -> Cost:
    return graph.pool[3 * edge + 1]


@jit
def middle(graph: Graph, edge: Edge) -> Vertex:
    return graph.pool[3 * edge + 2]


@jit
def edge_between(graph: Graph, source: Vertex, other: Vertex) -> Edge:
    for edge in range(first_edge(graph, source), end_edge(graph, source)):
        if target(graph, edge) == other:
            return edge
    return NO_EDGE


@jit
def _copy(graph: Graph, edge: Edge, place: Edge) -> None:
    for part in range(3):
        graph.pool[3 * place + part] = graph.pool[3 * edge + part]


@jit
def allot(graph: Graph, vertex: Vertex, room: int) -> None:
    """Move a vertex's edges to a new stretch. The caller sees to it that the pool has the room."""
    first, count, stretch = graph.used[0], degree(graph, vertex), graph.stretches[3 * vertex :]
    for index in range(count):
        _copy(graph, stretch[0] + index, first + index)
    stretch[0], stretch[1], stretch[2] = first, first + count, first + room
    graph.used[0] += room


@jit
def add_edge(graph: Graph, source: Vertex, other: Vertex, cost: Cost, skipped: Vertex) -> None:
    stretch = graph.stretches[3 * source :]
    if stretch[1] == stretch[2]:
        allot(graph, source, 2 * degree(graph, source) + 1)
    edge = graph.pool[3 * stretch[1] :]
    edge[0], edge[1], edge[2] = other, cost, skipped
    stretch[1] += 1


@jit
def remove_edge(graph: Graph, source: Vertex, other: Vertex) -> None:
    """Remove it from the source's edges, if it is there."""
    edge = edge_between(graph, source, other)
    if edge != NO_EDGE:
        graph.stretches[3 * source + 1] -= 1
        _copy(graph, end_edge(graph, source), edge)


# --- Subgoals ---
#
# The subgoal graph: the map's corners, each linked to those that it sees with none between.
#
# A shortest path can always be cut at corners into stretches with no wall in the way, so this graph
# holds the true distances between its nodes. (Uras, Koenig and Hernández, 2013.)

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


# --- Contraction ---
#
# Contraction: take vertices out of a graph one by one, and keep all distances with shortcuts.
#
# A vertex that is taken out keeps its own edges, which all lead to vertices that outlast it: they
# lead upward. Each round takes vertices of low degree, no two of them neighbours, so a chain
# halves. Contraction ends where it would cost more than it saves, and what is left is the core.
# (Geisberger, Sanders, Schultes and Delling, 2008.)

_MAX_DEGREE = 16
_SHORTCUTS_AN_EDGE = 2  # a vertex that needs more stays
_WORTH_A_REPEAT = 0.05  # a round that takes this share is repeated with the same degree


class _Scratch(NamedTuple):
    near: I32s  # the cost of the edge from one vertex to each other; else MAX_COST
    shortcuts: I32s  # source, target, cost; ...
    resting: U8s  # those that have lost a neighbour in this round


def contract(graph: Graph, budget: Budget) -> NDArray[np.uint8]:
    """Contract the graph in place, and say for each vertex whether it is in the core."""
    near, resting = np.full(graph.size, MAX_COST, np.int32), np.zeros(graph.size, np.uint8)
    scratch = _Scratch(near, np.empty(3 * _MAX_DEGREE**2, np.int32), resting)
    left, most = np.arange(graph.size, dtype=np.int32), 2
    while len(left) and most <= _MAX_DEGREE:
        resting[left] = 0
        kept = _contract_round(graph, scratch, left, len(left), most, budget.flag)
        if len(left) - kept < _WORTH_A_REPEAT * len(left):
            most += 1 + most // 4
        left = left[:kept]
    core = np.zeros(graph.size, np.uint8)
    core[left] = 1
    return core


@jit
def _has_witness(graph: Graph, near: I32s, vertex: Vertex, cost: Cost) -> bool:
    """Is there a way of one or two edges, from the centre of `near`, that costs no more?"""
    if near[vertex] <= cost:
        return True
    for edge in range(first_edge(graph, vertex), end_edge(graph, vertex)):
        if near[target(graph, edge)] + edge_cost(graph, edge) <= cost:
            return True
    return False


@jit
def _find_shortcuts(graph: Graph, scratch: _Scratch, vertex: Vertex, most: int) -> int:
    """List the pairs of neighbours that need the vertex, and count them; -1 past `most`."""
    near, count, end = scratch.near, 0, end_edge(graph, vertex)
    for into in range(first_edge(graph, vertex), end - 1):
        source = target(graph, into)
        for edge in range(first_edge(graph, source), end_edge(graph, source)):
            near[target(graph, edge)] = edge_cost(graph, edge)
        near[vertex] = MAX_COST
        for out in range(into + 1, end):
            cost = edge_cost(graph, into) + edge_cost(graph, out)
            if cost >= MAX_COST:
                most = -1
            elif not _has_witness(graph, near, target(graph, out), cost):
                shortcut = scratch.shortcuts[3 * count :]
                shortcut[0], shortcut[1], shortcut[2] = source, target(graph, out), cost
                count += 1
        for edge in range(first_edge(graph, source), end_edge(graph, source)):
            near[target(graph, edge)] = MAX_COST
        if count > most:
            return -1
    return count


@jit
def _has_room(graph: Graph, vertex: Vertex) -> bool:
    """Would the pool hold out if every neighbour gained an edge to every other?"""
    needed = 0
    for edge in range(first_edge(graph, vertex), end_edge(graph, vertex)):
        needed += 4 * (degree(graph, target(graph, edge)) + degree(graph, vertex))
    return graph.used[0] + needed <= graph.capacity


@jit
def _take_out(graph: Graph, scratch: _Scratch, vertex: Vertex, shortcuts: int) -> None:
    for edge in range(first_edge(graph, vertex), end_edge(graph, vertex)):
        remove_edge(graph, target(graph, edge), vertex)
        scratch.resting[target(graph, edge)] = 1
    for index in range(shortcuts):
        shortcut = scratch.shortcuts[3 * index :]
        for end in range(2):
            remove_edge(graph, shortcut[end], shortcut[1 - end])  # a longer one
            add_edge(graph, shortcut[end], shortcut[1 - end], shortcut[2], vertex)


@jit
def _contract_round(
    graph: Graph, scratch: _Scratch, left: I32s, count: int, most: int, flag: Flag
) -> int:
    """Take out vertices of degree up to `most`. Those that stay move up in `left`: how many?"""
    kept = 0
    for index in range(count):
        vertex, shortcuts = left[index], -1
        edges = degree(graph, vertex)
        if edges <= most and not scratch.resting[vertex] and not stopped(flag):
            shortcuts = _find_shortcuts(graph, scratch, vertex, _SHORTCUTS_AN_EDGE * edges)
        if shortcuts >= 0 and _has_room(graph, vertex):
            _take_out(graph, scratch, vertex, shortcuts)
        else:
            left[kept] = vertex
            kept += 1
    return kept


# --- Queries ---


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


@solver("pathfind", "hierarchy", limits=needs_even_ground, unit="subgoal expanded")
def hierarchy(problem: Pathfind, budget: Budget, seed: int) -> Result:
    """Builds an index of the map's corners with shortcuts, then answers from that."""
    board, views, subgoals, graph = subgoal_graph(problem, budget)
    core, stack = contract(graph, budget), np.empty(graph.size, np.int32)
    kernel = functools.partial(_search_all, board, views, subgoals, graph, core, stack)
    return answer_all(problem, budget, 2 * graph.size, kernel)
