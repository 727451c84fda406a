"""A map with its queries, in the forms that solvers and the checker read.

A solver knows open tiles and walls, on one map. So several maps lie side by side on one sheet.
Water, which no move joins to land, is a wall there, and the only open ground of a copy below:

    . . ~ ~           . . # #      A query is shifted to where it can be answered, and its path
    . # ~ .     ->    . # # .      is shifted back. One that still has an end on a wall has no
                      # # # #      path, and is not posed to the solver.
                      # # . .
                      # # . #
"""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.planes import Plane, from_grid
from ..errors import InputError

Tile = tuple[int, int]  # x, y from the top left
Walls = NDArray[np.bool_]  # [y, x]
Costs = NDArray[np.float64]  # [y, x]: of a straight move into the tile
Ends = NDArray[np.int16]  # [query, start or goal, x or y]

MAX_SIDE = 32_000
MAX_TILES = 8192 * 8192
MAX_QUERIES = 1_000_000
MIN_COST, MAX_COST = 1e-100, 1e100  # so that no sum or ratio of them overflows


class Sheet(NamedTuple):
    """One map, or several side by side, as a picture shows them."""

    walls: Walls
    water: Walls | None = None
    costs: Costs | None = None


class Queries(NamedTuple):
    """As they were asked."""

    ends: NDArray[np.int64]
    stated: NDArray[np.float64] | None = None  # a file's rounded lengths; NaN where it has none
    corners: NDArray[np.int64] | None = None  # where on the sheet each one's map begins


class Prices(NamedTuple):
    """The costs that a search reads."""

    padded: Costs  # infinite for a wall, and inside a border of wall
    least: float
    most: float  # of an open tile


@dataclass(frozen=True, eq=False)
class Scenario:
    sheet: Sheet
    asked: Queries
    walls: Walls  # from here on, all is as a solver sees it
    plane: Plane  # the open tiles
    costs: Costs | None
    prices: Prices | None
    ends: Ends
    is_posed: NDArray[np.bool_]
    posed: Ends

    @functools.cached_property
    def tiles(self) -> NDArray[np.uint8]:
        """A byte a tile, 1 where it is open, inside a border of wall."""
        return np.pad(~self.walls, 1).view(np.uint8)


def new_scenario(sheet: Sheet, asked: Queries) -> Scenario:
    """It keeps the sheet's arrays, read-only. The queries lie inside their maps."""
    (walls, water, costs), ends = sheet, ends_on_sheet(asked)
    if water is not None:
        afloat = water[ends[..., 1], ends[..., 0]].all(axis=1)
        walls = walls | water
        if afloat.any():
            check_size(walls.shape[1], 2 * len(walls) + 1)
            ends[afloat, :, 1] += len(walls) + 1
            walls = np.vstack([walls, np.ones_like(walls[:1]), ~water])
            costs = None if costs is None else np.vstack([costs, costs[:1], costs])
    walls.flags.writeable = sheet.walls.flags.writeable = False
    if costs is not None:
        costs = np.where(walls, np.inf, costs)
        costs.flags.writeable = False
    plane, prices = from_grid((~walls).view(np.uint8)), None if costs is None else prices_of(costs)
    on_wall, short = walls[ends[..., 1], ends[..., 0]], ends.astype(np.int16, "C")
    is_posed = ~(on_wall[:, 0] | on_wall[:, 1])
    return Scenario(sheet, asked, walls, plane, costs, prices, short, is_posed, short[is_posed])


def ends_on_sheet(asked: Queries) -> NDArray[np.int64]:
    return asked.ends + (0 if asked.corners is None else asked.corners[:, None])


def prices_of(costs: Costs) -> Prices:
    most = float(costs.max(where=costs < np.inf, initial=0)) or 1.0
    padded = np.full(np.add(costs.shape, 2), np.inf)
    padded[1:-1, 1:-1] = costs
    return Prices(padded, min(float(costs.min()), most), most)


def unposed_notes(scenario: Scenario) -> Iterator[str]:
    """Why some queries have no path before any search."""
    ends = ends_on_sheet(scenario.asked)
    on_wall = scenario.sheet.walls[ends[..., 1], ends[..., 0]].any(axis=1)
    for faulty, cause in (
        (on_wall, "an end is on a wall"),
        (~scenario.is_posed & ~on_wall, "no move joins water and land"),
    ):
        if faulty.any():
            yield f"no path for {queries_text(scenario, np.flatnonzero(faulty))}: {cause}"


def queries_text(scenario: Scenario, queries: NDArray[np.integer]) -> str:
    """The first of some queries, and how many more there are."""
    start, goal = map(tile_text, scenario.asked.ends[queries[0]])
    which = f"query {queries[0] + 1:,}," if len(scenario.ends) > 1 else "the query"
    more = f", and {len(queries) - 1:,} more" if len(queries) > 1 else ""
    return f"{which} from {start} to {goal}{more}"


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


def check_inside(ends: NDArray[np.int64], sizes: NDArray[np.int64] | tuple[int, int]) -> None:
    """`sizes` is the map's width and height, or those of each query's map."""
    each = np.broadcast_to(sizes, (len(ends), 2))
    for query, end in np.argwhere(((ends < 0) | (ends >= each[:, None])).any(axis=2))[:1]:
        which = f"query {query + 1:,}: " if len(ends) > 1 else ""
        fault = "outside the {}x{} map".format(*each[query])
        raise misplaced(f"{which}the {('start', 'goal')[end]}", ends[query, end], fault)


def misplaced(name: str, tile: Tile | NDArray[np.integer], fault: str) -> InputError:
    return InputError(
        f"{name} {tile_text(tile)} is {fault} (tiles are x,y from the top left, from 0)"
    )


def tile_text(tile: Tile | NDArray[np.integer]) -> str:
    return f"{tile[0]},{tile[1]}"
