"""The question: shortest paths between tiles of one map."""

import copy
import functools
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError, unknown
from ..instances import pathfind_name, terrain_title
from ..interface import Keys, digest
from ..io import parse
from ..io.files import StrPath
from ..problem import Problem
from ..upward import upward
from .formats.mapfile import MapFile
from .formats.reading import map_of
from .formats.values import ends_of, moves_of
from .scenario import (
    MAX_QUERIES,
    MAX_SIDE,
    Costs,
    Queries,
    Scenario,
    Sheet,
    Tile,
    Walls,
    check_inside,
    check_size,
    misplaced,
    new_scenario,
    tile_text,
)
from .terrain import TERRAINS, random_ends

DEFAULT_WIDTH = 64
DEFAULT_QUERIES = 10


class Origin(NamedTuple):
    """Where a problem's map and queries come from."""

    title: str
    keys: Keys  # in normal form, without the file, the grid or the costs
    sheet: Sheet | None = None  # None: the seed makes it
    queries: Queries | None = None  # likewise
    notes: tuple[str, ...] = ()  # on how a file was read


class Pathfind(Problem):
    """Find a shortest path for each query on a map of open tiles and walls.

    The map is `grid` (rows in which 1 or True is a wall, or such rows as text), a `file`, or a
    made-up `terrain`. Tiles are x,y from the top left. The queries are one `start` and `goal`, a
    list of such pairs, or a number: that many from a scenario file, or else at random, with
    each goal at most `near` tiles from its start.

    A diagonal move is the root of 2 long, and may not cut a wall's corner. With `costs`, an array
    or a file, a move costs its length times the cost of the tile that it enters.

    The answer has an item for each query: None where there is no path, or else the (x, y) tiles
    from start to goal, of which those along a straight line may be left out.
    """

    task = "pathfind"

    width: int
    height: int
    moves: int
    shortest: bool
    _origin: Origin
    _scenario: Scenario  # where the seed makes it, only once the problem is prepared
    _is_posed = False  # is it as a solver sees it, where that differs? See `scenario`.

    def __init__(
        self,
        grid: object = None,
        start: object = None,
        goal: object = None,
        queries: object = None,
        *,
        moves: object = 8,
        shortest: object = True,
        file: StrPath | None = None,
        terrain: object = None,
        width: object = None,
        height: object = None,
        scale: object = None,
        costs: object = None,
        near: object = None,
    ) -> None:
        self._set(moves=moves_of(moves), shortest=parse.boolean("shortest", shortest))
        maps = sum(source is not None for source in (grid, file, terrain))
        if maps > 1 or (not maps and costs is None):
            raise InputError("a pathfind problem takes one map: a grid, a file or a terrain")
        if queries is not None and (start is not None or goal is not None):
            raise InputError("give either a start and a goal, or queries")
        if terrain is not None:
            if costs is not None:
                raise InputError("costs are for a grid or a file; the terrain `rough` has its own")
            self._set_terrain(str(terrain), width, height, scale, (start, goal), queries)
        elif any(key is not None for key in (width, height, scale)):
            raise InputError("width, height and scale are for a terrain")
        else:
            self._set_map(file, map_of(grid, file, costs), (start, goal), queries)
        if near is not None:
            if self._origin.queries:
                raise InputError("near is for random queries")
            self._origin.keys["near"] = parse.integer("near", near, 1, MAX_SIDE)

    def _set_terrain(
        self,
        terrain: str,
        width: object,
        height: object,
        scale: object,
        pair: tuple[object, object],
        queries: object,
    ) -> None:
        if terrain not in TERRAINS:
            raise unknown("terrain", terrain, TERRAINS)
        _, usual, least, has_no_walls = TERRAINS[terrain]
        across = parse.integer("width", DEFAULT_WIDTH if width is None else width, 2, MAX_SIDE)
        down = parse.integer("height", across if height is None else height, 2, MAX_SIDE)
        check_size(across, down)
        size = parse.integer("scale", usual if scale is None else scale, least, MAX_SIDE)
        keys = {"terrain": terrain, "width": across, "height": down, "scale": size}
        title, asked = terrain_title(f"{across}x{down}", terrain, size), None
        if all(end is None for end in pair):
            keys["queries"] = _count(DEFAULT_QUERIES if queries is None else queries)
        elif has_no_walls:
            ends, asked = _one_query(pair, (None, None), (across, down))
            keys, title = keys | ends, f"{title} from {ends['start']} to {ends['goal']},"
        else:
            raise InputError("a terrain changes with the seed, so its queries are a number")
        self._set(width=across, height=down, _origin=Origin(title, keys, None, asked))

    def _set_map(
        self, file: StrPath | None, read: MapFile, pair: tuple[object, object], queries: object
    ) -> None:
        keys: Keys = {}
        sheet, asked, (height, width) = read.sheet, read.queries, read.sheet.walls.shape
        is_count = isinstance(queries, str | int | float | np.number)
        is_given = any(end is not None for end in pair) or not (is_count or queries is None)
        if is_given and asked and asked.corners is not None:
            raise InputError("the scenario names several maps, so it takes no other queries")
        if is_count:
            keys["queries"] = count = _count(queries)
            asked = asked and _spread(asked, count)
        elif queries is not None:
            asked = Queries(ends_of(queries))
            check_inside(asked.ends, (width, height))
        elif is_given or not asked:
            keys, asked = _one_query(pair, (read.start, read.goal), (width, height))
            for name, (x, y) in zip(keys, asked.ends[0], strict=True):
                if sheet.walls[y, x]:
                    raise misplaced(f"the {name}", (x, y), "a wall")
        if asked and sheet.costs is not None:
            asked = asked._replace(stated=None)  # those are lengths
        title = f"{width}x{height}" if file is None else _stem(file)
        self._set(width=width, height=height, _origin=Origin(title, keys, sheet, asked, read.notes))
        if asked:
            self._set(_scenario=new_scenario(sheet, asked))

    @functools.cached_property
    def name(self) -> str:
        title, keys, sheet, asked, _ = self._origin
        if sheet:
            walls = self._scenario.walls if asked else _off_land(sheet)
            parts = [np.packbits(walls), np.array(walls.shape)]
            parts += [self._scenario.ends] if asked else []
            parts += [] if sheet.costs is None else [sheet.costs]
            title += " #" + digest(*parts).removeprefix("sha256:")[:8]
            title += "" if sheet.costs is None else " with costs,"
        count = len(asked.ends) if asked else keys["queries"]
        return pathfind_name(title, count, keys.get("near"), self.moves, self.shortest)

    @property
    def size(self) -> int:
        return self.width * self.height

    @property
    def grid(self) -> Walls:
        """The map as a read-only array, in which `grid[y, x]` is True for a wall."""
        return self._made().walls[: self.height]

    @property
    def costs(self) -> Costs | None:
        """A read-only array of what it costs to enter each tile, inf for a wall; or None."""
        costs = self._made().costs
        return None if costs is None else costs[: self.height]

    @functools.cached_property
    def queries(self) -> tuple[tuple[Tile, Tile], ...]:
        """The start and the goal of each query."""
        ends = self._made().posed if self._is_posed else self._made().asked.ends
        return tuple(((a, b), (c, d)) for (a, b), (c, d) in ends.tolist())

    def _made(self) -> Scenario:
        if "_scenario" not in vars(self):
            raise InputError("the seed makes this problem's map or queries, when it is solved")
        return self._scenario

    def _repr_svg_(self) -> str | None:
        return upward(Pathfind).svg(self) if "_scenario" in vars(self) else None


