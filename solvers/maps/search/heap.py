"""A binary heap of (key, item) pairs in one array, least key first.

    | -capacity, size | key, item | key, item | ...      Pair n has the children 2n and 2n + 1.

Keys are not negative, so pair 0 ends every climb. A kernel cannot allocate, so a heap that fills
up says so, and its caller starts again with a larger one.
"""

import numpy as np

from ...core.jit import jit
from ...core.types import I64s

Heap = I64s

_SIZE = 1


def new_heap(capacity: int) -> Heap:
    heap = np.empty(2 * capacity + 2, np.int64)
    heap[:2] = -capacity, 0
    return heap


@jit
def clear(heap: Heap) -> None:
    heap[_SIZE] = 0


@jit
def is_empty(heap: Heap) -> bool:
    return heap[_SIZE] == 0


@jit
def is_full(heap: Heap) -> bool:
    """If so, an item may have been lost."""
    return heap[_SIZE] == -heap[0]


@jit
def push(heap: Heap, key: int, item: int) -> None:
    hole = heap[_SIZE] = min(heap[_SIZE] + 1, -heap[0])
    while key < heap[2 * (hole >> 1)]:
        parent = hole >> 1
        heap[2 * hole], heap[2 * hole + 1] = heap[2 * parent], heap[2 * parent + 1]
        hole = parent
    heap[2 * hole], heap[2 * hole + 1] = key, item


@jit
def pop(heap: Heap) -> int:
    """Remove the item with the least key."""
    least, last = heap[3], heap[_SIZE]
    key, item = heap[2 * last], heap[2 * last + 1]
    heap[_SIZE] = last - 1
    hole = 1
    while 2 * hole < last:
        child = 2 * hole + (heap[4 * hole + 2] < heap[4 * hole])
        if key <= heap[2 * child]:
            break
        heap[2 * hole], heap[2 * hole + 1] = heap[2 * child], heap[2 * child + 1]
        hole = child
    heap[2 * hole], heap[2 * hole + 1] = key, item
    return least
