"""All that a kernel above alpha-beta is given, as one argument."""

from typing import NamedTuple

from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.types import Bits, I64s, U64s

NODES, MAX_NODES, VACANCIES = range(3)  # the counters; the last is of entries still to be added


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


@jit(inline=True)
def halted(space: Space) -> bool:
    """Must the search unwind? From then on its results mean nothing, and none is stored."""
    counters = space.counters
    return counters[NODES] >= counters[MAX_NODES] or counters[VACANCIES] <= 0 or stopped(space.flag)
