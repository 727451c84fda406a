"""Is there a cheaper path? The checker's own search for a map with costs.

It is Dijkstra's algorithm, on a heap in which each tile stands once. A tile from which even a
straight line over the cheapest ground would not beat the given cost is left out.
"""

import math
from typing import NamedTuple

import numpy as np

from ...core.jit import jit
from ...core.types import I32s
from ..reals import INFINITY, Reals, bits_of, real
from ..scenario import Ends, Prices

_ROOT_2 = math.sqrt(2)


class _Queue(NamedTuple):
    best: Reals  # for each tile; all are infinite before a search and after it
    slots: I32s  # where in the heap a waiting tile is
    heap: I32s  # from 1
    seen: I32s


class CheaperSearch:
    def __init__(self, prices: Prices, ends: Ends, moves: int) -> None:
        self._prices, self._ends, self._moves = prices, ends, moves
        size = prices.padded.size
        slots, heap, seen = np.empty((3, size), np.int32)
        self._queue = _Queue(np.full(size, INFINITY, np.int64), slots, heap, seen)

    def below(self, query: int, cost: float) -> float | None:
        """The cost of a query's cheapest path, if that is less than `cost`."""
        costs, least, _ = self._prices
        stride = costs.shape[1]
        start, goal = (y * stride + x for x, y in (self._ends[query] + 1).tolist())
        rules = stride, self._moves, least
        found = _search(costs.view(np.int64), rules, start, goal, float(cost), self._queue)
        return found if found < cost else None


@jit
def _place(queue: _Queue, slot: int, tile: int) -> None:
    """Put a tile into a slot of the heap, or as far above it as it belongs."""
    while slot > 1 and queue.best[tile] < queue.best[queue.heap[slot >> 1]]:
        parent = queue.heap[slot >> 1]
        queue.heap[slot], queue.slots[parent] = parent, slot
        slot >>= 1
    queue.heap[slot], queue.slots[tile] = tile, slot


@jit
def _take_first(queue: _Queue, size: int) -> int:
    """The gap sinks to the bottom, and the last tile fills it."""
    first, slot = queue.heap[1], 1
    while 2 * slot < size:
        left, right = queue.heap[2 * slot], queue.heap[2 * slot + 1]
        child = 2 * slot + (queue.best[right] < queue.best[left])
        queue.heap[slot], queue.slots[queue.heap[child]] = queue.heap[child], slot
        slot = child
    if slot < size:
        _place(queue, slot, queue.heap[size])
    return first


@jit
def _search(
    costs: Reals, rules: tuple[int, int, float], start: int, goal: int, bound: float, queue: _Queue
) -> float:
    stride, moves, least = rules
    diagonal = _ROOT_2 if moves == 8 else 2.0
    goal_y, goal_x = divmod(goal, stride)
    queue.best[start], queue.heap[1], queue.seen[0], size, count = 0, start, start, 1, 1
    while size and queue.heap[1] != goal:
        tile, size = _take_first(queue, size), size - 1
        y, x = divmod(tile, stride)
        wide, tall, so_far = abs(x - goal_x), abs(y - goal_y), real(queue.best[tile])
        if so_far + least * (abs(wide - tall) + diagonal * min(wide, tall)) >= bound:
            continue
        for down in range(-1, 2):
            for across in range(-1, 2):
                other, length = tile + down * stride + across, 1.0
                if down and across:
                    flank = max(costs[tile + across], costs[tile + down * stride])
                    length = _ROOT_2 if moves == 8 and flank != INFINITY else math.inf
                total = bits_of(so_far + length * real(costs[other]))
                if total < queue.best[other]:
                    if queue.best[other] == INFINITY:
                        queue.seen[count], count, size = other, count + 1, size + 1
                        queue.slots[other] = size
                    queue.best[other] = total
                    _place(queue, queue.slots[other], other)
    found = real(queue.best[goal])
    for index in range(count):
        queue.best[queue.seen[index]] = INFINITY
    return found
