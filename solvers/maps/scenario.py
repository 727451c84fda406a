"""A map with its queries, in the forms that solvers and the checker read."""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..core.planes import Plane, from_grid
from ..errors import InputError

Tile = tuple[int, int]  # x, y from the top left
Walls = NDArray[np.bool_]  # [y, x]
Ends = NDArray[np.int16]  # [query, start or goal, x or y]

MAX_SIDE = 32_000
MAX_TILES = 8192 * 8192
MAX_QUERIES = 1_000_000


@dataclass(frozen=True, eq=False)
class Scenario:
    walls: Walls
    plane: Plane  # the open tiles
    ends: Ends
    stated: NDArray[np.float64]  # a file's rounded lengths for 8-way moves; NaN where it has none

    @functools.cached_property
    def tiles(self) -> NDArray[np.uint8]:
        """A byte a tile, 1 where it is open, inside a border of wall."""
        return np.pad(~self.walls, 1).view(np.uint8)


def new_scenario(
    walls: Walls, ends: NDArray[np.int64], stated: NDArray[np.float64] | None = None
) -> Scenario:
    """A scenario whose queries all start and end on open tiles. It keeps `walls`, read-only."""
    _check_ends(walls, ends)
    walls.flags.writeable = False
    stated = np.full(len(ends), np.nan) if stated is None else stated
    return Scenario(walls, from_grid((~walls).view(np.uint8)), ends.astype(np.int16, "C"), stated)


def check_size(width: int, height: int) -> None:
    if min(width, height) < 1:
        raise InputError(f"a {width}x{height} map has no tiles")
    if max(width, height) > MAX_SIDE:
        raise InputError(f"a {width}x{height} map is past the limit of {MAX_SIDE:,} tiles a side")
    if width * height > MAX_TILES:
        raise InputError(f"a {width}x{height} map is past the limit of {MAX_TILES:,} tiles")


def check_query_count(count: int) -> None:
    if count > MAX_QUERIES:
        raise InputError(f"{count:,} queries are past the limit of {MAX_QUERIES:,}")


def tile_text(tile: Tile | NDArray[np.integer]) -> str:
    return f"{tile[0]},{tile[1]}"


def _check_ends(walls: Walls, ends: NDArray[np.int64]) -> None:
    height, width = walls.shape
    outside = ((ends < 0) | (ends >= (width, height))).any(axis=2)
    bad = outside if outside.any() else walls[ends[..., 1], ends[..., 0]]
    for query, end in np.argwhere(bad)[:1]:
        which = f"query {query + 1:,}: " if len(ends) > 1 else ""
        fault = f"outside the {width}x{height} map" if outside.any() else "a wall"
        raise InputError(
            f"{which}the {('start', 'goal')[end]} {tile_text(ends[query, end])} is {fault} "
            "(tiles are x,y from the top left, from 0)"
        )
