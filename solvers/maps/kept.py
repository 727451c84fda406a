"""A map that is prepared once, and then asked and edited a tile at a time."""

import threading
from typing import Any

import numpy as np

from ..core.bits import ALL
from ..core.jit import jit
from ..core.stop import Flag
from ..core.types import I32s, U64s
from ..errors import InputError
from ..io import parse
from ..io.files import StrPath
from ..upward import upward
from .formats.reading import map_of
from .formats.values import moves_of
from .pathfind.buckets import Ring, new_ring, search_buckets, too_spread
from .pathfind.jps import Memo, Tables, find_stops, new_memo, search, set_tile
from .problems import Pathfind
from .scenario import Costs, Sheet, Tile, Walls, misplaced, prices_of
from .search.batch import reverse
from .search.board import ROW, STEPS, Board, Point, bend, heading_towards
from .search.heap import is_full, new_heap
from .search.tree import NO_NODE, Tree, new_tree, parent_of, point_in
from .search.views import Numbering, Views, new_views, numbered
from .search.wave import (
    FOUND,
    NO_GOAL,
    NO_ROOM,
    Ground,
    Wave,
    forget,
    new_ground,
    new_wave,
    search_heap,
    spent_on,
    trace_back,
)

_NEVER_RAISED = np.zeros(1, np.int64)  # a stop flag
_NEEDS_ROOM = -1  # in place of a path's size


class Map:
    """A tile map for many queries, with edits between them. Each costs only what it touches.

    `grid`, `file`, `costs` and `moves` are as for `Pathfind`. Tiles are (x, y) from the top left.
    """

    def __init__(
        self,
        grid: object = None,
        costs: object = None,
        moves: object = 8,
        *,
        file: StrPath | None = None,
    ) -> None:
        if (grid is None and file is None and costs is None) or not (grid is None or file is None):
            raise InputError("a Map takes one map: a grid or a file")
        self._moves, read = moves_of(moves), map_of(grid, file, costs)
        if read.queries and read.queries.corners is not None:
            raise InputError("a Map takes one map, and the scenario names several")
        self._prepare(read.sheet)

    def _prepare(self, sheet: Sheet) -> None:
        walls, water, costs = self._sheet = sheet._replace(walls=sheet.walls.copy())
        self._height, self._width = walls.shape
        self._lock = threading.Lock()  # searches share their tables, and release the GIL
        parts = [walls] if water is None else [walls | water, walls | ~water]
        self._layers = [
            _EvenLayer(part, self._moves)
            if costs is None
            else _CostedLayer(part, costs, self._moves)
            for part in parts
        ]

    def path(self, start: object, goal: object) -> list[Tile] | None:
        """Every tile of a cheapest path, or None if there is none or an end is a wall."""
        first, last = self._tile("the start", start), self._tile("the goal", goal)
        layer, walls = self._layer_of(first), self._sheet.walls
        with self._lock:
            if walls[first[::-1]] or walls[last[::-1]] or layer is not self._layer_of(last):
                return None
            numbers = layer.path(_point(first), _point(last)).view(np.int16).tolist()
        return list(zip(numbers[::2], numbers[1::2], strict=True)) or None

    def distances(self, start: object) -> Costs:
        """The cost from the start to every tile, as `array[y, x]`; inf where there is no path."""
        tile = self._tile("the start", start)
        with self._lock:
            if self._sheet.walls[tile[::-1]]:
                return np.full(self._sheet.walls.shape, np.inf)
            return self._layer_of(tile).distances(_point(tile))

    def block(self, tile: object) -> None:
        """Make a tile a wall."""
        self._edit(self._tile("the tile", tile), True)

    def clear(self, tile: object) -> None:
        """Open a tile, at the cost that it was given, or 1 if that was inf."""
        self._edit(self._tile("the tile", tile), False)

    def _edit(self, tile: Tile, is_wall: bool) -> None:
        (x, y), (walls, _, costs) = tile, self._sheet
        with self._lock:
            if costs is not None and costs[y, x] == np.inf:
                costs[y, x] = 1
            walls[y, x] = is_wall
            cost = np.inf if is_wall else 1.0 if costs is None else costs.item(y, x)
            self._layer_of(tile).set_cost(x, y, cost)

    def _tile(self, name: str, given: Any) -> Tile:
        is_plain = type(given) is tuple and len(given) == 2
        is_plain = is_plain and type(given[0]) is type(given[1]) is int  # which spares microseconds
        x, y = given if is_plain else parse.pair(name, given, "x,y")
        if not (0 <= x < self._width and 0 <= y < self._height):
            raise misplaced(name, (x, y), f"outside the {self._width}x{self._height} map")
        return x, y

    def _layer_of(self, tile: Tile) -> "_EvenLayer | _CostedLayer":
        water = self._sheet.water
        return self._layers[water is not None and water.item(tile[::-1])]

    def __getstate__(self) -> tuple[Sheet, int]:
        return sheet_of(self), self._moves

    def __setstate__(self, state: tuple[Sheet, int]) -> None:
        sheet, self._moves = state
        self._prepare(sheet)

    def __repr__(self) -> str:
        costs = "" if self._sheet.costs is None else " with costs"
        return f"<Map {self._width}x{self._height}{costs}, {self._moves}-way moves>"

    def _repr_svg_(self) -> str:
        return upward(Map).svg(self)


