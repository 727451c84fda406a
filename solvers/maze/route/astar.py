"""A*: always expand the cell with the least distance so far plus estimate of the rest.

The estimate is the Manhattan distance to the rectangle around the goals. A move raises that sum by
0, 1 or 2, so three stacks stand in for the priority queue, and ties go to the newest cell. Linear
time; a node is a cell expanded.
"""

import numpy as np

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.types import I64s, U8s, U32s, i64, u64
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Route
from ..shared.trail import GOAL, NOWHERE, SEEN, marked, passage_count, reached_by, routed
from ..sides import S

Box = tuple[int, int, int, int]  # the goals' top row, right column, bottom row and left column

_WRAP = np.arange(5) % 3


@jit
def _rise(direction: int, column: int, row: int, box: Box) -> int:
    """What a move adds to the sum: 0 towards the goals, 2 away from them, 1 alongside."""
    top, right, bottom, left = box
    if direction == 0:
        return (row <= bottom) + (row <= top)
    if direction == 1:
        return (column >= left) + (column >= right)
    if direction == 2:
        return (row >= top) + (row >= bottom)
    return (column <= right) + (column <= left)


@jit
def _search(
    cells: U8s, steps: I64s, start: int, box: Box, stacks: U32s, tops: I64s, flag: Flag
) -> tuple[int, int]:
    """The three stacks of moves are interleaved in one array."""
    stacks[0], tops[0], tops[1], tops[2] = 4 * start, 3, 1, 2
    nodes, least = 0, 0
    while max(tops[0], tops[1], tops[2]) >= 3:
        while tops[least] >= 3:
            tops[least] -= 3
            cell, came = stacks[tops[least]] >> 2, stacks[tops[least]] & 3
            if cells[cell] & SEEN:
                continue
            cells[cell] |= reached_by(came)
            nodes += 1
            if cells[cell] & GOAL:
                return cell, nodes
            row = i64(u64(cell) // u64(steps[S]))
            column = cell - row * steps[S]
            sides = cells[cell]
            for direction in range(4):
                other = cell + steps[1 << direction]
                stack = _WRAP[least + _rise(direction, column, row, box)]
                stacks[tops[stack]] = 4 * other + direction
                tops[stack] += 3 * (sides >> direction & (cells[other] & SEEN == 0))
            if poll(flag, nodes):
                return NOWHERE, nodes
        least = _WRAP[least + 1]
    return NOWHERE, nodes


@solver("route", "astar")
def astar(problem: Route, budget: Budget, seed: int) -> Result:
    """A* with the Manhattan distance, on three stacks instead of a heap."""
    grid = marked(problem, budget, extra_bytes=13)
    xs, ys = zip(*problem.goals, strict=True)
    box = min(ys) + 1, max(xs), max(ys) + 1, min(xs)
    room = passage_count(problem) + 2  # a passage is stacked once at most
    stacks = np.empty(3 * room, np.uint32)
    start, tops = grid.at(problem.entry), np.empty(3, np.int64)
    goal, nodes = _search(grid.cells, grid.steps, start, box, stacks, tops, budget.flag)
    return routed(problem, grid, goal, nodes)
