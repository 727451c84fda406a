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
Each solve has `propagate` search its own pieces, one of each shape, and turns them as needed.

A board too small to cut needs no joints, so Warnsdorff's rule gets the first try at it. That
also spares a first run the compiling of everything else here.

A node is one square laid, or a node of a block's search.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.jit import jit
from ...core.stop import Flag
from ...core.types import U8s
from ...interface import Result
from ...registry import solver
from ...runtime import trace
from ...runtime.budget import Budget
from ..existence import obstacle
from ..problems import Tour
from ..search.degrees import run_heuristic
from ..search.links import Links, follow
from ..search.moves import MOVES, begin
from ..squares import Squares
from .propagate import MAY_END, PASS, SKIP, START, find_links, tour_roles
from .warnsdorff import walk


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


def _relinked(moved: list[tuple[int, int]]) -> Links:
    """What each byte of links becomes when a block is turned so that MOVES become `moved`."""
    bits = np.array([1 << MOVES.index(move) for move in moved], np.uint8)
    return np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], 1, bitorder="little") @ bits


_UPSIDE_DOWN = _relinked([(-down, right) for down, right in MOVES])
_BACKWARD = _relinked([(down, -right) for down, right in MOVES])
_UPRIGHT = _relinked([(right, down) for down, right in MOVES])
_A, _B = (0, 1), (2, 0)


class Pieces:
    """The pieces of one solve, and the nodes that it took to find them."""

    def __init__(self, flag: Flag) -> None:
        self.flag, self.nodes = flag, 0
        self.loops: dict[tuple[int, int], Links] = {}

    def along(
        self, home: Run, run: Run, breadth: int, upright: bool
    ) -> Iterator[tuple[Links, Run]]:
        """The loops for a run of blocks, each with the run moved to where its drawing begins."""
        if (breadth, run.size) not in self.loops:
            self.loops[breadth, run.size] = self._search(breadth, run.size)
        loop = self.loops[breadth, run.size]
        if run.first < home.first:
            loop = _BACKWARD.take(loop[:, ::-1])
        else:
            run = Run(run.first - 2, run.size, run.times)
        for half in (loop, _UPSIDE_DOWN.take(loop[::-1])) if breadth == 4 else (loop,):
            yield _UPRIGHT.take(half.T) if upright else half, run

    def _search(self, breadth: int, length: int) -> Links:
        """The loop through a block, drawn with the two lines of the block on its left."""
        roles = np.full((breadth, 2 + length), PASS, np.uint8)
        if breadth == 4:  # the outer squares of the corner's colour and the inner ones of the other
            roles[:2, ::2] = roles[2:, 1::2] = SKIP
        roles[:, :2] = SKIP
        roles[_A], roles[_B] = START, MAY_END
        links, _, nodes = find_links(roles, self.flag)
        self.nodes += nodes
        if links is None:  # the time is up
            return np.zeros_like(roles)
        links[_A] |= 1 << MOVES.index((2, -1))
        links[_B] |= 1 << MOVES.index((-2, 1))
        return links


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


def _note_tour(searched: int, tour: Squares) -> None:
    """For a trace. Blocks are searched apart from the board, so those nodes have no square."""
    trace.start()
    for _ in range(searched):
        trace.note("node")
    for depth, square in enumerate(tour.indexes[: trace.MAX_EVENTS + 1].tolist()):
        trace.note("node", square, depth=depth)


def _limits(problem: Tour) -> str | None:
    return "it cannot continue a partial tour" if len(problem.played) > 1 else None


@solver("tour", "construct", limits=_limits, unit="square laid or link guessed")
def construct(problem: Tour, budget: Budget, seed: int) -> Result:
    """Join small tours into one: any board, any start, linear time."""
    rows, cols, (row, col) = problem.rows, problem.cols, problem.start
    if reason := obstacle(rows, cols, problem.start, problem.closed):
        return Result("impossible", message=reason)
    budget.reserve(5 * problem.size + cols)
    (band, bands), (column, columns) = cut(rows, row, cols), cut(cols, col, rows)
    nodes = 0
    if not (bands or columns or problem.closed):
        walked = run_heuristic(walk, problem, budget)
        if walked.status == "solved":
            return walked
        nodes = walked.nodes or 0

    tour, start = begin(problem), (row - band.first, col - column.first)
    roles = tour_roles(band.size, column.size, start, problem.closed)
    for corners, own, runs in ((roles, band, bands), (roles.T, column, columns)):
        for run in runs:  # the path must not end on a corner that a piece is joined to
            side = 0 if run.first < own.first else -1
            corners[side, 0] = corners[side, -1] = PASS
    home, last, searched = find_links(roles, budget.flag)
    if home is None:
        return Result("gave-up", nodes=nodes + searched)
    tour[-1] = (band.first + last // column.size) * cols + column.first + last % column.size

    blocks, pieces = [(home, band, column)], Pieces(budget.flag)
    for run in bands:
        blocks += [(loop, at, column) for loop, at in pieces.along(band, run, column.size, True)]
    for strip in (band, *bands):
        for run in columns:
            blocks += [
                (loop, strip, at) for loop, at in pieces.along(column, run, strip.size, False)
            ]
    nodes += searched + pieces.nodes
    if budget.expired:  # a piece may be missing, and the path would lead off the board
        return Result("timeout", nodes=nodes)
    links, line = np.full((rows, cols), 0, np.uint8), np.empty(cols, np.uint8)
    for block, down, across in blocks:
        _lay(links, cols, block, block.shape, down[:], across[:], line)
    follow(links, tour, budget.flag)
    if trace.TRACED and not budget.expired:
        _note_tour(nodes, Squares(tour, cols))
    return Result(answer=Squares(tour, cols), nodes=nodes + problem.size)
