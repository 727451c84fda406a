"""Build a tour of any board from small ones, in time and memory linear in the area.

    +-----+-----+-----+-----+     The home block H holds the start, and is searched for a path
    |     <     |     >     |     from it. Every other block is a piece: a fixed loop through
    +-----+-----^-----+-----+     its own squares and two of the block before it. Pieces run up
    |     <  H  >     >     |     and down from H, and then left and right from that column.
    +-----+-----v-----+-----+
    |     <     |     >     |     . a | . . .     A corner `a` has only two moves, so every path
    +-----+-----+-----+-----+     . . | . . .     through it has the link a-b. The next piece's
                                  b . | . . .     loop has it too.

Laying links down with exclusive or cancels a-b, and so leads the path round the piece and on.
Across a side of 4 a loop can reach only half the squares, so two mirrored pieces share a block.
Pieces come from `propagate`, once each. A node is one square laid, or a node of the home search.
"""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.jit import jit
from ...core.types import U8s
from ...interface import Result
from ...registry import solver
from ...runtime import clock
from ...runtime.budget import Budget
from ..existence import obstacle
from ..problems import Tour
from ..search.links import Links, follow
from ..search.moves import MOVES, begin
from ..squares import Squares
from .propagate import MAY_END, PASS, SKIP, START, find_links, tour_roles


class Run(NamedTuple):
    """Blocks of one size, side by side along one axis."""

    first: int
    size: int
    times: int = 1


def cut(side: int, place: int, other_side: int) -> tuple[Run, list[Run]]:
    """Cut one side of the board into the home block around `place`, and the pieces.

    Pieces have even lengths, since a loop has as many light squares as dark. The home block
    keeps a margin between the start and any piece, so that a path can pass through its corners.
    """
    unit, piece, least = (4, 4, 9) if other_side == 3 else (2, 6, 6)
    margin = 3 if other_side <= 5 else 1
    before = max(0, min(place - margin, side - least)) // unit * unit
    before = before if before >= piece else 0
    after = max(0, side - max(place + 1 + margin, before + least)) // unit * unit
    after = after if after >= piece else 0
    runs = []
    for first, length in ((0, before), (side - after, after)):
        odd_one = piece + length % piece if length % piece else 0
        runs += [Run(first, odd_one), Run(first + odd_one, piece, (length - odd_one) // piece)]
    return Run(before, side - before - after), [run for run in runs if run.size and run.times]


@functools.cache
def piece(breadth: int, length: int, backward: bool, mirrored: bool, upright: bool) -> Links:
    """The loop through a block, drawn with the two lines of the block before it."""
    roles = np.full((breadth, 2 + length), PASS, np.uint8)
    if breadth == 4:  # the outer squares of the corner's colour and the inner ones of the other
        roles[:2, ::2] = roles[2:, 1::2] = SKIP
    roles[:, :2] = SKIP
    roles[0, 1], roles[2, 0] = START, MAY_END
    roles = roles[:: -1 if mirrored else 1, :: -1 if backward else 1]
    roles = roles.T if upright else roles
    with clock.untimed():
        links, _, _ = find_links(roles, np.zeros(1, np.int64))
        assert links is not None
        a, b = np.argwhere(roles == START)[0], np.argwhere(roles == MAY_END)[0]
        links[*a] |= 1 << MOVES.index(tuple(b - a))
        links[*b] |= 1 << MOVES.index(tuple(a - b))
        return links


def _pieces(home: Run, run: Run, breadth: int, upright: bool) -> Iterator[tuple[Links, Run]]:
    """The loops for a run of blocks, each with the run moved to where its drawing begins."""
    backward = run.first < home.first
    drawn = run if backward else Run(run.first - 2, run.size, run.times)
    for mirrored in (False, True) if breadth == 4 else (False,):
        yield piece(breadth, run.size, backward, mirrored, upright), drawn


@jit
def _lay(
    links: U8s,
    cols: int,
    block: U8s,
    shape: tuple[int, int],
    down: tuple[int, int, int],
    across: tuple[int, int, int],
    line: U8s,
) -> None:
    """Lay a block's links at every place of two runs, a whole line of the board at a time."""
    (top, row_step, row_times), (left, col_step, col_times) = down, across
    height, width = shape
    span = (col_times - 1) * col_step + width
    for row in range(height):
        for col in range(span):
            line[col] = 0
        for col in range(width):
            for copy in range(col_times):
                line[copy * col_step + col] ^= block[row * width + col]
        for copy in range(row_times):
            target = links[(top + copy * row_step + row) * cols + left :]
            for col in range(span):
                target[col] ^= line[col]


def _limits(problem: Tour) -> str | None:
    return "it cannot continue a partial tour" if len(problem.played) > 1 else None


@solver("tour", "construct", limits=_limits)
def construct(problem: Tour, budget: Budget, seed: int) -> Result:
    """Join small tours into one: any board, any start, linear time."""
    rows, cols, (row, col) = problem.rows, problem.cols, problem.start
    if reason := obstacle(rows, cols, problem.start, problem.closed):
        return Result("impossible", message=reason)
    budget.reserve(5 * problem.size + cols)
    tour = begin(problem)
    if problem.size == 1:
        return Result(answer=Squares(tour, cols), nodes=1)
    (band, bands), (column, columns) = cut(rows, row, cols), cut(cols, col, rows)

    start = row - band.first, col - column.first
    roles = tour_roles(band.size, column.size, start, problem.closed)
    for corners, own, runs in ((roles, band, bands), (roles.T, column, columns)):
        for run in runs:  # the path must not end on a corner that a piece is joined to
            side = 0 if run.first < own.first else -1
            corners[side, 0] = corners[side, -1] = PASS
    home, last, nodes = find_links(roles, budget.flag)
    if home is None:
        return Result("gave-up", nodes=nodes)
    tour[-1] = (band.first + last // column.size) * cols + column.first + last % column.size

    blocks = [(home, band, column)]
    for run in bands:
        blocks += [(loop, at, column) for loop, at in _pieces(band, run, column.size, True)]
    for strip in (band, *bands):
        for run in columns:
            blocks += [(loop, strip, at) for loop, at in _pieces(column, run, strip.size, False)]
    links, line = np.full((rows, cols), 0, np.uint8), np.empty(cols, np.uint8)
    for block, down, across in blocks:
        _lay(links, cols, block, block.shape, down[:], across[:], line)
    follow(links, tour, budget.flag)
    return Result(answer=Squares(tour, cols), nodes=nodes + problem.size)
