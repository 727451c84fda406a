"""A calendar queue: an open list whose keys never fall below the last one taken.

A key belongs to a day, of which the year ahead has a list each, sorted and nearly always of one
key. A bit for each day, and one for each week of 64 days, find the next without a loop. What lies
beyond the year, or finds no room, waits in a heap. Of equal keys the newest goes first.
(Brown, 1988.)
"""

from typing import NamedTuple

import numpy as np

from ...core.bits import ZERO, bit, drop_lowest, lsb, rotate
from ...core.jit import jit
from ...core.types import I32s, I64s, U64s, u64
from . import heap as heaps
from .heap import Heap

NOTHING = -1

_DAY_BITS = 9  # a day has 2 ** this many keys
_WEEKS = 64
_DAYS = 64 * _WEEKS
_ENTRIES = 1 << 14
_NEVER = 2**63 - 1
_TODAY, _FREE, _USED, _HEAPS_LEAST = range(4)


class Calendar(NamedTuple):
    firsts: I32s  # each day's first entry
    busy: U64s  # the days' bits, then the weeks'
    entries: I64s  # key, item, next; ... Entry 0 ends every list.
    counters: I64s


def new_calendar() -> Calendar:
    entries = np.empty(3 * _ENTRIES, np.int64)
    entries[0] = _NEVER
    firsts, busy = np.zeros(_DAYS, np.int32), np.zeros(_WEEKS + 1, np.uint64)
    return Calendar(firsts, busy, entries, np.zeros(4, np.int64))


@jit
def clear(calendar: Calendar, heap: Heap, first_key: int) -> None:
    busy, counters = calendar.busy, calendar.counters
    while busy[_WEEKS]:
        week = lsb(busy[_WEEKS])
        for day in range(64 * week, 64 * week + 64):
            calendar.firsts[day] = 0
        busy[week], busy[_WEEKS] = ZERO, drop_lowest(busy[_WEEKS])
    counters[_TODAY], counters[_FREE], counters[_USED] = first_key >> _DAY_BITS, 0, 3
    counters[_HEAPS_LEAST] = _NEVER
    heaps.clear(heap)


@jit(inline=True)
def push(calendar: Calendar, heap: Heap, key: int, item: int) -> None:
    entries, counters, day = calendar.entries, calendar.counters, key >> _DAY_BITS
    if day - counters[_TODAY] >= _DAYS - 64 or counters[_USED] == 3 * _ENTRIES:
        heaps.push(heap, key, item)
        counters[_HEAPS_LEAST] = min(counters[_HEAPS_LEAST], key)
        return
    day, entry = day & (_DAYS - 1), counters[_FREE]
    if entry:
        counters[_FREE] = entries[entry + 2]
    else:
        entry = counters[_USED]
        counters[_USED] += 3
    following = calendar.firsts[day]
    if key <= entries[following]:
        calendar.firsts[day] = entry
    else:
        before = following
        while entries[entries[before + 2]] < key:
            before = entries[before + 2]
        following, entries[before + 2] = entries[before + 2], entry
    entries[entry], entries[entry + 1], entries[entry + 2] = key, item, following
    calendar.busy[day >> 6] |= bit(day)
    calendar.busy[_WEEKS] |= bit(day >> 6)


@jit(inline=True)
def pop(calendar: Calendar, heap: Heap) -> int:
    """Remove the item with the least key, or return NOTHING."""
    entries, counters, busy = calendar.entries, calendar.counters, calendar.busy
    this_week = counters[_TODAY] >> 6
    week = (this_week + lsb(rotate(busy[_WEEKS], -this_week))) & (_WEEKS - 1)
    day = (64 * week + lsb(busy[week])) & (_DAYS - 1)
    entry = calendar.firsts[day]
    if counters[_HEAPS_LEAST] < entries[entry]:
        item, counters[_TODAY] = heaps.pop(heap), counters[_HEAPS_LEAST] >> _DAY_BITS
        counters[_HEAPS_LEAST] = _NEVER if heaps.is_empty(heap) else heaps.least_key(heap)
        return item
    if not entry:
        return NOTHING
    following = entries[entry + 2]
    calendar.firsts[day], counters[_TODAY] = following, entries[entry] >> _DAY_BITS
    entries[entry + 2], counters[_FREE] = counters[_FREE], entry
    busy[week] ^= u64(following == 0) << (day & 63)
    busy[_WEEKS] ^= u64(busy[week] == 0) << week
    return entries[entry + 1]
