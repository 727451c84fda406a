"""Bidirectional breadth-first search: one wave from the entry, one from the goals.

The narrower wave advances by a whole step, until the two touch. In the open that visits far fewer
cells than one wave. Linear time; a node is a cell taken from a queue.
"""

from solvers.budget import Budget
from solvers.core.jit import jit
from solvers.core.stop import Flag, poll
from solvers.core.types import I64s, U8s, U32s
from solvers.interface import Result
from solvers.maze.problems import Route
from solvers.maze.route.trail import (
    GOAL,
    NOWHERE,
    SEEN,
    direction_of,
    marked,
    no_route,
    reached_by,
    routed,
)
from solvers.registry import solver


@jit
def _search(
    cells: U8s, steps: I64s, queue: U32s, size: int, goals: int, flag: Flag
) -> tuple[int, int, int]:
    """The cell at which the waves touch, the move from it into the other wave, and the nodes.

    The entry's queue grows up from the front of the array, and the goals' down from its end. The
    goals' wave carries the GOAL mark.
    """
    head, tail, way, mark = 0, 1, 1, 0
    other_head, other_tail = size - 1, size - 1 - goals
    nodes = 0
    while head != tail and other_head != other_tail:
        if abs(other_tail - other_head) < abs(tail - head):
            head, tail, other_head, other_tail = other_head, other_tail, head, tail
            way, mark = -way, mark ^ GOAL
        step_ends = tail
        while head != step_ends:
            cell = queue[head]
            head += way
            nodes += 1
            for direction in range(4):
                other = cell + steps[1 << direction]
                if cells[cell] >> direction & 1:
                    if not cells[other] & SEEN:
                        cells[other] |= reached_by(direction) | mark
                        queue[tail] = other
                        tail += way
                    elif cells[other] & GOAL != mark:
                        return (other, direction ^ 2, nodes) if mark else (cell, direction, nodes)
            if poll(flag, nodes):
                return NOWHERE, 0, nodes
    return NOWHERE, 0, nodes


@jit
def _turn_round(cells: U8s, steps: I64s, cell: int, direction: int) -> int:
    """Carry the entry's trail on along the goals' trail, as far as a cell with no mark."""
    while True:
        cell += steps[1 << direction]
        byte, cells[cell] = cells[cell], reached_by(direction)
        if not byte & SEEN:
            return cell
        direction = direction_of(byte) ^ 2


@solver("route", "bidirectional")
def bidirectional(problem: Route, budget: Budget, seed: int) -> Result:
    """Breadth-first search from both ends, until the two waves touch."""
    if problem.entry in problem.goals:
        return Result(answer="", nodes=1)
    grid = marked(problem, budget, extra_bytes=5)
    start, queue = grid.index(problem.entry), grid.per_cell()
    grid.cells[start] |= SEEN
    queue[0] = start
    goals = list(map(grid.index, problem.goals))
    for place, goal in enumerate(goals, 1):
        grid.cells[goal] |= SEEN
        queue[-place] = goal
    count = len(goals)
    cell, direction, nodes = _search(grid.cells, grid.steps, queue, len(queue), count, budget.flag)
    if cell == NOWHERE:
        return no_route(nodes)
    for goal in goals:
        grid.cells[goal] = GOAL
    return routed(problem, grid, _turn_round(grid.cells, grid.steps, cell, direction), nodes)
