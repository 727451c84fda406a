"""Jump point search: A* that leaps over open ground, and stops only where a wall ends.

Read `jps_plain.py` first. Of all the equally short ways between two tiles, pruning leaves one, the
canonical way: diagonals first, then straight on. Such a path has to turn only where it passes the
end of a wall, at a jump point (J). There it sweeps the ground that the wall hid:

    . . . . | / - -      A sweep steps along a diagonal, and from each tile scans straight
    # # # # | - - -      ahead and to the side for further jump points. A scan reads 64 tiles
    > - - - J - - -      at a time, and the tiles of the diagonal itself are never queued.

With 4-way moves the canonical way is vertical first, so a sweep steps up or down and scans east
and west. A long sweep pauses and waits its turn like a jump point, so a short query on a wide
plain does not scan all of it. A sweep does not look for the goal, so what it finds serves the later
queries of the same solve as well. A node is a jump point or a pause expanded.
(Harabor and Grastien, 2011 and 2014; Sturtevant and Rabin, 2016.)
"""

import functools
from typing import NamedTuple

import numpy as np

from ...core.bits import ALL, ONE, ZERO, bit, drop_lowest, low_bits, lsb, msb
from ...core.jit import jit
from ...core.memory import prefetch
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
    bend,
    can_step,
    distance,
    heading_towards,
    is_diagonal,
    is_set,
    position_of,
    turned,
    x_of,
    y_of,
)
from ..search.calendar import NOTHING, Calendar, clear, new_calendar, pop, push
from ..search.heap import is_full
from ..search.tree import (
    CLOSED,
    NO_NODE,
    Node,
    Tree,
    close,
    close_best,
    cost_of,
    heading_in,
    node_at,
    number_in,
    point_in,
    reach,
    record,
    restart,
)
from ..search.views import (
    Numbering,
    Views,
    ahead,
    board_corners,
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


def find_stops(views: Views) -> Plane:
    """Fill `views.stops`, and return the dull tiles of each view."""
    dull = np.zeros(views.opens.shape, np.uint64)
    _find_in_each_view(views, dull.shape[1], dull)
    return dull


@jit
def _find_in_each_view(views: Views, words: int, dull: U64s) -> None:
    for view in range(4):
        opens, stops = views.opens[view * words :], views.stops[view * words :]
        _find_stops(opens, words, _row_words(views, view), stops)
        _find_dull(opens, stops, words, dull[view * words :])


@jit
def _row_words(views: Views, view: Heading) -> int:
    return abs(step_in(views, view, turned(view, 1))) >> 6


@jit
def set_tile(views: Views, dull: U64s, point: Point, is_open: bool) -> None:
    """Open or block a tile, and work out the stops and dull tiles around it again."""
    for view in range(4):
        position, row = seen_at(views, view, point), _row_words(views, view)
        word = position >> 6
        views.opens[word] = views.opens[word] & ~bit(position) | u64(is_open) << (position & 63)
        for near in (word + row, word, word - row):
            above = near - row - 1  # so that it takes the word `near` and the next
            _find_stops(views.opens[above:], 2 * row + 4, row, views.stops[above:])
            first = near - 1
            while not views.stops[first]:
                first -= 1
            _find_dull(views.opens[first:], views.stops[first:], near - first + 3, dull[first:])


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


# --- Sweeps ---

_LEFT, _RIGHT = 3, 1  # in right turns
_SWEEP_STEPS = 40  # before a sweep pauses
_PAUSES = 4096  # in one query; later sweeps run to their end
_PAUSE = 1  # as the number of a node found, until it gets its own


class Tables(NamedTuple):
    board: Board
    views: Views
    dull: U64s
    numbering: Numbering  # of the tiles that can be jump points


@jit(inline=True)
def _jump(
    tables: Tables, point: Point, heading: Heading, position: int, found: I64s
) -> tuple[int, int]:
    """Scan, and put its end in `found`. Is that a jump point, and how many open tiles were passed?

    A wall is written down as well, which spares a branch that no processor could predict.
    """
    steps, is_open = scan(tables.views, position)
    found[0] = node_at(0, point, heading) + steps * STEPS[heading]
    return is_open, steps + is_open - 1


@jit(inline=True)
def _sweep(tables: Tables, point: Point, along: Heading, most: int, found: I64s) -> tuple[int, int]:
    """Step from `point` until a wall, and jump to both sides from each tile where that can tell.

    Returns how many nodes it found, and how many steps it took.
    """
    views, count = tables.views, 0
    one, other = (turned(along, 0), turned(along, _RIGHT)) if is_diagonal(along) else (EAST, WEST)
    at_one, at_other = seen_at(views, one, point), seen_at(views, other, point)
    step_one, step_other = step_in(views, one, along), step_in(views, other, along)
    for steps in range(most):
        if not is_set(tables.dull, at_one) & is_set(tables.dull, at_other):
            if not is_set(views.opens, at_one):
                return count, steps
            is_found, free_one = _jump(tables, point, one, at_one, found[count:])
            count += is_found
            is_found, free_other = _jump(tables, point, other, at_other, found[count:])
            count += is_found
            if is_diagonal(along) and min(free_one, free_other) == 0:  # it would cut a corner
                return count, steps
        point, at_one, at_other = point + STEPS[along], at_one + step_one, at_other + step_other
    found[count] = node_at(_PAUSE, point - STEPS[along], turned(along, 0))
    return count + 1, most


@jit
def _wall_ends(views: Views, point: Point, heading: Heading, side: Heading) -> bool:
    """Is the tile to one side open, and the one behind that a wall? That neighbour is forced."""
    beside = seen_at(views, heading, point) + step_in(views, heading, side)
    return is_set(views.opens, beside) > is_set(views.opens, beside - 1)


@jit(inline=True)
def _sweep_8_way(
    tables: Tables, node: Node, is_root: bool, is_pause: bool, most: int, found: I64s
) -> tuple[int, int]:
    """Sweep the quarter on each side where a wall ends; from the start, all four.

    Quarter n lies between heading n and the next to its right.
    """
    point, heading = point_in(node), heading_in(node)
    left, right = turned(heading, _LEFT), turned(heading, _RIGHT)
    quarters = _wall_ends(tables.views, point, heading, left) << left
    quarters |= _wall_ends(tables.views, point, heading, right) << heading
    unswept, count, depth = u64(0b1111 if is_root else 1 << heading if is_pause else quarters), 0, 0
    while unswept:
        quarter, unswept = lsb(unswept), drop_lowest(unswept)
        more, steps = _sweep(tables, point, 4 + quarter, most, found[count:])
        count, depth = count + more, max(depth, steps)
    return count, depth


@jit(inline=True)
def _sweep_4_way(
    tables: Tables, node: Node, is_root: bool, is_pause: bool, most: int, found: I64s
) -> tuple[int, int]:
    """Go on along the row, and sweep up or down where a wall ends; from the start, all ways."""
    point, heading, count, depth = point_in(node), heading_in(node), 0, 0
    if not is_pause:
        count += _jump(tables, point, heading, seen_at(tables.views, heading, point), found)[0]
    if is_root:  # whose heading is east
        count += _jump(tables, point, WEST, seen_at(tables.views, WEST, point), found[count:])[0]
    for side in range(SOUTH, NORTH + 1, 2):
        if is_root or (
            side == heading if is_pause else _wall_ends(tables.views, point, heading, side)
        ):
            more, steps = _sweep(tables, point + STEPS[side], side, most, found[count:])
            count, depth = count + more, max(depth, steps)
    return count, depth


# --- The goal ---
#
# No sweep looks for it. A node asks instead whether its sweeps would have run into it.


@jit
def _free_steps(views: Views, point: Point, heading: Heading) -> int:
    """How far one can go straight on."""
    position = seen_at(views, heading, point)
    word = position >> 6
    walls = ~views.opens[word] & (ALL << (position & 63))
    while not walls:
        word += 1
        walls = ~views.opens[word]
    return 64 * word + lsb(walls) - position - 1


@jit
def _clearing(views: Views, goal: Point) -> int:
    """The longest straight way into the goal."""
    longest = 0
    for heading in range(4):
        longest = max(longest, _free_steps(views, goal, heading))
    return longest


@jit(inline=True)
def _sees(tables: Tables, point: Point, goal: Point, depth: int, clearing: int) -> bool:
    """Is the canonical way to the goal clear, with its bend at most `depth` steps away?"""
    across, down = abs(x_of(goal) - x_of(point)), abs(y_of(goal) - y_of(point))
    to_bend = min(across, down) if tables.board.moves == 8 else down
    rest = abs(across - down) if tables.board.moves == 8 else across
    return max(to_bend - depth, rest - clearing) <= 0 and _is_clear(tables, point, goal, rest)


@jit
def _is_clear(tables: Tables, point: Point, goal: Point, rest: int) -> bool:
    turn = bend(point, goal, tables.board.moves)
    if _free_steps(tables.views, goal, heading_towards(goal, turn)) < rest:
        return False
    heading = heading_towards(point, turn)
    while point != turn and can_step(tables.board, point, heading):
        point += STEPS[heading]
    return point == turn


# --- The search ---
#
# The nodes are numbered: the start, the goal, the tiles that can be jump points, and then pauses.
#
# Many queries on one map meet the same nodes again, so a memo keeps each node's successors. The
# heap is then most of the work, and a calendar takes its place. That does not favour the nearer of
# equal totals, and 4-way moves have so many of those that they go without both.

_ROOT, _GOAL, _FIRST_CORNER = range(3)
_USED, _NEXT_PAUSE, _KEPT_PAUSES = range(3)
_MANY_QUERIES = 16
_ITEMS_A_NODE = 24  # the memo's room
_MAX_ITEMS = 1 << 22
_NO_CALENDAR = new_calendar()  # stands in where none is used


class Memo(NamedTuple):
    nodes: int
    first_pause: int
    room: int  # 0 where it keeps nothing
    places: I32s  # of a node's list, by its number and heading; 0 if it has none
    lists: I64s  # each is `the sweeps' depth << 32 | count`, and then the successors
    better: I64s  # those to which one node has a cheaper way: node, cost; ...
    counters: I64s


def new_memo(problem: Pathfind, corners: int) -> Memo:
    keeps = problem.moves == 8 and len(scenario_of(problem).posed) >= _MANY_QUERIES
    first_pause, most = _FIRST_CORNER + corners, most_found(problem)
    nodes = first_pause + _PAUSES * (1 + keeps)
    room = keeps * min(_ITEMS_A_NODE * nodes, _MAX_ITEMS)
    places, items = np.zeros(keeps * 4 * nodes, np.int32), np.empty(room + 3 * most + 2, np.int64)
    counters = np.array([1, 0, first_pause], np.int64)
    return Memo(nodes, first_pause, room, places, items[2 * most :], items, counters)


@jit(inline=True)
def _sweep_from(tables: Tables, memo: Memo, node: Node) -> I64s:
    """A new list after the memo's last, whose successors have no numbers yet."""
    found = memo.lists[memo.counters[_USED] :]
    is_root, is_pause = number_in(node) == _ROOT, number_in(node) >= memo.first_pause
    most = _SWEEP_STEPS if memo.counters[_NEXT_PAUSE] + 4 <= memo.nodes else ROW
    if tables.board.moves == 8:
        count, depth = _sweep_8_way(tables, node, is_root, is_pause, most, found[1:])
    else:
        count, depth = _sweep_4_way(tables, node, is_root, is_pause, most, found[1:])
    found[0] = depth << 32 | count
    return found


@jit(inline=True)
def _numbered(tables: Tables, memo: Memo, found: Node) -> Node:
    point = point_in(found)
    if number_in(found) == _PAUSE:
        number = memo.counters[_NEXT_PAUSE]
        memo.counters[_NEXT_PAUSE] += 1
    else:
        number = _FIRST_CORNER + number_of(tables.numbering, position_of(tables.board, point))
    return node_at(number, point, heading_in(found))


@jit
def _count_in(found: I64s) -> int:
    return found[0] & 0xFFFF_FFFF


@jit(inline=True)
def _successors(tables: Tables, memo: Memo, node: Node) -> I64s:
    """A node's list, from the memo or else from its sweeps."""
    counters, slot = memo.counters, node >> 32
    if memo.places[slot]:
        return memo.lists[memo.places[slot] :]
    found = _sweep_from(tables, memo, node)
    for index in range(1, 1 + _count_in(found)):
        found[index] = _numbered(tables, memo, found[index])
    has_room = counters[_USED] < memo.room and counters[_NEXT_PAUSE] + _PAUSES < memo.nodes
    if has_room and number_in(node) != _ROOT:
        memo.places[slot] = counters[_USED]
        counters[_USED] += 1 + _count_in(found)
        counters[_KEPT_PAUSES] = counters[_NEXT_PAUSE]  # no later query may reuse their numbers
    return found


@jit
def _arrive(tree: Tree, node: Node, goal: Point) -> Node:
    """The way from a node that sees the goal is its estimate, so no other node has a better."""
    last = node_at(_GOAL, goal, 0)
    record(tree, last, node, 0)
    close(tree, last)
    return last


@jit
def search(tables: Tables, memo: Memo, tree: Tree, start: Point, goal: Point, flag: Flag) -> Node:
    """The goal's node, or NO_NODE."""
    moves, root = tables.board.moves, node_at(_ROOT, start, EAST)
    memo.counters[_NEXT_PAUSE] = memo.first_pause
    clearing = _clearing(tables.views, goal)
    restart(tree)
    reach(tree, root, root, 0, 0)
    while not stopped(flag):
        node, cost = close_best(tree)
        here = point_in(node)
        if node == NO_NODE or here == goal:
            return node
        found = _sweep_from(tables, memo, node)
        if _sees(tables, here, goal, found[0] >> 32, clearing):
            return _arrive(tree, node, goal)
        for index in range(1, 1 + _count_in(found)):
            other = _numbered(tables, memo, found[index])
            new_cost = cost + distance(here, point_in(other), moves)
            if new_cost < cost_of(tree, number_in(other)):
                reach(tree, other, node, new_cost, distance(point_in(other), goal, moves))
    return NO_NODE


@jit
def _search_with_memo(
    tables: Tables, memo: Memo, queue: Calendar, tree: Tree, start: Point, goal: Point, flag: Flag
) -> Node:
    """The same, for one of many queries."""
    moves, root, better = tables.board.moves, node_at(_ROOT, start, EAST), memo.better
    memo.counters[_NEXT_PAUSE] = memo.counters[_KEPT_PAUSES]
    clearing = _clearing(tables.views, goal)
    restart(tree)
    record(tree, root, root, 0)
    clear(queue, tree.heap, distance(start, goal, moves))
    push(queue, tree.heap, distance(start, goal, moves), root)
    while not (stopped(flag) or is_full(tree.heap)):
        node = pop(queue, tree.heap)
        if node == NOTHING:
            break
        here, cost = point_in(node), close(tree, node)
        if cost == CLOSED:
            continue
        if here == goal:
            return node
        found, count = _successors(tables, memo, node), 0
        if _sees(tables, here, goal, found[0] >> 32, clearing):
            return _arrive(tree, node, goal)
        for index in range(1, 1 + _count_in(found)):  # few are better, so sift them with no branch
            other = found[index]
            prefetch(memo.places, other >> 32)
            new_cost = cost + distance(here, point_in(other), moves)
            better[2 * count], better[2 * count + 1] = other, new_cost
            count += new_cost < cost_of(tree, number_in(other))
        for index in range(count):
            other, new_cost = better[2 * index], better[2 * index + 1]
            prefetch(memo.lists, memo.places[other >> 32])
            prefetch(memo.lists, memo.places[other >> 32] + 7)
            record(tree, other, node, new_cost)
            push(queue, tree.heap, new_cost + distance(point_in(other), goal, moves), other)
    return NO_NODE


@jit
def _search_all(
    board: Board,
    views: Views,
    dull: U64s,
    numbering: Numbering,
    memo: Memo,
    queue: Calendar,
    tree: Tree,
    batch: Batch,
) -> None:
    tables = Tables(board, views, dull, numbering)
    while is_next(batch):
        start, goal = next_ends(batch)
        if memo.room:
            last = _search_with_memo(tables, memo, queue, tree, start, goal, batch.flag)
        else:
            last = search(tables, memo, tree, start, goal, batch.flag)
        if not finish_at(batch, tree, last, board.moves):
            return


@solver("pathfind", "jps", limits=needs_even_ground, unit="jump point expanded")
def jps(problem: Pathfind, budget: Budget, seed: int) -> Result:
    """Jump point search: A* that leaps over open ground, 64 tiles at a time."""
    board, views = new_views(problem)
    dull = find_stops(views)
    numbering, corners = numbered(board_corners(board))
    memo = new_memo(problem, corners)
    budget.reserve(memo.places.nbytes + memo.lists.nbytes)
    queue = new_calendar() if memo.room else _NO_CALENDAR
    kernel = functools.partial(_search_all, board, views, dull, numbering, memo, queue)
    return answer_all(problem, budget, memo.nodes, kernel)
