"""A binary heap of (key, item) pairs in one array, least key first.

    | -capacity, size | key, item | key, item | ...      Pair n has the children 2n and 2n + 1.

Keys and items are not negative, so pair 0 ends every climb. A pop leaves the top vacant for the
next push to sink from, since a search mostly pushes what it will soon pop.

A kernel cannot allocate, so a heap that fills up says so, and its caller starts again with a
larger one.
"""

import numpy as np

from ...core.jit import jit
from ...core.types import I64s

Heap = I64s

_SIZE, _TOP_ITEM = 1, 3
_VACANT = -1  # as the top item, which the size still counts


def new_heap(pairs: int) -> Heap:
    heap = np.empty(2 * pairs + 4, np.int64)
    heap[:4] = -pairs, 1, 0, _VACANT
    return heap


@jit
def clear(heap: Heap) -> None:
    heap[_SIZE], heap[_TOP_ITEM] = 1, _VACANT


@jit
def is_empty(heap: Heap) -> bool:
    return heap[_SIZE] == 1 and heap[_TOP_ITEM] == _VACANT


@jit
def capacity(heap: Heap) -> int:
    return -heap[0]


@jit
def is_full(heap: Heap) -> bool:
    """If so, an item may have been lost."""
    return heap[_SIZE] == capacity(heap)


@jit
def _climb(heap: Heap, hole: int, key: int, item: int) -> None:
    while key < heap[2 * (hole >> 1)]:
        parent = hole >> 1
        heap[2 * hole], heap[2 * hole + 1] = heap[2 * parent], heap[2 * parent + 1]
        hole = parent
    heap[2 * hole], heap[2 * hole + 1] = key, item


@jit
def _sink(heap: Heap, key: int, item: int) -> None:
    """Fill the vacant top. The key also stands in after the last pair, as an only child's rival."""
    hole, size = 1, heap[_SIZE]
    heap[2 * size + 2] = key
    while 2 * hole <= size:
        child = 2 * hole + (heap[4 * hole + 2] < heap[4 * hole])
        if key <= heap[2 * child]:
            break
        heap[2 * hole], heap[2 * hole + 1] = heap[2 * child], heap[2 * child + 1]
        hole = child
    heap[2 * hole], heap[2 * hole + 1] = key, item


@jit
def push(heap: Heap, key: int, item: int) -> None:
    if heap[_TOP_ITEM] == _VACANT:
        _sink(heap, key, item)
    else:
        heap[_SIZE] = min(heap[_SIZE] + 1, capacity(heap))
        _climb(heap, heap[_SIZE], key, item)


@jit
def least_key(heap: Heap) -> int:
    """Of a heap that is not empty. It leaves the top filled."""
    if heap[_TOP_ITEM] == _VACANT:
        last = heap[_SIZE]
        heap[_SIZE] = last - 1
        _sink(heap, heap[2 * last], heap[2 * last + 1])
    return heap[_TOP_ITEM - 1]


@jit
def pop(heap: Heap) -> int:
    """Remove the item with the least key."""
    least_key(heap)
    least, heap[_TOP_ITEM] = heap[_TOP_ITEM], _VACANT
    return least
