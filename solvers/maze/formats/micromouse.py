"""The files of micromouse contests, and other drawings of posts and walls.

o---o---o       A drawing has 2H + 1 lines. `o` or `+` is a post, `---` and `|` are walls, and
| G .   |       `.` is a wall that the mouse has not seen. S is the start, and each G is a goal.
o---o   o       A cell may be of any width.
| S     |
o---o---o

A `.maz` has a byte a cell, and a `.num` a line of `X Y N E S W`. Both count y from the bottom.
"""

import math
import re

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ..sides import ALL_WALLS, SIDES, Cell, E, N, S, W
from ..sizes import parse_size
from ..walls import WallGrid, Walls
from .mazefile import MazeFile

POSTS = b"o+O."
MAX_CELLS = 1_000_000

_MAX_CHARACTERS = 24 * MAX_CELLS
_CONTEST_SIDES = (16, 32)
_OPEN, _UNSEEN = b" *", b".?"  # a star is part of a path that was drawn in
_NUM_LINE = rb"[ \t]*+[0-9]{1,7}+[ \t,;]++[0-9]{1,7}+(?:[ \t,;]++[01]){4}[ \t,;]*+(?:\n\s*+|\Z)"
_NUM_LINES = re.compile(rb"(?:%b)++" % _NUM_LINE)

Drawing = NDArray[np.uint8]


def _too_large() -> InputError:
    return InputError(f"a micromouse maze is past the limit of {MAX_CELLS:,} cells")


