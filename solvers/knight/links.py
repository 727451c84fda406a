"""A path as links: a byte for each square, in which bit k says that move k is part of the path."""

import numpy as np
from numpy.typing import NDArray

from solvers.core.jit import jit
from solvers.core.stop import Flag, poll
from solvers.core.types import I32s, I64s, U8s
from solvers.knight.degrees import step

Links = NDArray[np.uint8]


@jit
def _follow(links: U8s, cols: int, path: I32s, length: int, steps: I64s, flag: Flag) -> None:
    for move in range(8):
        steps[1 << move] = step(move, cols)
    square, way_back = path[0], 0
    for index in range(1, length):
        way_on = links[square] ^ way_back
        square += steps[way_on]
        path[index] = square
        way_back = (way_on << 4 | way_on >> 4) & 255  # move k ^ 4 undoes move k
        if poll(flag, index):
            return


def follow(links: Links, path: NDArray[np.int32], flag: Flag) -> None:
    """Fill in the path whose first square is `path[0]`."""
    _follow(links, links.shape[1], path, len(path), np.empty(129, np.int64), flag)
