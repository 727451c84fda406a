"""Bidirectional breadth-first search: one wave from the entry, one from the goals.

The narrower wave advances by a whole step, until the two touch. In the open that visits far fewer
cells than one wave. Linear time; a node is a move taken from a queue.
"""

import numpy as np

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.types import I64s, U8s, U32s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Route
from ..shared.trail import (
    GOAL,
    SEEN,
    add_moves,
    already_there,
    arrive,
    direction_of,
    marked,
    no_route,
    passage_count,
    reached_by,
    routed,
    set_out,
)


@jit
def _search(
    cells: U8s, stride: int, queue: U32s, tail: int, other: U32s, other_tail: int, flag: Flag
) -> tuple[int, bool, int]:
    """The move by which one wave met the other (or 0), whether that wave is the goals', and the
    nodes. The goals' wave spreads the GOAL mark."""
    head, other_head, mark, nodes = 0, 0, 0, 0
    while head < tail and other_head < other_tail:
        if other_tail - other_head < tail - head:
            queue, other, mark = other, queue, mark ^ GOAL
            head, tail, other_head, other_tail = other_head, other_tail, head, tail
        step_ends = tail
        while head < step_ends:
            move = queue[head]
            head, nodes = head + 1, nodes + 1
            if cells[move >> 2] & (SEEN | GOAL) == SEEN | (mark ^ GOAL):
                return move, mark != 0, nodes
            tail = add_moves(queue, tail, move >> 2, arrive(cells, move), stride)
            cells[move >> 2] |= mark
            if poll(flag, nodes):
                return 0, False, nodes
    return 0, False, nodes


@jit
def _turn_round(cells: U8s, steps: I64s, cell: int, direction: int) -> int:
    """Carry the entry's trail into a cell and on along the goals' trail, to a cell with no mark."""
    while True:
        byte, cells[cell] = cells[cell], reached_by(direction)
        if not byte & SEEN:
            return cell
        direction = direction_of(byte) ^ 2
        cell += steps[1 << direction]


@solver("route", "bidirectional")
def bidirectional(problem: Route, budget: Budget, seed: int) -> Result:
    """Breadth-first search from both ends, until the two waves touch."""
    if problem.entry in problem.goals:
        return already_there()
    grid, goals = marked(problem, budget, extra_bytes=18), problem.goals
    cells, stride = grid.cells, grid.stride
    forward, backward = np.empty((2, 2 * passage_count(problem) + 1), np.uint32)
    forward_end, backward_end = set_out(cells, grid.at(problem.entry), stride, forward, 0), 0
    for goal in goals:
        backward_end = set_out(cells, grid.at(goal), stride, backward, backward_end)
    move, from_goals, nodes = _search(
        cells, stride, forward, forward_end, backward, backward_end, budget.flag
    )
    if not move:
        return no_route(nodes)
    cell, direction = move >> 2, move & 3
    if from_goals:
        direction ^= 2
        cell += int(grid.steps[1 << direction])
    for goal in goals:
        cells[grid.at(goal)] = 0
    return routed(problem, grid, _turn_round(cells, grid.steps, cell, direction), nodes)
