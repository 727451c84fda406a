"""The transposition table: the results of positions already searched, found again by a hash.

It starts small, so that an easy position does not pay for a big one, and grows when half full.
At its largest, a new entry replaces the one of its bucket that took the least effort.

An entry is four words, and a bucket four entries:

    key, key, cells, [ 42 bits of result | 6 of effort | 16 of question ]

The key is the whole position, so two positions that hash alike are never confused. The question
(never 0) says which search asked what, and the effort is the logarithm of the nodes it took.
"""

from typing import Any

import numpy as np

from ...core.bits import ZERO, msb
from ...core.jit import jit
from ...core.rng import mix
from ...core.types import Bits, U64s, i64, u64
from .space import NODES, VACANCIES, Space, halted
from .width import Width

FIRST_TABLE_BYTES = 2**16
DEFAULT_TABLE_BYTES = 2**28  # the most, where no limit is given
MISSING = -1

ENTRY, BUCKET = 4, 16  # words
_QUESTION = u64(2**16 - 1)
_EFFORT = u64(63 << 16)
_GOLDEN = u64(0x9E3779B97F4A7C15)


@jit(inline=True)
def _slot(table: U64s, last_bucket: int, first: Bits, second: Bits, question: int) -> int:
    """Where the entry is or belongs: an empty place, else the one that took the least effort."""
    start = (i64(mix(first * _GOLDEN + mix(second) + u64(question))) & last_bucket) * BUCKET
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


@jit(inline=True)
def probe(space: Space, first: Bits, second: Bits, question: int) -> tuple[int, Bits]:
    """The result and the cells stored for a question about a key, or MISSING."""
    table = space.table
    slot = _slot(table, space.last_bucket, first, second, question)
    if _holds(table, slot, first, second, question):
        return i64(table[slot + 3] >> 22), table[slot + 2]
    return MISSING, ZERO


@jit(inline=True)
def store(
    space: Space, first: Bits, second: Bits, question: int, result: int, cells: Bits, since: int
) -> None:
    """Store a result whose search began when the node count was `since`."""
    if halted(space):
        return
    table = space.table
    slot = _slot(table, space.last_bucket, first, second, question)
    space.counters[VACANCIES] -= table[slot + 3] == 0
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


def enlarged(table: Any, factor: int, width: Width) -> Any:
    """A table that many times the size, with the same entries."""
    larger = np.zeros(factor * len(table), table.dtype)
    insert(table, larger, width)
    return larger


def insert(entries: Any, table: Any, width: Width) -> None:
    width.kernel(_move_entries)(entries, len(entries), table, len(table) // BUCKET - 1)


def costly(table: Any, least_nodes: int) -> Any:
    """A copy of the entries that took about this many nodes, or more."""
    entries = table.reshape(-1, ENTRY)
    efforts = entries.view(np.uint8)[:, 3 * table.itemsize + 2] & 63
    return entries[efforts >= least_nodes.bit_length() - 1].ravel()
