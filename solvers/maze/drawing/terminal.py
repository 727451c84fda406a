"""A maze in line-drawing characters, which reads the same with and without colour."""

from collections.abc import Iterator

import numpy as np

from ..sides import E, N, S, W
from .scene import CLOSED, ENTRY, FLOOR, GOAL, PATH, WALL, Scene

# Each indexed by the sides on which a wall meets the post, then the closed cell and the path.
_LINES = " ╵╶└╷│┌├╴┘─┴┐┤┬┼█•"
_ASCII = " ++++|++++-+++++#*"
_BLOCK, _DOT = 16, 17

Piece = tuple[str, int]  # text, and its kind of tile


def columns_needed(width: int, cell_columns: int) -> int:
    return width * (cell_columns + 1) + 1


def lines(scene: Scene, cell_columns: int, ascii_only: bool = False) -> Iterator[list[Piece]]:
    """The 2H + 1 lines of a maze whose cells are this many characters wide."""
    signs, tiles = _ASCII if ascii_only else _LINES, scene.tiles()
    walls = np.pad(tiles == WALL, 1)
    joints = walls[:-2, 1:-1] * N + walls[1:-1, 2:] * E + walls[2:, 1:-1] * S + walls[1:-1, :-2] * W
    marks = {FLOOR: " ", PATH: signs[_DOT], ENTRY: "S", GOAL: "G"}
    for y, row in enumerate(tiles.tolist()):
        line = []
        for x, kind in enumerate(row):
            columns = cell_columns if x % 2 else 1
            if kind == WALL:
                sides = E | W if x % 2 else N | S if y % 2 else joints[y, x]
                line.append((signs[sides] * columns, kind))
            elif kind == CLOSED:
                line.append((signs[_BLOCK] * columns, kind))
            else:
                line.append((marks[kind].center(columns), kind))
        yield line
