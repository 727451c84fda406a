"""The A-Maze-ing output file: a hex digit a cell, an empty line, the entry, the exit and a path.

D53
D56         A set bit is a closed wall: N = 1, E = 2, S = 4, W = 8.

0,0
2,1
EES
"""

import re
from itertools import takewhile
from typing import BinaryIO

import numpy as np

from ...errors import InputError, shown
from ...io import parse
from ..maze import Maze, walls_of
from ..sides import Cell, cell_text
from ..sizes import MAX_SIDE, parse_size
from ..walls import WallGrid, Walls
from .mazefile import MazeFile

_DIGITS = b"0123456789ABCDEF"
_NO_DIGIT = 255
_NEWLINE = 16
_TO_TEXT = (_DIGITS + b"\n").ljust(256)
_TO_WALLS = bytes(_DIGITS.find(bytes([code]).upper()) % 256 for code in range(256))
FIRST_LINES = r"([0-9A-F]+\n)+(\n\d+,\d+){2}"  # ours are known by these, even if named as a CSV
_CELLS_AT_ONCE = 2**18
_MAX_FOOTER_LINES = 1000
_SPARE_FOOTER_BYTES = 2**20

_LINE = re.compile(rb"(\s*\n)?([^\n]*)\n?")  # with the empty lines before it
_MOVES = re.compile(r"[NESWnesw \t,]*")
_LABEL = re.compile(r"^[A-Za-z_ ]{3,20}[:=]\s*")  # as in `entry: 0,0`
_EXIT_LABEL = re.compile(rb"\s*(exit|end|goal)\s*[:=]", re.IGNORECASE)
_DECIMAL_ROW = re.compile(rb"(?=.*\b1[0-5]\b)(?:(?:1[0-5]|[0-9])[ \t]++)++(?:1[0-5]|[0-9])")


def write_hex(file: BinaryIO, maze: Maze, entry: Cell, exit: Cell, path: str) -> None:
    band = max(1, _CELLS_AT_ONCE // maze.width)
    for top in range(0, maze.height, band):
        walls = walls_of(maze, top, top + band)
        lines = np.full((len(walls), maze.width + 1), _NEWLINE, np.uint8)
        lines[:, :-1] = walls
        file.write(lines.tobytes().translate(_TO_TEXT))
    file.write(f"\n{cell_text(entry)}\n{cell_text(exit)}\n{path}\n".encode())


def parse_hex(text: bytes, first_line: int = 1) -> MazeFile:
    """Read UTF-8 with `\\n` line ends that starts at the first row, on line `first_line`."""
    grid, end = _rows(text, first_line)
    height, width = grid.shape
    if len(text) - end > 4 * grid.size + _SPARE_FOOTER_BYTES:
        raise InputError(f"the text after the rows is too long for a {width}x{height} maze's path")
    cells, path, faults = _footer(text[end:], first_line + text.count(b"\n", 0, end), width)
    quirks = {
        "the digits are in lower case": any(text.find(d, 0, end) >= 0 for d in b"abcdef"),
        "the rows have spaces or empty lines": end > height * (width + 1),
        "no empty line follows the rows": bool(cells) and text[end : end + 1] != b"\n",
        "the last lines are not just x,y, x,y and upper-case moves": (
            not faults and not _is_plain(text, end, cells, path)
        ),
        "the last line has no line end": not text.endswith(b"\n"),
    }
    found = tuple(quirk for quirk, holds in quirks.items() if holds)
    entry, goals = (cells[0] if cells else None), tuple(cells[1:])
    return MazeFile("hex", width, height, Walls.from_grid(grid), entry, goals, path, faults, found)


def _rows(text: bytes, first_line: int) -> tuple[WallGrid, int]:
    """The walls, and the offset at which their lines end."""
    walls, width, height, end = bytearray(), 0, 0, 0
    for match in _LINE.finditer(text):
        first_line += text.count(b"\n", match.start(), match.start(2))
        where, after_gap = f"line {first_line + height}", match.start(2) > match.start()
        if after_gap and match.end(2) - match.start(2) != width:
            break
        if match.end(2) - match.start(2) > 4 * MAX_SIDE:
            raise InputError(f"{where} is past the limit of {MAX_SIDE:,} cells a row")
        line = match[2].strip()
        row = line.translate(_TO_WALLS, delete=b" \t")
        if not line or (height and b"," in line):
            break
        if after_gap and (len(row) != width or _NO_DIGIT in row):
            break
        if _NO_DIGIT in row:
            stray = re.sub(r"[0-9A-Fa-f \t]", "", line.decode(errors="replace"))[0]
            raise InputError(f"{where}: {shown(stray)} is not a hex digit, so this is no maze row")
        if len(row) < len(line) and _DECIMAL_ROW.fullmatch(line):
            raise InputError(f"{where}: a cell is one hex digit, so write A to F for 10 to 15")
        if height and len(row) != width:
            raise InputError(f"{where} has {len(row):,} cells, and the first row has {width:,}")
        width, height = parse_size(len(row), height + 1)
        walls += row
        end = match.end()
    return np.frombuffer(walls, np.uint8).reshape(height, width), end


def _footer(
    text: bytes, first_line: int, width: int
) -> tuple[list[Cell], str | None, tuple[str, ...]]:
    """The entry and exit as far as they go, the path, and what could not be read."""
    lines = dict(enumerate(text.split(b"\n", _MAX_FOOTER_LINES), first_line))
    values = [(number, value) for number, line in lines.items() if (value := _value(line))]
    for number, value in values:
        is_row = len(value) == width and not lines[number].strip().strip(b"0123456789ABCDEFabcdef")
        if (
            is_row and not value.isdecimal() and value.strip("DEde")
        ):  # or it may be a count or a path
            raise InputError(
                f"line {number}: {shown(value)} looks like a row, after the maze's end"
            )
    if len(values) > 1 and _EXIT_LABEL.match(lines[values[0][0]]):
        values[:2] = values[1::-1]
    cells: list[Cell] = []
    for name, (number, value) in zip(("the entry", "the exit"), values, strict=False):
        try:
            cells.append(parse.pair(name, value, "x,y"))
        except InputError as error:
            return cells, None, (f"line {number}: {error}",)
    wrapped = takewhile(_MOVES.fullmatch, (value for _, value in values[3:]))
    path = "".join([value for _, value in values[2:3]] + list(wrapped)).upper()
    for separator in " \t,":
        path = path.replace(separator, "")
    return cells, path or None, ()


def _is_plain(text: bytes, end: int, cells: list[Cell], path: str | None) -> bool:
    """Is what follows the rows spelt as `write_hex` would spell it?"""
    plain = "\n".join(filter(None, [*map(cell_text, cells), path])).encode()
    start = end + text.startswith(b"\n", end)
    return text.startswith(plain, start) and text[start + len(plain) :] in (b"", b"\n")


def _value(line: bytes) -> str:
    return _LABEL.sub("", line.partition(b"#")[0].decode(errors="replace").strip()).strip("\"'")
