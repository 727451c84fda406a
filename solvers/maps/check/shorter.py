"""Is there a shorter path? The checker's own search, which knows the length to beat.

It is Dijkstra's algorithm on buckets one move wide. No move is shorter than that, so the order
within a bucket does not matter, and none is twice as long, so three buckets take turns. A tile
from which even a straight line would not beat the length is left out.
"""

import math

import numpy as np

from ...core.jit import jit
from ...core.types import I32s, I64s, U8s
from ..scenario import Scenario

_UNIT = 1 << 34  # the length of a straight move
_ROOT_2 = round(math.sqrt(2) * _UNIT)


class ShorterSearch:
    def __init__(self, scenario: Scenario, moves: int) -> None:
        self._tiles, self._ends = scenario.tiles, scenario.ends
        self._diagonal = _ROOT_2 if moves == 8 else 2 * _UNIT
        size = self._tiles.size
        self._slack = np.zeros(size, np.int64)
        self._seen, self._buckets = np.empty(size, np.int32), np.empty(3 * size, np.int32)
        self._heights = np.zeros(3, np.int64)

    def below(self, query: int, length: float) -> float | None:
        """The length of a query's shortest path, if that is less than `length`."""
        (x, y), (goal_x, goal_y) = (self._ends[query] + 1).tolist()
        bound = int(min(length, 2 * self._tiles.size) * _UNIT)
        slack = _search(
            self._tiles,
            self._tiles.shape[1],
            (x, y, goal_x, goal_y),
            self._diagonal,
            bound,
            self._slack,
            self._seen,
            self._buckets,
            self._heights,
        )
        return (bound - slack) / _UNIT if slack > 0 else None


@jit
def _search(
    tiles: U8s,
    stride: int,
    ends: tuple[int, int, int, int],
    diagonal: int,
    bound: int,
    slack: I64s,
    seen: I32s,
    buckets: I32s,
    heights: I64s,
) -> int:
    """By how much the shortest path beats the bound; 0 if it does not.

    A tile's slack is the bound less the way to it. All are 0 before the search and after it.
    """
    x, y, goal_x, goal_y = ends
    slack[y * stride + x], seen[0], count = bound, y * stride + x, 1
    buckets[0], heights[0], level = y << 16 | x, 1, 0
    while heights[0] or heights[1] or heights[2]:
        turn = level % 3
        for index in range(heights[turn]):
            y, x = buckets[3 * index + turn] >> 16, buckets[3 * index + turn] & 0xFFFF
            tile = y * stride + x
            for down in range(-1, 2):
                for across in range(-1, 2):
                    other = tile + down * stride + across
                    left = slack[tile] - (diagonal if down and across else _UNIT)
                    if left <= slack[other] or not tiles[other]:
                        continue
                    if not (tiles[tile + across] and tiles[tile + down * stride]):
                        continue
                    wide, tall = abs(x + across - goal_x), abs(y + down - goal_y)
                    if left <= _UNIT * abs(wide - tall) + diagonal * min(wide, tall):
                        continue
                    new_level = (bound - left) // _UNIT
                    if not slack[other]:
                        seen[count], count = other, count + 1
                    if not slack[other] or new_level != (bound - slack[other]) // _UNIT:
                        bucket = new_level % 3
                        buckets[3 * heights[bucket] + bucket] = (y + down) << 16 | (x + across)
                        heights[bucket] += 1
                    slack[other] = left
        heights[turn], level = 0, level + 1
    found = slack[goal_y * stride + goal_x]
    for index in range(count):
        slack[seen[index]] = 0
    return found
