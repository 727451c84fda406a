"""A* with a bucket queue: no heap, since tiles whose totals are close may go in any order.

A tile waits in the bucket for its total, the cost so far plus the estimate of the rest. The
estimate counts for a little less than in `astar`, so every move raises the total by at least one
bucket's width. No tile can then improve another of its bucket, and the path is a cheapest one.

No move raises the total by much either, so a ring of buckets serves, whose size goes with the
ratio of the dearest tile to the cheapest. It takes O(n) for the n tiles expanded, its nodes.
(Dial, 1969; Dinitz, 1978.)
"""

import functools
from typing import NamedTuple

import numpy as np

from ...core.bits import ALL, ZERO, bit, drop_lowest, lsb, msb
from ...core.jit import jit
from ...core.memory import prefetch
from ...core.stop import Flag, stopped
from ...core.types import I32s, U64s, u64
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Pathfind, cost_range
from ..search.batch import Batch, is_next, next_ends
from ..search.board import STEPS, Point
from ..search.heap import capacity
from ..search.wave import (
    FOUND,
    NO_GOAL,
    NO_PATH,
    NO_ROOM,
    ROOT_2,
    Ground,
    Outcome,
    Wave,
    answer_by_wave,
    begin,
    beside,
    cheaper_ways,
    close,
    estimate,
    finish_by,
    is_closed,
    move,
    place_of,
)

MAX_RATIO = 1000  # of the dearest open tile to the cheapest

_PULL = 31 / 32  # what the estimate counts for
_MAX_BUCKETS = 1 << 16
_FIRST_ENTRY = 4  # after the header of the heap, whose room the entries take


class Ring(NamedTuple):
    """A bucket is a linked list of entries, each `next << 32 | point`. 0 ends a list."""

    firsts: I32s
    filled: U64s  # a bit for each bucket


def new_ring() -> Ring:
    return Ring(np.zeros(_MAX_BUCKETS, np.int32), np.zeros(_MAX_BUCKETS // 64, np.uint64))


@jit
def _next_filled(ring: Ring, last: int, bucket: int) -> int:
    """From this bucket on, round the ring. There is one."""
    word = bucket >> 6
    filled = ring.filled[word] & (ALL << (bucket & 63))
    while not filled:
        word = (word + 1) & (last >> 6)
        filled = ring.filled[word]
    return 64 * word + lsb(filled)


@jit
def _empty(ring: Ring, last: int) -> None:
    for word in range((last >> 6) + 1):
        filled, ring.filled[word] = ring.filled[word], ZERO
        while filled:
            ring.firsts[64 * word + lsb(filled)], filled = 0, drop_lowest(filled)


@jit
def search_buckets(
    ground: Ground, wave: Wave, ring: Ring, start: Point, goal: Point, flag: Flag
) -> Outcome:
    """With NO_GOAL it is Dijkstra's algorithm, and closes every tile that it can reach."""
    pull = 0.0 if goal == NO_GOAL else _PULL
    per_cost = 1 / ((1 - pull) * ground.least)  # buckets
    longest_leap = int(ROOT_2 * (ground.most + ground.least) * per_cost) + 2
    last = (2 << msb(u64(longest_leap | 63))) - 1
    entries, used, free, waiting, outcome = wave.heap, _FIRST_ENTRY + 1, 0, 1, NO_PATH
    begin(ground, wave, start)
    bucket = int(pull * estimate(ground, start, goal) * per_cost) & last
    entries[_FIRST_ENTRY], entry = start, _FIRST_ENTRY
    while waiting and not stopped(flag):
        if not entry:
            bucket = _next_filled(ring, last, bucket)
            entry, ring.firsts[bucket] = ring.firsts[bucket], 0
            ring.filled[bucket >> 6] ^= bit(bucket)
        point, following = entries[entry] & 0xFFFF_FFFF, entries[entry] >> 32
        entries[entry] = free
        free, entry, waiting = entry, following, waiting - 1
        place = place_of(ground, point)
        if is_closed(wave, place):
            continue
        spent = close(wave, place, point)
        if point == goal or used + 8 > 2 * capacity(entries):
            outcome = FOUND if point == goal else NO_ROOM
            break
        headings = cheaper_ways(ground, wave, place, spent)
        while headings:
            heading, headings = lsb(headings), drop_lowest(headings)
            other = point + STEPS[heading]
            total = move(ground, wave, place, spent, heading) + pull * estimate(ground, other, goal)
            beyond = beside(ground, beside(ground, place, heading), heading)
            prefetch(ground.costs, beyond)
            prefetch(wave.spent, beyond)
            if not free:
                entries[used], free, used = 0, used, used + 1
            new, free, waiting = free, entries[free], waiting + 1
            its_bucket = int(total * per_cost) & last
            entries[new], ring.firsts[its_bucket] = ring.firsts[its_bucket] << 32 | other, new
            ring.filled[its_bucket >> 6] |= bit(its_bucket)
    _empty(ring, last)
    return outcome


@jit
def _search_all(ring: Ring, ground: Ground, wave: Wave, batch: Batch) -> None:
    while is_next(batch):
        start, goal = next_ends(batch)
        outcome = search_buckets(ground, wave, ring, start, goal, batch.flag)
        if not finish_by(batch, ground, wave, outcome):
            return


def too_spread(least: float, most: float) -> str | None:
    if most > MAX_RATIO * least:
        return f"it takes costs within a ratio of {MAX_RATIO:,}, not from {least:g} to {most:g}"
    return None


def _limits(problem: Pathfind) -> str | None:
    return too_spread(*cost_range(problem) or (1, 1))


@solver("pathfind", "buckets", limits=_limits, unit="tile expanded")
def buckets(problem: Pathfind, budget: Budget, seed: int) -> Result:
    """A* with a ring of buckets for its heap, for costs within a bounded ratio."""
    return answer_by_wave(problem, budget, functools.partial(_search_all, new_ring()))
