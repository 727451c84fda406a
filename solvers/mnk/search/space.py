"""All that a kernel above alpha-beta is given, as one argument, and how it counts its steps."""

from typing import NamedTuple

from ...core.bits import ZERO, lsb
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.trace import TRACED, note
from ...core.types import Bits, I64s, U64s
from ...runtime.trace import ABSENT
from ..problems.board import Move
from .board import note_cutoffs, value_of

# The counters. VACANCIES is how many entries the table may still gain; the last two serve traces.
NODES, MAX_NODES, VACANCIES, DEPTH, LAST_CELL, COUNTERS = range(6)


class Space(NamedTuple):
    """The board's constants, the transposition table, the counters and the stop flag."""

    board: Bits
    lines: U64s
    line_count: int
    through: U64s
    images: U64s
    table: U64s
    last_bucket: int
    counters: I64s
    flag: Flag
    busy: U64s  # see `sharing`


@jit(inline=True)
def halted(space: Space) -> bool:
    """Must the search unwind? From then on its results mean nothing, and none is stored."""
    counters = space.counters
    return counters[NODES] >= counters[MAX_NODES] or counters[VACANCIES] <= 0 or stopped(space.flag)


@jit(inline=True)
def enter(space: Space, alpha: int, beta: int) -> int:
    """Count a node with this window. Returns the count before it."""
    counters = space.counters
    counters[NODES] += 1
    if TRACED:
        note("node", at=counters[LAST_CELL], depth=counters[DEPTH], alpha=alpha, beta=beta)
    return counters[NODES] - 1


@jit(inline=True)
def enter_question(space: Space, attacking: bool) -> int:
    """Likewise for "can I win?" or "can I hold?", which are the two narrowest windows."""
    return enter(space, value_of(False, attacking), value_of(True, attacking))


@jit(inline=True)
def descend(space: Space, move: Move) -> None:
    """For the trace: the next node follows this move, or with none is the same position."""
    if TRACED:
        space.counters[DEPTH] += 1
        space.counters[LAST_CELL] = lsb(move) if move else ABSENT


@jit(inline=True)
def ascend(space: Space, value: int) -> None:
    """For the trace: the node below is left, with this value for its side to move."""
    if TRACED:
        if not halted(space):
            note("backtrack", depth=space.counters[DEPTH], value=value)
        space.counters[DEPTH] -= 1


@jit(inline=True)
def skip(space: Space, moves: Bits) -> None:
    """For the trace: these moves are not searched."""
    if TRACED:
        note_cutoffs(ZERO if halted(space) else moves, space.counters[DEPTH] + 1)


@jit(inline=True)
def note_hit(space: Space, value: int) -> None:
    if TRACED:
        note("table-hit", depth=space.counters[DEPTH], value=value)
