"""The question: shortest paths between tiles of one map."""

import copy
import functools
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, shown, unknown
from ..interface import Keys, digest
from ..io import parse
from ..io.files import StrPath
from ..problem import Problem
from ..upward import upward
from .formats.mapfile import MapFile
from .formats.reading import map_from_text, read_map
from .formats.values import ends_of, walls_of
from .scenario import (
    MAX_QUERIES,
    MAX_SIDE,
    Scenario,
    Tile,
    Walls,
    check_size,
    new_scenario,
    tile_text,
)
from .terrain import TERRAINS, random_ends

DEFAULT_WIDTH = 64
DEFAULT_QUERIES = 10


@dataclass(frozen=True)
class Origin:
    """Where a problem's map and queries come from."""

    title: str
    keys: Keys  # in normal form, without the file or the grid
    is_random: bool = True  # does the seed make the queries?
    walls: Walls | None = None  # None: it makes the map too
    notes: tuple[str, ...] = ()  # on how a file was read


class Pathfind(Problem):
    """Find a shortest path for each query on a map of open tiles and walls.

    The map is `grid` (rows in which 1 or True is a wall, or such rows as text), a `file`, or a
    made-up `terrain`. Tiles are x,y from the top left. The queries are one `start` and `goal`, a
    list of such pairs, or a number: that many from a scenario file, or else at random.

    A diagonal move costs the root of 2, and may not cut a wall's corner. The answer has an item
    for each query: None where there is no path, or else the (x, y) tiles from start to goal, of
    which those along a straight line may be left out.
    """

    task = "pathfind"

    width: int
    height: int
    moves: int
    shortest: bool
    _origin: Origin
    _scenario: Scenario  # where the seed makes it, only once the problem is prepared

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
    ) -> None:
        if str(moves).strip() not in ("4", "8"):
            raise InputError(f"moves must be 4 or 8, not {shown(moves)}")
        self._set(moves=int(str(moves)), shortest=parse.boolean("shortest", shortest))
        if sum(source is not None for source in (grid, file, terrain)) != 1:
            raise InputError("a pathfind problem takes one map: a grid, a file or a terrain")
        if queries is not None and (start is not None or goal is not None):
            raise InputError("give either a start and a goal, or queries")
        if terrain is not None:
            if start is not None or goal is not None:
                raise InputError("a terrain changes with the seed, so its queries are a number")
            self._set_terrain(str(terrain), width, height, scale, queries)
        elif any(key is not None for key in (width, height, scale)):
            raise InputError("width, height and scale are for a terrain")
        else:
            self._set_map(*_read(grid, file), start, goal, queries)

    def _set_terrain(
        self, terrain: str, width: object, height: object, scale: object, queries: object
    ) -> None:
        if terrain not in TERRAINS:
            raise unknown("terrain", terrain, TERRAINS)
        _, usual, least = TERRAINS[terrain]
        across = parse.integer("width", DEFAULT_WIDTH if width is None else width, 2, MAX_SIDE)
        down = parse.integer("height", across if height is None else height, 2, MAX_SIDE)
        check_size(across, down)
        size = parse.integer("scale", usual if scale is None else scale, least, MAX_SIDE)
        count = _count(DEFAULT_QUERIES if queries is None else queries)
        keys = {"terrain": terrain, "width": across, "height": down, "scale": size}
        origin = Origin(f"{across}x{down} {terrain} {size}", keys | {"queries": count})
        self._set(width=across, height=down, _origin=origin)

    def _set_map(
        self, title: str, read: MapFile, start: object, goal: object, queries: object
    ) -> None:
        keys: Keys = {}
        ends, stated = read.ends, read.stated
        if queries is not None and not isinstance(queries, str | int | float | np.number):
            ends, stated = ends_of(queries), None
        elif queries is not None:
            keys["queries"] = count = _count(queries)
            if ends is not None and stated is not None:
                chosen = _spread(count, len(ends))
                ends, stated = ends[chosen], stated[chosen]
        elif ends is None or start is not None or goal is not None:
            pair = _end("start", start, read.start), _end("goal", goal, read.goal)
            keys = {"start": tile_text(pair[0]), "goal": tile_text(pair[1])}
            ends, stated = ends_of([pair]), None
        self._set(height=len(read.walls), width=read.walls.shape[1])
        self._set(_origin=Origin(title, keys, ends is None, read.walls, read.notes))
        if ends is not None:
            self._set(_scenario=new_scenario(read.walls, ends, stated))

    @functools.cached_property
    def name(self) -> str:
        title, keys = self._origin.title, self._origin.keys
        if self._origin.walls is not None:
            parts = [np.packbits(self._origin.walls), np.array(self._origin.walls.shape)]
            parts += [] if self._origin.is_random else [self._scenario.ends]
            title += " #" + digest(*parts).removeprefix("sha256:")[:8]
        count = keys["queries"] if self._origin.is_random else len(self._scenario.ends)
        words = [title, f"{count} {'query' if count == 1 else 'queries'}"]
        words += ["4-way"] * (self.moves == 4) + ["any path"] * (not self.shortest)
        return " ".join(words)

    @property
    def size(self) -> int:
        return self.width * self.height

    @property
    def grid(self) -> Walls:
        """The map as a read-only array, in which `grid[y, x]` is True for a wall."""
        return self._made().walls

    @functools.cached_property
    def queries(self) -> tuple[tuple[Tile, Tile], ...]:
        """The start and the goal of each query."""
        return tuple(((a, b), (c, d)) for (a, b), (c, d) in self._made().ends.tolist())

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
    if "_scenario" in vars(problem):
        return problem
    keys, walls, random = (
        origin_of(problem).keys,
        origin_of(problem).walls,
        np.random.default_rng(seed),
    )
    if walls is None:
        walls = TERRAINS[keys["terrain"]][0](problem.width, problem.height, keys["scale"], random)
    ready = copy.copy(problem)
    vars(ready)["_scenario"] = new_scenario(walls, random_ends(walls, keys["queries"], random))
    return ready


def _read(grid: Any, file: object) -> tuple[str, MapFile]:
    if isinstance(grid, os.PathLike) or (isinstance(grid, str) and os.path.isfile(grid)):
        raise InputError(f"{shown(str(grid))} is a file, so give it as file=")
    if isinstance(grid, list | tuple) and grid and all(isinstance(row, str) for row in grid):
        grid = "\n".join(grid)
    if grid is not None:
        read = map_from_text(grid) if isinstance(grid, str) else MapFile(walls_of(grid))
        return "{1}x{0}".format(*read.walls.shape), read
    if not isinstance(file, str | Path):
        raise InputError(f"file must be a path, not {shown(file)}")
    stem = Path(file).name.removesuffix(".scen").removesuffix(".map")
    return re.sub(r"[^\w.-]+", "_", stem).lstrip("_.-")[:60] or "map", read_map(Path(file))


def _count(queries: object) -> int:
    return parse.integer("queries", queries, 1, MAX_QUERIES)


def _spread(count: int, total: int) -> NDArray[np.int64]:
    """The indexes of `count` of `total` items, evenly from the first to the last."""
    return np.linspace(0, total - 1, min(count, total)).round().astype(np.int64)


def _end(name: str, given: object, marked: Tile | None) -> Tile:
    if given is not None:
        return parse.pair(name, given, "x,y")
    if marked is None:
        raise InputError(f"the map marks no {name}: give a start and a goal as x,y, or queries")
    return marked
