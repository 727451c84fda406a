"""The connected parts of a map. A diagonal cuts no corner, so 4-way moves connect all it does."""

import numpy as np
from numpy.typing import NDArray

from ..core.jit import jit
from ..core.types import I32s, U8s


def label_regions(tiles: NDArray[np.uint8]) -> NDArray[np.int32]:
    """Each open tile's region, from 1, and 0 for a wall. The tiles have a border of wall."""
    labels = np.zeros(tiles.shape, np.int32)
    _flood(tiles, tiles.size, tiles.shape[1], labels, np.empty(tiles.size, np.int32))
    return labels


@jit
def _flood(tiles: U8s, size: int, stride: int, labels: I32s, stack: I32s) -> None:
    regions = 0
    for first in range(size):
        if tiles[first] and not labels[first]:
            regions += 1
            labels[first], stack[0], height = regions, first, 1
            while height:
                height -= 1
                tile = stack[height]
                for other in (tile - stride, tile + stride, tile - 1, tile + 1):
                    if tiles[other] and not labels[other]:
                        labels[other], stack[height] = regions, other
                        height += 1