def sheet_of(kept: Map) -> Sheet:
    """The map as it is now."""
    return kept._sheet


def _point(tile: Tile) -> Point:
    return tile[1] * ROW + tile[0]


# A layer is the land or the water, with the tables that its searches use. Its paths are points.


class _EvenLayer:
    """With no costs, paths come from jump point search. Any tile may become a jump point."""

    def __init__(self, walls: Walls, moves: int) -> None:
        problem = Pathfind(walls, queries=[(0, 0, 0, 0)], moves=moves)  # only its map matters
        board, self._views = new_views(problem)
        self._walls, self._moves = walls.copy(), moves
        self._dull = find_stops(self._views)
        numbering, tiles = numbered(np.full_like(board.opens[0], ALL))
        memo = new_memo(problem, tiles)
        self._tables = board, self._views, self._dull, numbering, memo
        self._tree = new_tree(memo.nodes, new_heap(8 * sum(walls.shape)))
        self._path = np.empty(walls.size, np.int32)

    def set_cost(self, x: int, y: int, cost: float) -> None:
        self._walls[y, x] = is_wall = cost == np.inf
        set_tile(self._views, self._dull, _point((x, y)), not is_wall)

    def path(self, start: Point, goal: Point) -> Any:
        while True:
            size = _jump(*self._tables, self._tree, start, goal, self._path, _NEVER_RAISED)
            if size != _NEEDS_ROOM:
                return self._path[:size]
            self._tree = self._tree._replace(heap=new_heap(len(self._tree.heap)))

    def distances(self, start: Point) -> Costs:
        return _CostedLayer(self._walls, 1.0, self._moves).distances(start)


@jit
def _jump(
    board: Board,
    views: Views,
    dull: U64s,
    numbering: Numbering,
    memo: Memo,
    tree: Tree,
    start: Point,
    goal: Point,
    path: I32s,
    flag: Flag,
) -> int:
    """Write every tile of a shortest path, and count them."""
    tables = Tables(board, views, dull, numbering)
    node = search(tables, memo, tree, start, goal, flag)
    if node == NO_NODE:
        return _NEEDS_ROOM if is_full(tree.heap) else 0
    path[0], point, size = goal, goal, 1
    while parent_of(tree, node) != node:
        node = parent_of(tree, node)
        for end in (bend(point_in(node), point, board.moves), point_in(node)):
            while point != end:
                point += STEPS[heading_towards(point, end)]
                path[size], size = point, size + 1
    reverse(path, size)
    return size


class _CostedLayer:
    def __init__(self, walls: Walls, costs: Costs | float, moves: int) -> None:
        prices = prices_of(np.where(walls, np.inf, costs))
        self._costs, self._ground = prices.padded[1:, 1:], new_ground(prices, moves)
        self._wave, self._ring = new_wave(self._ground), new_ring()
        self._path = np.empty(walls.size, np.int32)

    def set_cost(self, x: int, y: int, cost: float) -> None:
        """The range of the costs only ever widens, which is safe and takes no search."""
        self._costs[y, x], ground = cost, self._ground
        if cost < ground.least or ground.most < cost < np.inf:
            least, most = min(ground.least, cost), max(ground.most, cost)
            self._ground = ground._replace(least=least, most=most)

    def path(self, start: Point, goal: Point) -> Any:
        ground, ring, path = self._ground, self._ring, self._path
        by_heap = bool(too_spread(ground.least, ground.most))
        while True:
            size = _spread(ground, self._wave, ring, by_heap, start, goal, path, _NEVER_RAISED)
            if size != _NEEDS_ROOM:
                return path[:size]
            self._wave = self._wave._replace(heap=new_heap(len(self._wave.heap)))

    def distances(self, start: Point) -> Costs:
        """A fresh wave is quicker than forgetting the whole map."""
        kept, self._wave = self._wave, new_wave(self._ground)
        try:
            self.path(start, NO_GOAL)
            return spent_on(self._wave, self._ground)
        finally:
            self._wave = kept


@jit
def _spread(
    ground: Ground,
    wave: Wave,
    ring: Ring,
    by_heap: bool,
    start: Point,
    goal: Point,
    path: I32s,
    flag: Flag,
) -> int:
    """Write a cheapest path, and return its size."""
    if by_heap:
        outcome = search_heap(ground, wave, 0.0 if goal == NO_GOAL else 1.0, start, goal, flag)
    else:
        outcome = search_buckets(ground, wave, ring, start, goal, flag)
    size = trace_back(ground, wave, goal, path) if outcome == FOUND else 0
    if goal != NO_GOAL:
        forget(wave)  # now, or a short query would pay for a long one before it
    return _NEEDS_ROOM if outcome == NO_ROOM else size