def _maze_file(
    grid: WallGrid,
    start: Cell | None = None,
    goals: tuple[Cell, ...] = (),
    notes: tuple[str, ...] = (),
    is_contest: bool = True,
) -> MazeFile:
    """A contest maze that marks no ends runs from the bottom left to the four centre cells."""
    height, width = grid.shape
    if is_contest and width % 2 == height % 2 == 0 and min(width, height) > 2:
        unmarked = ["the start is the bottom left cell"] * (start is None)
        unmarked += ["the goals are the four centre cells"] * (not goals)
        notes += (f"as in a contest, {' and '.join(unmarked)}",) if unmarked else ()
        start = start or (0, height - 1)
        xs, ys = ((side // 2 - 1, side // 2) for side in (width, height))
        goals = goals or tuple((x, y) for y in ys for x in xs)
    walls = Walls.from_grid(np.ascontiguousarray(grid, np.uint8))
    return MazeFile("micromouse", width, height, walls, start, goals, notes=notes)


def read_binary(data: bytes) -> MazeFile | None:
    """A square of bytes, column by column from the bottom left. Some mice add marks above the
    four bits of the walls; a closed border then tells such a file from text."""
    side = math.isqrt(len(data))
    if side < 2 or side * side != len(data) or len(data) > MAX_CELLS or data.isspace():
        return None
    grid = np.frombuffer(data, np.uint8).reshape(side, side).T[::-1]
    edges = grid[0] & N, grid[:, -1] & E, grid[-1] & S, grid[:, 0] & W
    if grid.max() <= ALL_WALLS or (side in _CONTEST_SIDES and np.all(edges) and not _is_text(data)):
        return _maze_file(grid & np.uint8(ALL_WALLS))
    return None


def _is_text(data: bytes) -> bool:
    return data.isascii() and "".join(data.decode().split()).isprintable()


def read_numbers(text: bytes, first_line: int) -> MazeFile | None:
    if not _NUM_LINES.fullmatch(text):
        return None
    if len(text) > _MAX_CHARACTERS:
        raise _too_large()
    lines = np.fromstring(re.sub(rb"[,;]", b" ", text), np.int64, sep=" ").reshape(-1, 6)
    xs, ys = lines[:, 0], lines[:, 1]
    width, height = int(xs.max()) + 1, int(ys.max()) + 1
    if width * height > MAX_CELLS:
        raise _too_large()
    times = np.bincount(xs * height + ys, minlength=width * height)
    if (times != 1).any():
        if lines.max() <= 1:
            return None  # six tiles a row
        x, y = divmod(int(np.argmax(times != 1)), height)
        found = "more than one line" if times[x * height + y] else "no line"
        raise InputError(f"as lines of X Y N E S W, it has {found} for the cell {x} {y}")
    grid = np.empty((height, width), np.uint8)
    grid[height - 1 - ys, xs] = lines[:, 2:] @ SIDES
    return _maze_file(grid)


def read_drawing(text: bytes, first_line: int) -> MazeFile | None:
    top = re.match(rb"[ \t]*+([%b])([-=. ?*]{1,7}?)\1" % POSTS, text)
    if not top:
        return None
    pitch = len(top[2]) + 1
    drawing = _drawing(text, pitch, first_line)
    upright = drawing[1::2, ::pitch]
    level = drawing[::2, :-1].reshape(len(drawing) // 2 + 1, -1, pitch)[:, :, 1:]
    _check_characters(drawing, level, first_line)
    unseen_level, unseen_upright = _among(level, _UNSEEN).any(axis=2), _among(upright, _UNSEEN)
    across, down = _among(level[:, :, 0], b"-=") | unseen_level, ~_among(upright, _OPEN)
    grid = across[:-1] * N + down[:, 1:] * E + across[1:] * S + down[:, :-1] * W
    starts, goals = _marked(drawing, pitch, b"Ss"), _marked(drawing, pitch, b"GgEe")
    if len(starts) > 1:
        raise InputError(f"line {first_line + 2 * starts[1][1] + 1}: a second start S")
    unseen = int(unseen_level.sum() + unseen_upright.sum())
    notes = (f"unexplored walls are taken as closed: {unseen:,}",) * (unseen > 0)
    return _maze_file(grid, next(iter(starts), None), goals, notes, is_contest=pitch == 4)


def _among(characters: Drawing, choices: bytes) -> NDArray[np.bool_]:
    return np.isin(characters, list(choices))


def _drawing(text: bytes, pitch: int, first_line: int) -> Drawing:
    """The characters as a rectangle. Editors strip trailing spaces, so short lines are padded."""
    if len(text) > _MAX_CHARACTERS:
        raise _too_large()
    indent = text[: len(text) - len(text.lstrip())]
    lines = [line.removeprefix(indent).rstrip() for line in text.rstrip().split(b"\n")]
    columns = len(lines[0])
    if columns % pitch != 1:
        cause = f"has {columns:,} characters, not {pitch} a cell and 1 more"
        raise InputError(f"line {first_line} {cause}")
    if len(lines) % 2 == 0 or len(lines) == 1:
        raise InputError(f"line {first_line + len(lines)}: the maze's bottom line is missing")
    width, height = parse_size(columns // pitch, len(lines) // 2)
    if width * height > MAX_CELLS:
        raise _too_large()
    for number, line in enumerate(lines, first_line):
        if len(line) > columns:
            raise InputError(f"line {number} is longer than the maze's first line")
    padded = b"".join(line.ljust(columns) for line in lines)
    return np.frombuffer(padded, np.uint8).reshape(len(lines), columns)


def _check_characters(drawing: Drawing, level: Drawing, first_line: int) -> None:
    pitch = level.shape[2] + 1
    fits = _among(drawing, _OPEN + b".SsGgEe")
    fits[1::2, ::pitch] = _among(drawing[1::2, ::pitch], _OPEN + _UNSEEN + b"|")
    fits[::2, ::pitch] = _among(drawing[::2, ::pitch], POSTS)
    is_wall = _among(level[:, :, (pitch - 1) // 2], b"-=")
    for offset in range(1, pitch):
        part = level[:, :, offset - 1]
        fits[::2, offset::pitch] = np.where(
            is_wall, _among(part, b"-="), _among(part, _OPEN + _UNSEEN)
        )
    if not fits.all():
        row, column = divmod(int(fits.argmin()), fits.shape[1])
        between = f"{'-' * (pitch - 1)} or as many spaces"
        wanted = [["a post, o or +", between], ["| or a space", "S, G or a space"]]
        where = f"line {first_line + row}, column {column + 1}"
        raise InputError(f"{where}: expected {wanted[row % 2][column % pitch > 0]}")


def _marked(drawing: Drawing, pitch: int, letters: bytes) -> tuple[Cell, ...]:
    places = np.argwhere(_among(drawing, letters)).tolist()
    return tuple(dict.fromkeys((column // pitch, row // 2) for row, column in places))
