"""A map and one path in characters, which read the same with and without colour."""

import math
from collections.abc import Iterator

import numpy as np

from ..scenario import Sheet, Tile, Walls
from .pictures import shades_of

MAX_ROWS = 60

_SHADES, _ASCII_SHADES = " ░▒▓█", " .:%#"
_COSTS = " ,;=@"  # from the cheapest ground to the dearest

Piece = tuple[
    str, str
]  # text, and what it shows: "wall", "cost", "water", "path", "start" or "goal"


def tiles_a_row(walls: Walls, columns: int) -> int:
    """How many rows of tiles must share a line for the map to fit: 1 if it fits as it is."""
    height, width = walls.shape
    if width <= columns and height <= 2 * MAX_ROWS:
        return 1
    return max(math.ceil(2 * width / columns), math.ceil(height / MAX_ROWS))


def lines(
    sheet: Sheet, ends: tuple[Tile, Tile], path: list[Tile], columns: int, ascii_only: bool
) -> Iterator[list[Piece]]:
    """A character is about half as wide as it is tall. Where it stands for many tiles, its shade
    is their share of wall; where none is a wall, it shows the ground of the first."""
    walls, water, costs = sheet
    down = tiles_a_row(walls, columns)
    across = math.ceil(down / 2)
    wide = 2 if down == 1 and 2 * walls.shape[1] <= columns else 1
    shares = walls
    for axis, step in enumerate((down, across)):
        firsts = np.arange(0, walls.shape[axis], step)
        counts = np.expand_dims(np.diff(firsts, append=walls.shape[axis]), 1 - axis)
        shares = np.add.reduceat(shares, firsts, axis, np.float32) / counts
    shades = _ASCII_SHADES if ascii_only else _SHADES
    marks = {(x // across, y // down): ("*" if ascii_only else "•", "path") for x, y in path}
    for (x, y), mark in zip(ends, (("S", "start"), ("E", "goal")), strict=True):
        marks[x // across, y // down] = mark
    levels = np.zeros(shares.shape, int)
    if costs is not None:
        levels = shades_of(np.where(walls, np.inf, costs), len(_COSTS))[::down, ::across].astype(
            int
        )
    if water is not None:
        levels[water[::down, ::across]] = len(_COSTS)
    ground = [*((sign * wide, "cost") for sign in _COSTS), ("~" * wide, "water")]
    for y, row in enumerate(np.ceil(4 * shares - 0.25).astype(int).tolist()):
        below = (
            (shades[n] * wide, "wall") if n else ground[levels[y, x]] for x, n in enumerate(row)
        )
        pieces = (marks.get((x, y), piece) for x, piece in enumerate(below))
        yield [(text.ljust(wide), kind) for text, kind in pieces]


def legend(least: float, most: float) -> str:
    if least == most:
        return f"every tile costs {least:g}"
    return f"costs rise from {least:g} (blank) through {' '.join(_COSTS[1:-1])} to {most:g} (@)"