def origin_of(problem: Pathfind) -> Origin:
    return problem._origin


def scenario_of(problem: Pathfind) -> Scenario:
    """The map and the queries of a prepared problem, in the form that the family works on."""
    return problem._scenario


def prepared(problem: Pathfind, seed: int) -> Pathfind:
    if problem._is_posed or _is_as_asked(problem):
        return problem
    ready = copy.copy(problem)
    vars(ready).pop("queries", None)
    if "_scenario" not in vars(problem):
        (_, keys, sheet, asked, _), random = problem._origin, np.random.default_rng(seed)
        if not sheet:
            terrain = TERRAINS[keys["terrain"]]
            sheet = terrain.sheet(problem.width, problem.height, keys["scale"], random)
        if not asked:
            asked = Queries(
                random_ends(_off_land(sheet), keys["queries"], keys.get("near"), random)
            )
        ready._set(_scenario=new_scenario(sheet, asked))
    ready._set(_is_posed=True, height=len(ready._scenario.walls))
    return ready


def _is_as_asked(problem: Pathfind) -> bool:
    scenario = vars(problem).get("_scenario")
    return scenario is not None and np.array_equal(scenario.posed, scenario.asked.ends)


def cost_range(problem: Pathfind) -> tuple[float, float] | None:
    """The costs of the cheapest and the dearest open tile, where tiles have costs."""
    _, keys, sheet, _, _ = problem._origin
    if not sheet:
        return (1, keys["scale"]) if TERRAINS[keys["terrain"]].has_costs else None
    prices = None if sheet.costs is None else scenario_of(prepared(problem, 0)).prices
    return prices and (prices.least, prices.most)


def needs_even_ground(problem: Pathfind) -> str | None:
    """The limit of a solver that takes all open tiles to be alike."""
    return "it cannot use costs; buckets, astar and dijkstra can" if cost_range(problem) else None


def _off_land(sheet: Sheet) -> Walls:
    return sheet.walls if sheet.water is None else sheet.walls | sheet.water


def _stem(file: StrPath) -> str:
    stem = Path(file).name.removesuffix(".scen").removesuffix(".map")
    return re.sub(r"[^\w.-]+", "_", stem).lstrip("_.-")[:60] or "map"


def _count(queries: object) -> int:
    return parse.integer("queries", queries, 1, MAX_QUERIES)


def _spread(asked: Queries, count: int) -> Queries:
    """`count` of the queries, evenly from the first to the last."""
    total = len(asked.ends)
    chosen = np.linspace(0, total - 1, min(count, total)).round().astype(np.int64)
    return Queries._make(None if part is None else part[chosen] for part in asked)


def _one_query(
    pair: tuple[object, object], marks: tuple[Tile | None, Tile | None], size: tuple[int, int]
) -> tuple[Keys, Queries]:
    start, goal = map(_end, ("start", "goal"), pair, marks)
    asked = Queries(ends_of([(start, goal)]))
    check_inside(asked.ends, size)
    return {"start": tile_text(start), "goal": tile_text(goal)}, asked


def _end(name: str, given: object, marked: Tile | None) -> Tile:
    if given is not None:
        return parse.pair(name, given, "x,y")
    if marked is None:
        raise InputError(f"the map marks no {name}: give a start and a goal as x,y, or queries")
    return marked
