"""Bidirectional breadth-first search: one wave from the entry, one from the goals.

The narrower wave advances by a whole step, until the two touch. In the open that visits far fewer
cells than one wave. Linear time; a node is a move taken from a queue.
"""

import numpy as np

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.trace import TRACED
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Route
from ..shared.grid import Cell, Cells, Steps
from ..shared.moves import Move, Moves, cell_of, direction_of, reverse, side_of
from ..shared.trail import (
    GOAL,
    SEEN,
    add_moves,
    already_there,
    arrive,
    marked,
    no_route,
    note_move,
    passage_count,
    reached_by,
    routed,
    set_out,
    way_in,
)

_NO_MOVE = 0
_FROM_ENTRY, _FROM_GOALS = 0, GOAL  # the mark that each wave spreads


@jit
def _is_in_other_wave(byte: int, mark: int) -> bool:
    return byte & (SEEN | GOAL) == SEEN | (mark ^ GOAL)


@jit
def _search(
    cells: Cells, stride: int, queue: Moves, tail: int, other: Moves, other_tail: int, flag: Flag
) -> tuple[Move, bool, int]:
    """The move by which one wave met the other, whether that wave is the goals', and the nodes."""
    head, other_head, mark, nodes = 0, 0, _FROM_ENTRY, 0
    while head < tail and other_head < other_tail:
        if other_tail - other_head < tail - head:  # the other wave is narrower, so change sides
            queue, other, mark = other, queue, mark ^ _FROM_GOALS
            head, tail, other_head, other_tail = other_head, other_tail, head, tail
        step_ends = tail
        while head < step_ends:
            move = queue[head]
            head, nodes = head + 1, nodes + 1
            if TRACED:
                note_move(move, stride)
            cell = cell_of(move)
            if _is_in_other_wave(cells[cell], mark):
                return move, mark != _FROM_ENTRY, nodes
            tail = add_moves(queue, tail, cell, arrive(cells, move), stride)
            cells[cell] |= mark
            if poll(flag, nodes):
                return _NO_MOVE, False, nodes
    return _NO_MOVE, False, nodes


@jit
def _join_trails(cells: Cells, steps: Steps, meeting: Move, from_goals: bool) -> Cell:
    """Carry the entry's trail on along the goals' trail, to a cell with no mark. Returns that."""
    cell, direction = cell_of(meeting), direction_of(meeting)
    if from_goals:
        direction = reverse(direction)
        cell += steps[side_of(direction)]
    while True:
        byte, cells[cell] = cells[cell], reached_by(direction)
        if not byte & SEEN:
            return cell
        direction = reverse(way_in(byte))
        cell += steps[side_of(direction)]


@solver("route", "bidirectional", unit="move tried")
def bidirectional(problem: Route, budget: Budget, seed: int) -> Result:
    """Breadth-first search from both ends, until the two waves touch."""
    if problem.entry in problem.goals:
        return already_there(problem)
    grid, goals = marked(problem, budget, extra_bytes=18), problem.goals
    cells, stride = grid.cells, grid.stride
    forward, backward = np.empty((2, 2 * passage_count(problem) + 1), np.uint32)
    forward_end, backward_end = set_out(cells, grid.at(problem.entry), stride, forward, 0), 0
    for goal in goals:
        backward_end = set_out(cells, grid.at(goal), stride, backward, backward_end)
    move, from_goals, nodes = _search(
        cells, stride, forward, forward_end, backward, backward_end, budget.flag
    )
    if move == _NO_MOVE:
        return no_route(nodes)
    for goal in goals:
        cells[grid.at(goal)] = 0
    return routed(problem, grid, _join_trails(cells, grid.steps, move, from_goals), nodes)
