"""What the searches above alpha-beta work in: the board's constants, a stack and a table.

The table starts small, so that an easy position does not pay for a big one. When it is half
full the search halts, the table grows, and the search starts again and finds its earlier results
there. The sizes depend on the memory limit alone, so node counts are the same on every machine.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...core.bits import ZERO, msb
from ...core.jit import jit
from ...core.rng import mix
from ...core.stop import Flag, stopped
from ...core.types import Bits, I64s, U64s, i64, u64
from ...runtime.budget import Budget
from ..problems.game import Game
from .board import line_array, lines_through
from .symmetry import images

FIRST_TABLE_BYTES = 2**16
DEFAULT_TABLE_BYTES = 2**28  # the most, where no memory limit is given
NO_LIMIT = 2**62

# An entry is four words, and a bucket four entries:
#   key, key, cells, [ 42 bits of result | 6 of effort | 16 of question ]
# The key is the whole position, so two positions that hash alike are never confused.
ENTRY, BUCKET = 4, 16
_QUESTION = u64(2**16 - 1)
_EFFORT = u64(63 << 16)
_SPREAD = u64(0x9E3779B97F4A7C15)
MISSING = -1

NODES, MAX_NODES, ROOM = range(3)  # the counters; ROOM is how many more entries may be added


class Space(NamedTuple):
    """A workspace as the kernels see it."""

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
    return counters[NODES] >= counters[MAX_NODES] or counters[ROOM] <= 0 or stopped(space.flag)


@jit(inline=True)
def _slot(table: U64s, last_bucket: int, first: Bits, second: Bits, question: int) -> int:
    """Where the entry is or belongs: an empty place, else the one that took the least effort."""
    start = (i64(mix(first * _SPREAD + mix(second) + u64(question))) & last_bucket) * BUCKET
    cheapest = start
    for slot in range(start, start + BUCKET, ENTRY):
        if table[slot + 3] == 0 or _holds(table, slot, first, second, question):
            return slot
        if table[slot + 3] & _EFFORT < table[cheapest + 3] & _EFFORT:
            cheapest = slot
    return cheapest


@jit(inline=True)
def _holds(table: U64s, slot: int, first: Bits, second: Bits, question: int) -> bool:
    same_key = table[slot] == first and table[slot + 1] == second
    return same_key and table[slot + 3] & _QUESTION == u64(question)


@jit
def recall(space: Space, first: Bits, second: Bits, question: int) -> tuple[int, Bits]:
    """The result and the cells stored for a question (never 0) about a key, or MISSING."""
    table = space.table
    slot = _slot(table, space.last_bucket, first, second, question)
    if _holds(table, slot, first, second, question):
        return i64(table[slot + 3] >> 22), table[slot + 2]
    return MISSING, ZERO


@jit
def remember(
    space: Space, first: Bits, second: Bits, question: int, result: int, cells: Bits, since: int
) -> None:
    """Store a result whose search began when the node count was `since`."""
    if halted(space):
        return
    table = space.table
    slot = _slot(table, space.last_bucket, first, second, question)
    space.counters[ROOM] -= table[slot + 3] == 0
    effort = msb(u64(space.counters[NODES] - since + 1))
    table[slot], table[slot + 1], table[slot + 2] = first, second, cells
    table[slot + 3] = result << 22 | effort << 16 | question


@jit
def _move_entries(old: U64s, words: int, new: U64s, last_bucket: int) -> None:
    for source in range(0, words, ENTRY):
        question = i64(old[source + 3] & _QUESTION)
        if question:
            slot = _slot(new, last_bucket, old[source], old[source + 1], question)
            for word in range(ENTRY):
                new[slot + word] = old[source + word]


class Halted(Exception):
    """The time or the nodes ran out before a search ended."""


class Workspace:
    """The memory of one solve. Every search run in it shares the table and the node count."""

    def __init__(self, game: Game, budget: Budget) -> None:
        self.budget = budget
        shape = (game.rows, game.cols, game.k)
        self._lines, self._through = line_array(*shape), lines_through(*shape)
        self._board = u64((1 << game.size) - 1)
        self._images = images(game.rows, game.cols)
        frame_words = 3 * len(self._lines) + 4 * 64
        self._stack = np.empty((game._free.bit_count() + 3) * frame_words, np.uint64)
        self._table = np.zeros(FIRST_TABLE_BYTES // 8, np.uint64)
        self._counters = np.array([0, NO_LIMIT, self._entries // 2], np.int64)

    @property
    def nodes(self) -> int:
        return int(self._counters[NODES])

    def allow(self, nodes: int) -> None:
        """Halt after about this many more nodes."""
        self._counters[MAX_NODES] = self.nodes + nodes

    def run(self, kernel: Callable[..., Any], *arguments: int) -> Any:
        """`kernel(space, stack, *arguments)`, in as large a table as it needs. Raises Halted."""
        counters = self._counters
        while True:
            space = Space(
                self._board,
                self._lines,
                len(self._lines),
                self._through,
                self._images,
                self._table,
                len(self._table) // BUCKET - 1,
                counters,
                self.budget.flag,
            )
            found = kernel(space, self._stack, *arguments)
            if self.budget.expired or counters[NODES] >= counters[MAX_NODES]:
                raise Halted
            if counters[ROOM] > 0:
                return found
            del space
            self._grow()

    @property
    def _entries(self) -> int:
        return len(self._table) // ENTRY

    def _grow(self) -> None:
        """Up to four times the size. At the limit, new entries replace cheaper ones instead."""
        old, limit = self._table, self.budget.memory_bytes
        # Both tables exist for a moment.
        most = DEFAULT_TABLE_BYTES if limit is None else limit - old.nbytes - self._stack.nbytes
        factor = next((factor for factor in (4, 2) if factor * old.nbytes <= most), None)
        if factor is None:
            self._counters[ROOM] = NO_LIMIT
            return
        self.budget.reserve(factor * old.nbytes)
        before, self._table = self._entries, np.zeros(factor * len(old), np.uint64)
        _move_entries(old, len(old), self._table, len(self._table) // BUCKET - 1)
        self._counters[ROOM] = (self._entries - before) // 2
