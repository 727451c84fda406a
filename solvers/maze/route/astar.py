"""A*, made fast. Read `astar_plain.py` first: this takes cells in the same order of f = g + h.

It keeps neither g nor h, only how much each move raises their sum. That is 0, 1 or 2, so three
stacks stand in for the heap, ties go to the newest cell, and the time is linear. A node is a cell
expanded.

With a `weight`, f = g + weight * h, which needs the heap again. A weight of 0 is Dijkstra's
algorithm; one above 1 hurries towards the goals and may miss the shortest route.
"""

import functools
from typing import Annotated

import numpy as np

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.trace import TRACED
from ...core.types import I64s
from ...interface import Result
from ...io import parse
from ...registry import solver
from ...runtime.budget import Budget
from ...runtime.clock import untimed
from ..problems import Route
from ..shared.grid import Cell, Cells, Steps, column_and_row
from ..shared.heap import pop, push
from ..shared.moves import Direction, Move, Moves, cell_of, direction_of, leads, move_to, side_of
from ..shared.trail import (
    GOAL,
    NOWHERE,
    SEEN,
    Box,
    any_route,
    box_around_goals,
    marked,
    note_cell,
    passage_count,
    reached_by,
    routed,
)
from ..sides import S

Weight = Annotated[float, functools.partial(parse.real, low=0, high=1000)]

_STACKS = 3  # interleaved in one array: a stack's next item is this many places on
_WRAP = np.arange(2 * _STACKS - 1) % _STACKS
_MOVE_COST = 10**6  # in the heap's keys, which are whole numbers


@jit
def _rise(direction: Direction, column: int, row: int, box: Box) -> int:
    """What a move adds to f: 0 towards the goals, 2 away, 1 alongside."""
    top, right, bottom, left = box
    if direction == 0:
        return (row <= bottom) + (row <= top)
    if direction == 1:
        return (column >= left) + (column >= right)
    if direction == 2:
        return (row >= top) + (row >= bottom)
    return (column <= right) + (column <= left)


@jit(inline=True)
def _stack_if(stacks: Moves, tops: I64s, stack: int, move: Move, wanted: int) -> None:
    """There is no branch: the move is written, and the top passes it if `wanted` is 1."""
    stacks[tops[stack]] = move
    tops[stack] += _STACKS * wanted


@jit
def _search(
    cells: Cells, steps: Steps, start: Cell, box: Box, stacks: Moves, tops: I64s, flag: Flag
) -> tuple[Cell, int]:
    tops[0], tops[1], tops[2] = 0, 1, 2
    _stack_if(stacks, tops, 0, move_to(start, 0), 1)
    nodes, least = 0, 0
    while max(tops[0], tops[1], tops[2]) >= _STACKS:
        while tops[least] >= _STACKS:
            tops[least] -= _STACKS
            move = stacks[tops[least]]
            cell = cell_of(move)
            if cells[cell] & SEEN:
                continue
            cells[cell] |= reached_by(direction_of(move))
            nodes += 1
            if TRACED:
                note_cell(cells, steps, start, cell)
            if cells[cell] & GOAL:
                return cell, nodes
            sides, (column, row) = cells[cell], column_and_row(cell, steps[S])
            for direction in range(4):
                other = cell + steps[side_of(direction)]
                stack = _WRAP[least + _rise(direction, column, row, box)]
                is_new = leads(sides, direction) & (cells[other] & SEEN == 0)
                _stack_if(stacks, tops, stack, move_to(other, direction), is_new)
            if poll(flag, nodes):
                return NOWHERE, nodes
        least = _WRAP[least + 1]
    return NOWHERE, nodes


@jit
def _search_weighted(
    cells: Cells,
    steps: Steps,
    start: Cell,
    box: Box,
    weight: int,
    keys: I64s,
    moves: Moves,
    flag: Flag,
) -> tuple[Cell, int]:
    nodes, size = 0, push(keys, moves, 0, 0, move_to(start, 0))
    while size:
        size, key, move = pop(keys, moves, size)
        cell = cell_of(move)
        if cells[cell] & SEEN:
            continue
        cells[cell] |= reached_by(direction_of(move))
        nodes += 1
        if TRACED:
            note_cell(cells, steps, start, cell)
        if cells[cell] & GOAL:
            return cell, nodes
        column, row = column_and_row(cell, steps[S])
        for direction in range(4):
            other = cell + steps[side_of(direction)]
            if leads(cells[cell], direction) and not cells[other] & SEEN:
                rise = _MOVE_COST + weight * (_rise(direction, column, row, box) - 1)
                size = push(keys, moves, size, key + rise, move_to(other, direction))
        if poll(flag, nodes):
            break
    return NOWHERE, nodes


@solver("route", "astar", unit="cell expanded")
def astar(problem: Route, budget: Budget, seed: int, *, weight: Weight = 1.0) -> Result:
    """A* search: it tries first the cells that seem nearest to the exit."""
    if weight > 1:
        with untimed():
            if why := any_route(problem):
                return Result("unsupported", message=f"with a weight above 1, {why}")
    grid = marked(problem, budget, extra_bytes=13 if weight == 1 else 25)
    search = grid.cells, grid.steps, grid.at(problem.entry), box_around_goals(problem)
    most = passage_count(problem) + 2  # a passage is stacked once at most
    if weight == 1:
        stacks, tops = np.empty(_STACKS * most, np.uint32), np.empty(_STACKS, np.int64)
        goal, nodes = _search(*search, stacks, tops, budget.flag)
    else:
        heap = np.empty(most, np.int64), np.empty(most, np.uint32)
        goal, nodes = _search_weighted(*search, round(weight * _MOVE_COST), *heap, budget.flag)
    return routed(problem, grid, goal, nodes)
