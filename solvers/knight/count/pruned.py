"""Count by backtracking, but only where a tour is still possible, and only once per symmetry.

A free square with under two free neighbours is weak: it can only be the next square or the last.
A few shifts find all weak squares at once, and they either force the move or end the branch.

Starts are taken one class of symmetric squares at a time. A tour that ends in an earlier class
was counted there backwards, so those squares are no longer allowed as ends.

The time is exponential in the area. A node is one placement of the knight. The first few moves
are made in Python and dealt out as jobs, which are the same for any number of threads.
"""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core import grid
from ...core.bits import ZERO, bit, drop_lowest, lsb, rotate
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.trace import TRACED, note
from ...core.types import Bits, U64s, i64
from ...interface import Result
from ...registry import solver
from ...runtime import clock
from ...runtime.budget import Budget, report_progress
from ..problems import Count
from ..search.moves import PLACEMENT, attack_table, one_word
from ..search.threads import share
from ..squares import Index

# The board is one array: each square's attacks, then these.
_COLS, _SIDEWAYS, _UPDOWN = 64, 65, 69
_OPENING_MOVES = 3
_JOB_WORDS = 5  # the fields of a Job that the kernel reads
_SMALL = 30  # squares up to which a call for each job would cost more than the job


Symmetry = list[Index]  # where each square goes


class Job(NamedTuple):
    square: Index
    free: int
    ends: int  # where the tour may end
    doubled: int  # the ends from which it is not also found backwards
    weight: int  # how many jobs it stands for, its mirror images included
    symmetries: list[Symmetry]  # those that leave its path where it is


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
        note("node", square)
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
        job = jobs[_JOB_WORDS * index :]
        found, visited = _count(board, i64(job[0]), job[1], job[2], job[3], stack, flag)
        tours, nodes = tours + found * i64(job[4]), nodes + visited
    return tours, nodes


@functools.lru_cache(maxsize=64)
@clock.untimed()
def _board(rows: int, cols: int) -> NDArray[np.uint64]:
    sideways = [grid.movable(rows, cols, 0, right) for right in (-1, 1, -2, 2)]
    landings = [grid.movable(rows, cols, -down, 0) for down in (-2, 2, -1, 1)]
    board = np.zeros(_UPDOWN + 4, np.uint64)
    board[: rows * cols], board[_COLS:] = attack_table(rows, cols), [cols, *sideways, *landings]
    return board


@functools.lru_cache(maxsize=64)
@clock.untimed()
def _geometry(rows: int, cols: int) -> tuple[list[list[Index]], list[Symmetry], int]:
    """Each square's neighbours, the board's symmetries, and its light squares."""
    squares = range(rows * cols)
    attacks = attack_table(rows, cols).tolist()
    neighbours = [[square for square in squares if near >> square & 1] for near in attacks]
    light = sum(1 << square for square in squares if sum(divmod(square, cols)) % 2 == 0)
    return neighbours, grid.symmetries(rows, cols), light


def _starts(problem: Count) -> Iterator[Job]:
    """The searches that make up the count."""
    neighbours, symmetries, light = _geometry(problem.rows, problem.cols)
    everything = ends = (1 << problem.size) - 1

    def job(square: Index, doubled: int, weight: int) -> Job:
        colour = light if light >> square & 1 else ~light
        last = ends & ((colour & light) if problem.size % 2 else ~colour)
        fixing = [image for image in symmetries if image[square] == square]
        return Job(square, everything - (1 << square), last, doubled & last, weight, fixing)

    if problem.closed:  # every cycle passes through the corner, and is followed one way round
        if len(neighbours[0]) == 2:
            first, last = neighbours[0]
            yield Job(first, everything - 1 - (1 << first), 1 << last, 0, 1, symmetries[:1])
    elif problem.start:
        yield job(problem.start[0] * problem.cols + problem.start[1], 0, 1)
    else:
        for square in sorted(range(problem.size), key=lambda square: len(neighbours[square])):
            if ends >> square & 1:
                alike = sum({1 << image[square] for image in symmetries})
                yield job(square, ends - alike, alike.bit_count())
                ends -= alike


def _one_move_on(jobs: list[Job], neighbours: list[list[Index]]) -> Iterator[Job]:
    """Of moves that are each other's mirror images, the first stands for all."""
    for at, free, ends, doubled, weight, symmetries in jobs:
        for square in neighbours[at]:
            if not free >> square & 1:
                continue
            if len(symmetries) == 1:
                yield Job(square, free - (1 << square), ends, doubled, weight, symmetries)
            elif square == min(alike := {image[square] for image in symmetries}):
                fixing = [image for image in symmetries if image[square] == square]
                yield Job(square, free - (1 << square), ends, doubled, weight * len(alike), fixing)


def _openings(problem: Count) -> tuple[NDArray[np.uint64], int]:
    """A row for each job, and the placements that led to them."""
    neighbours, _, _ = _geometry(problem.rows, problem.cols)
    jobs, nodes = list(_starts(problem)), 0
    for _ in range(min(_OPENING_MOVES, problem.size - 3)):
        for job in jobs if TRACED else ():
            note("node", job.square)
        jobs, nodes = list(_one_move_on(jobs, neighbours)), nodes + len(jobs)
    return np.array([job[:_JOB_WORDS] for job in jobs], np.uint64), nodes


@solver("count", "pruned", limits=one_word, unit=PLACEMENT)
def pruned(problem: Count, budget: Budget, seed: int) -> Result:
    """Backtracking that skips dead ends and mirror images, and makes forced moves."""
    if problem.size == 1:
        note("node", 0)
        return Result(answer=int(not problem.closed), nodes=1)
    board, (jobs, nodes) = _board(problem.rows, problem.cols), _openings(problem)
    threads = 1 if TRACED else problem.threads  # a trace is one thread's
    batch = max(1, len(jobs)) if problem.size <= _SMALL and threads == 1 else 1

    def work(first: int, length: int = batch) -> tuple[int, int]:
        report_progress(budget, first, len(jobs))
        return _count_jobs(board, jobs[first:], length, np.empty(3 * 64, np.uint64), budget.flag)

    work(0, 0)  # compiles on this thread
    outcomes = share(work, range(0, len(jobs), batch), threads)
    nodes += sum(visited for _, visited in outcomes)
    return Result(answer=sum(tours for tours, _ in outcomes), nodes=nodes)
