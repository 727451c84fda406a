"""Count by backtracking, but only where a tour is still possible, and only once per symmetry.

A free square with under two free neighbours is weak: it can only be the next square or the last.
A few shifts find all weak squares at once, and they either force the move or end the branch.

Starts are taken one class of symmetric squares at a time. A tour that ends in an earlier class
was counted there backwards, so those squares are no longer allowed as ends.

The time is exponential in the area. A node is one placement of the knight after the opening
moves, which are dealt out as jobs and are the same for any number of threads.
"""

import functools
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core import grid
from ...core.bits import ZERO, bit, drop_lowest, lsb, rotate
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.types import Bits, U64s, i64
from ...interface import Result
from ...registry import solver
from ...runtime import clock
from ...runtime.budget import Budget
from ..problems import Count
from ..search.moves import attack_table, one_word
from ..search.threads import share
from ..squares import Index, Square

# The board is one array: each square's attacks, then these.
_COLS, _SIDEWAYS, _UPDOWN = 64, 65, 69
_OPENING_MOVES = 3
_SMALL = 30  # squares up to which a call for each job would cost more than the job


class Job(NamedTuple):
    square: Index
    free: int
    ends: int  # where the tour may end
    doubled: int  # the ends from which it is not also found backwards


@jit
def _several(squares: Bits) -> bool:
    return drop_lowest(squares) != 0


@jit(inline=True)
def _weak(board: U64s, free: Bits) -> Bits:
    """The free squares with under two free neighbours. A move is a step across and one along."""
    once = twice = ZERO
    for across in (1, 2):
        left = grid.shift(free, board[_SIDEWAYS + 2 * across - 2], -across)
        right = grid.shift(free, board[_SIDEWAYS + 2 * across - 1], across)
        along = (3 - across) * i64(board[_COLS])
        for way in range(2):
            offset, lands = along if way else -along, board[_UPDOWN + 2 * across - 2 + way]
            either = rotate(left | right, offset) & lands
            twice |= (rotate(left & right, offset) & lands) | (once & either)
            once |= either
    return free & ~twice


@jit(inline=True)
def _narrow(board: U64s, square: Index, free: Bits, ends: Bits) -> tuple[Bits, Bits]:
    """The moves that may still lead to a tour, and the squares it may still end on."""
    moves, weak = board[square] & free, _weak(board, free)
    last = weak & ~moves
    ends &= last if last else free
    forced = weak & moves & ~ends
    dead = (ends == 0) | _several(last) | _several(forced)
    if _several(weak & moves):
        moves &= weak
    return ZERO if dead else forced if forced else moves, ends


@jit
def _count(
    board: U64s, square: Index, free: Bits, ends: Bits, doubled: Bits, stack: U64s, flag: Flag
) -> tuple[int, int]:
    """The tours and the nodes. Only a choice goes on the stack, never a forced move."""
    top = tours = nodes = 0
    while True:
        nodes += 1
        moves, ends = _narrow(board, square, free, ends)
        if moves and not _several(free):
            tours += (moves & ends != 0) + (moves & ends & doubled != 0)
            moves = ZERO
        if not moves:
            if top == 0 or stopped(flag):
                return tours, nodes
            top -= 3
            moves, free, ends = stack[top], stack[top + 1], stack[top + 2]
        stack[top], stack[top + 1], stack[top + 2] = drop_lowest(moves), free, ends
        top += 3 if _several(moves) else 0
        square = lsb(moves)
        free ^= bit(square)


@jit
def _count_jobs(board: U64s, jobs: U64s, length: int, stack: U64s, flag: Flag) -> tuple[int, int]:
    tours = nodes = 0
    for index in range(length):
        job = jobs[5 * index :]
        found, visited = _count(board, i64(job[0]), job[1], job[2], job[3], stack, flag)
        tours, nodes = tours + found * i64(job[4]), nodes + visited
    return tours, nodes


def _board(rows: int, cols: int) -> NDArray[np.uint64]:
    sideways = [grid.movable(rows, cols, 0, right) for right in (-1, 1, -2, 2)]
    landings = [grid.movable(rows, cols, -down, 0) for down in (-2, 2, -1, 1)]
    board = np.zeros(_UPDOWN + 4, np.uint64)
    board[: rows * cols], board[_COLS:] = attack_table(rows, cols), [cols, *sideways, *landings]
    return board


def _members(squares: int) -> list[int]:
    return [square for square in range(squares.bit_length()) if squares >> square & 1]


def _starts(rows: int, cols: int, start: Square | None, closed: bool) -> Counter[Job]:
    """The searches that make up the count, each with the number of times that it counts."""
    everything, attacks = (1 << rows * cols) - 1, attack_table(rows, cols).tolist()
    if closed:  # every cycle passes through the corner, and is followed one way round
        if attacks[0].bit_count() < 2:
            return Counter()
        first, last = _members(attacks[0])
        return Counter([Job(first, everything - 1 - (1 << first), 1 << last, 0)])
    light = sum(1 << square for square in range(rows * cols) if sum(divmod(square, cols)) % 2 == 0)

    def job(square: Index, ends: int, doubled: int) -> Job:
        colour = light if light >> square & 1 else ~light
        ends &= (colour & light) if rows * cols % 2 else ~colour
        return Job(square, everything - (1 << square), ends, doubled & ends)

    if start:
        return Counter([job(start[0] * cols + start[1], everything, 0)])
    jobs, ends, images = Counter[Job](), everything, grid.symmetries(rows, cols)
    for square in sorted(range(rows * cols), key=lambda square: attacks[square].bit_count()):
        if ends >> square & 1:
            alike = sum({1 << image[square] for image in images})
            jobs[job(square, ends, ends - alike)] = alike.bit_count()
            ends -= alike
    return jobs


@functools.lru_cache(maxsize=64)
def _plan(
    rows: int, cols: int, start: Square | None, closed: bool
) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """The board, and every opening as a row: a job and its weight. Mirror images are merged."""
    with clock.untimed():
        board, images = _board(rows, cols), grid.symmetries(rows, cols)

        def mirrored(job: Job, image: list[int]) -> Job:
            sets = (sum(1 << image[square] for square in _members(squares)) for squares in job[1:])
            return Job(image[job.square], *sets)

        jobs = _starts(rows, cols, start, closed)
        for _ in range(min(_OPENING_MOVES, rows * cols - 3)):
            jobs, shorter = Counter[Job](), jobs
            for job, weight in shorter.items():
                for square in _members(int(board[job.square]) & job.free):
                    moved = job._replace(square=square, free=job.free - (1 << square))
                    jobs[min(mirrored(moved, image) for image in images)] += weight
        return board, np.array([(*job, weight) for job, weight in jobs.items()], np.uint64)


@solver("count", "pruned", limits=one_word)
def pruned(problem: Count, budget: Budget, seed: int) -> Result:
    """Backtracking with dead-end tests, forced moves and symmetry."""
    if problem.size == 1:
        return Result(answer=int(not problem.closed), nodes=1)
    board, jobs = _plan(problem.rows, problem.cols, problem.start, problem.closed)
    batch = max(1, len(jobs)) if problem.size <= _SMALL and problem.threads == 1 else 1

    def work(first: int, length: int = batch) -> tuple[int, int]:
        budget._progress = (first, len(jobs))
        return _count_jobs(board, jobs[first:], length, np.empty(3 * 64, np.uint64), budget.flag)

    work(0, 0)  # compiles on this thread
    outcomes = share(work, range(0, len(jobs), batch), problem.threads)
    return Result(answer=sum(tours for tours, _ in outcomes), nodes=sum(n for _, n in outcomes))
