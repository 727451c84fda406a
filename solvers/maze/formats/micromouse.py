"""Micromouse text: 2H + 1 lines of 4W + 1 characters.

o---o---o
| G     |       `o` is a post, `---` and `|` are walls,
o---o   o       S is the start, and each G is a goal.
| S     |
o---o---o
"""

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ..sides import Cell, E, N, S, W
from ..sizes import parse_size
from ..walls import Walls
from .mazefile import MazeFile

POSTS = b"o+O."
MAX_CELLS = 1_000_000

_MAX_CHARACTERS = 16 * MAX_CELLS

Drawing = NDArray[np.uint8]


def parse_micromouse(text: bytes, first_line: int = 1) -> MazeFile:
    """Read UTF-8 with `\\n` line ends that starts at the top border, on line `first_line`."""
    drawing = _drawing(text, first_line)
    _check_characters(drawing, first_line)
    level = (drawing[::2, 2::4] == ord("-")).astype(np.uint8)
    upright = (drawing[1::2, ::4] == ord("|")).astype(np.uint8)
    grid = level[:-1] * N + upright[:, 1:] * E + level[1:] * S + upright[:, :-1] * W
    height, width = grid.shape
    starts, goals = _marked(drawing, b"Ss"), _marked(drawing, b"Gg")
    if len(starts) > 1:
        raise InputError(f"line {first_line + 2 * starts[1][1] + 1}: a second start S")
    walls = Walls.from_grid(grid.astype(np.uint8))
    return MazeFile("micromouse", width, height, walls, starts[0] if starts else None, goals)


def _drawing(text: bytes, first_line: int) -> Drawing:
    """The characters as a rectangle. Editors strip trailing spaces, so short lines are padded."""
    too_large = InputError(f"a micromouse maze is past the limit of {MAX_CELLS:,} cells")
    if len(text) > _MAX_CHARACTERS:
        raise too_large
    indent = text[: len(text) - len(text.lstrip())]
    lines = [line.removeprefix(indent).rstrip() for line in text.rstrip().split(b"\n")]
    columns = len(lines[0])
    if columns % 4 != 1 or columns == 1:
        raise InputError(f"line {first_line} has {columns:,} characters, not 4 a cell and 1 more")
    if len(lines) % 2 == 0 or len(lines) == 1:
        raise InputError(f"line {first_line + len(lines)}: the maze's bottom line is missing")
    width, height = parse_size(columns // 4, len(lines) // 2)
    if width * height > MAX_CELLS:
        raise too_large
    for number, line in enumerate(lines, first_line):
        if len(line) > columns:
            raise InputError(f"line {number} is longer than the maze's first line")
    padded = b"".join(line.ljust(columns) for line in lines)
    return np.frombuffer(padded, np.uint8).reshape(len(lines), columns)


def _check_characters(drawing: Drawing, first_line: int) -> None:
    fits = np.isin(drawing, list(b" SsGg"))
    fits[1::2, ::4] = np.isin(drawing[1::2, ::4], list(b" |"))
    fits[::2, ::4] = np.isin(drawing[::2, ::4], list(POSTS))
    middles = drawing[::2, 2::4]
    for offset in (1, 2, 3):
        fits[::2, offset::4] = (drawing[::2, offset::4] == middles) & np.isin(middles, list(b" -"))
    if not fits.all():
        row, column = divmod(int(fits.argmin()), fits.shape[1])
        wanted = [["a post o", "--- or three spaces"], ["| or a space", "S, G or a space"]]
        where = f"line {first_line + row}, column {column + 1}"
        raise InputError(f"{where}: expected {wanted[row % 2][column % 4 > 0]}")


def _marked(drawing: Drawing, letters: bytes) -> tuple[Cell, ...]:
    places = np.argwhere(np.isin(drawing, list(letters))).tolist()
    return tuple(dict.fromkeys((column // 4, row // 2) for row, column in places))
