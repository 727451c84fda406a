"""Is each path legal? Walk it, one tile at a time."""

import numpy as np

from ...core.jit import jit
from ...core.types import I16s, I64s, U8s
from ..paths import Paths
from ..scenario import tile_text

_LEGAL, _OUTSIDE, _NO_LINE, _DIAGONAL, _WALL, _CORNER = range(6)
_FAULTS = {
    _OUTSIDE: "leaves the map",
    _NO_LINE: "jumps",
    _DIAGONAL: "moves diagonally, with 4-way moves,",
    _WALL: "runs into a wall",
    _CORNER: "cuts a wall's corner",
}


def first_fault(paths: Paths, moves: int) -> tuple[int, str] | None:
    """The first query whose path is illegal, and what that path does."""
    scenario, waypoints, stops = paths.scenario, paths.waypoints, paths.sizes.cumsum()
    found = np.flatnonzero(paths.sizes)
    ends = waypoints[np.column_stack([stops - paths.sizes, stops - 1])[found]]
    for index, end in np.argwhere((ends != scenario.ends[found]).any(axis=2))[:1]:
        had, wanted = tile_text(ends[index, end]), tile_text(scenario.ends[found[index], end])
        return int(found[index]), f"{('starts', 'ends')[end]} at {had}, not at {wanted}"
    height, width = scenario.walls.shape
    fault, at = _walk(scenario.tiles, width, height, moves, waypoints, stops, len(stops))
    if fault == _LEGAL:
        return None
    leg = f"from {tile_text(waypoints[at - 1])} to {tile_text(waypoints[at])}"
    return int(stops.searchsorted(at, "right")), f"{_FAULTS[fault]} on its way {leg}"


@jit
def _walk(
    tiles: U8s, width: int, height: int, moves: int, waypoints: I16s, stops: I64s, count: int
) -> tuple[int, int]:
    """The first fault, and the waypoint to which its leg leads."""
    first = 0
    for query in range(count):
        for at in range(first + 1, stops[query]):
            x, y = waypoints[2 * at - 2], waypoints[2 * at - 1]
            to_x, to_y = waypoints[2 * at], waypoints[2 * at + 1]
            if not (0 <= to_x < width and 0 <= to_y < height):
                return _OUTSIDE, at
            tile = (y + 1) * (width + 2) + x + 1
            fault = _leg_fault(tiles, width + 2, moves, tile, to_x - x, to_y - y)
            if fault:
                return fault, at
        first = stops[query]
    return _LEGAL, 0


@jit
def _leg_fault(tiles: U8s, stride: int, moves: int, tile: int, across: int, down: int) -> int:
    if across and down:
        if abs(across) != abs(down):
            return _NO_LINE
        if moves == 4:
            return _DIAGONAL
    sideways, vertical = (across > 0) - (across < 0), stride * ((down > 0) - (down < 0))
    for _ in range(max(abs(across), abs(down))):
        if not tiles[tile + sideways + vertical]:
            return _WALL
        if not (tiles[tile + sideways] and tiles[tile + vertical]):
            return _CORNER
        tile += sideways + vertical
    return _LEGAL
