"""Plain backtracking, in a loop: an explicit stack holds each depth's untried moves.

The time is exponential in the area. A node is one placement of the knight, the first included.
`recursive` visits exactly the same nodes.
"""

import functools

import numpy as np

from ...core.bits import bit, drop_lowest, has, lowest, lsb
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.trace import note
from ...core.types import Bits, I32s, U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Count, Tour
from ..search.backtracking import count_tours, find_tour
from ..search.moves import PLACEMENT, note_placed, one_word, open_moves, target_of
from ..squares import Index


@jit
def find(
    untried: U64s, targets: U64s, square: Index, free: Bits, ends: Bits, path: I32s, flag: Flag
) -> tuple[bool, int]:
    """Can the knight cover `free` and stop on one of `ends`? Also gives the nodes."""
    note_placed(targets, square, free)
    if not free:
        return has(ends, square), 1
    depth, nodes = 0, 1
    moves = open_moves(targets, square, free)
    while True:
        while moves:
            target = target_of(targets, square, lsb(moves))
            untried[depth] = drop_lowest(moves)
            depth += 1
            nodes += 1
            path[depth] = square = lsb(target)
            free ^= target
            note_placed(targets, square, free)
            if not free and target & ends:
                return True, nodes
            moves = open_moves(targets, square, free)
        if depth == 0 or stopped(flag):
            return False, nodes
        note("backtrack", square)
        free ^= bit(square)
        depth -= 1
        square, moves = path[depth], untried[depth]


@jit
def count(
    stack: U64s, attacks: U64s, square: Index, free: Bits, ends: Bits, flag: Flag
) -> tuple[int, int]:
    """In how many ways can it? Every move gets its turn, so their order does not matter."""
    note("node", square)
    if not free:
        return int(has(ends, square)), 1
    top, tours, nodes = 0, 0, 1
    moves = attacks[square] & free
    while True:
        while moves:
            target = lowest(moves)
            stack[top], stack[top + 1] = drop_lowest(moves), free
            top += 2
            note("node", lsb(target))
            nodes += 1
            free ^= target
            if not free and target & ends:
                tours += 1
            moves = attacks[lsb(moves)] & free
        if top == 0 or stopped(flag):
            return tours, nodes
        top -= 2
        note("backtrack", lsb(stack[top + 1] ^ free))
        moves, free = stack[top], stack[top + 1]


@solver("tour", "iterative", limits=one_word, unit=PLACEMENT)
def iterative_tour(problem: Tour, budget: Budget, seed: int) -> Result:
    """Plain backtracking in a loop: try each move, undo it at a dead end."""
    return find_tour(functools.partial(find, np.empty(64, np.uint64)), problem, budget)


@solver("count", "iterative", limits=one_word, unit=PLACEMENT)
def iterative_count(problem: Count, budget: Budget, seed: int) -> Result:
    """Plain backtracking through every path of the knight, in a loop."""
    return count_tours(functools.partial(count, np.empty(128, np.uint64)), problem, budget)
