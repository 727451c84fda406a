"""A path as links: a byte for each square, in which bit k says that move k is part of the path."""

import numpy as np
from numpy.typing import NDArray

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.types import I32s, I64s, U8s
from ..squares import Index
from .moves import step

Links = NDArray[np.uint8]


@jit
def _onward(links: U8s, steps: I64s, square: Index, way_back: int) -> tuple[Index, int]:
    """The next square, and the bit of the move that leads back from it."""
    way_on = links[square] ^ way_back
    opposite_bit = (way_on << 4 | way_on >> 4) & 255
    return square + steps[way_on], opposite_bit


@jit
def _follow(links: U8s, cols: int, path: I32s, length: int, steps: I64s, flag: Flag) -> None:
    for move in range(8):
        steps[1 << move] = step(move, cols)
    # Each step waits for two loads, so a second walk, from the far end, comes almost free.
    head, tail = (path[0], 0), (path[length - 1], 0)
    for index in range(1, (length + 1) // 2):
        head = _onward(links, steps, head[0], head[1])
        tail = _onward(links, steps, tail[0], tail[1])
        path[index], path[length - 1 - index] = head[0], tail[0]
        if poll(flag, index):
            return


def follow(links: Links, path: NDArray[np.int32], flag: Flag) -> None:
    """Fill in the path between its first square and its last."""
    _follow(links, links.shape[1], path, len(path), np.empty(129, np.int64), flag)
