"""A binary heap of moves, least key first. Item n has its children at 2n + 1 and 2n + 2."""

from ...core.jit import jit
from ...core.types import I64s
from .moves import Move, Moves


@jit
def push(keys: I64s, moves: Moves, size: int, key: int, move: Move) -> int:
    """Returns the new size."""
    place = size
    while place and keys[(place - 1) // 2] >= key:
        parent = (place - 1) // 2
        keys[place], moves[place] = keys[parent], moves[parent]
        place = parent
    keys[place], moves[place] = key, move
    return size + 1


@jit
def pop(keys: I64s, moves: Moves, size: int) -> tuple[int, int, Move]:
    """Returns the new size, and the least key with its move."""
    least, move, last, place = keys[0], moves[0], size - 1, 0
    while 2 * place + 1 < last:
        child = 2 * place + 1
        child += keys[child + 1] < keys[child]
        if keys[last] <= keys[child]:
            break
        keys[place], moves[place] = keys[child], moves[child]
        place = child
    keys[place], moves[place] = keys[last], moves[last]
    return last, least, move
