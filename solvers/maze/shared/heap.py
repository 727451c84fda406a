"""A binary heap of cells or moves, least key first. The children of n are 2n + 1 and 2n + 2."""

from ...core.jit import jit
from ...core.types import I64s, U32s


@jit
def push(keys: I64s, items: U32s, size: int, key: int, item: int) -> int:
    """Returns the new size."""
    place = size
    while place and keys[(place - 1) // 2] >= key:
        parent = (place - 1) // 2
        keys[place], items[place] = keys[parent], items[parent]
        place = parent
    keys[place], items[place] = key, item
    return size + 1


@jit
def pop(keys: I64s, items: U32s, size: int) -> tuple[int, int, int]:
    """Returns the new size, and the least key with its item."""
    least, item, last, place = keys[0], items[0], size - 1, 0
    while 2 * place + 1 < last:
        child = 2 * place + 1
        child += keys[child + 1] < keys[child]
        if keys[last] <= keys[child]:
            break
        keys[place], items[place] = keys[child], items[child]
        place = child
    keys[place], items[place] = keys[last], items[last]
    return last, least, item
