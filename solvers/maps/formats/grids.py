"""Grids as people type them or programs print them: `#` and blanks, or 0 and 1, with S and E.

JSON and Python literals are read by their own parsers. In other text a row is a line, and only
words and the grid's size may stand above or below. A line that could be a row is never skipped.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...errors import InputError, shown
from ...io.literals import literal, under_key
from ..scenario import Sheet, Tile, check_size
from .mapfile import MapFile, signs_in
from .values import costs_of, walls_of

_WALLS, _OPEN = "#1@X█■", "0 .·"
_STARTS, _GOALS = "SA", "EGB"
_SIGNS = _WALLS + _OPEN + _STARTS + _GOALS
_STRAY = re.compile(f"[^{_SIGNS}]")
_WORD = re.compile(r"[^\W\d_]{2,}")
_DECIMALS = re.compile(r"(?<![.\d])([01])(?:(?:\.0*)?[eE][+-]?0+|\.0+|\.(?=[\s\],]))")
_BRACKETED = re.compile(r"(?:\w{1,80} *=)?\s*[\[\]{}()].*")
_QUOTED = re.compile(r"""\s*(["'])([^"']*)\1[\s,;]*""")
_CELLS = re.compile(r"""(?:\s*(["'])[^"']?\1)+\s*""")
_SEPARATOR = re.compile(r"[,;\t]")
_SIZE = re.compile(r" *([1-9]\d{0,4})(?:[ X]+(\d{1,5}))? *")
_GRID_KEYS = ("grid", "map", "maze", "walls", "tiles", "rows")


class _Row(NamedTuple):
    line: int
    signs: str


def parse_grid(text: str) -> MapFile:
    if (value := literal(text)) is not None:
        return _from_literal(value)
    lines = text.split("\n")
    rows = [_Row(number, _unlisted(line)) for number, line in enumerate(lines, 1)]
    first, last = _grid_among(rows)
    if (value := literal("\n".join(lines[first:last]))) is not None:
        read = _from_literal(value)
    else:
        if text.count("[") > text.count("]"):
            raise InputError("a [ is never closed, so rows may be missing")
        read = _under_size(rows[first:last])
    notes, used = [], set().union(*(signs for _, signs in rows[first:last]))
    height, width = read.sheet.walls.shape
    for line, signs in rows[:first] + rows[last:]:
        if _holds_row(signs, width, used):
            raise _two_readings(line, lines[line - 1], "a remark", width, height)
        if signs.strip():
            notes.append(f"line {line} is not taken as part of the grid: {shown(lines[line - 1])}")
    if len(notes) > 3:
        notes[2:] = [f"nor are {len(notes) - 2:,} more lines of words"]
    return replace(read, notes=(*notes, *read.notes))


def _from_literal(value: Any) -> MapFile:
    grid = under_key(value, "grid", _GRID_KEYS)
    if not isinstance(grid, list | str):
        raise InputError(f"a grid is a list of rows, not {shown(grid)}")
    lines = grid.strip("\n").split("\n") if isinstance(grid, str) else [*map(_unboxed, grid)]
    if lines and all(isinstance(row, str) for row in lines):
        read = _from_rows([_Row(n, _unlisted(line)) for n, line in enumerate(lines, 1)], "row")
    elif all(isinstance(row, list) for row in grid) and any(str in map(type, row) for row in grid):
        rows = [_Row(number, _joined(number, cells)) for number, cells in enumerate(grid, 1)]
        if len({len(cells) for cells in grid}) > 1:
            raise InputError("the rows are not equally long")
        read = _drawn(_checked(rows, "row"), [])
    else:
        read = MapFile(Sheet(walls_of(grid)))
    others = {k: v for k, v in value.items() if v is not grid} if isinstance(value, dict) else {}
    if (costs := others.pop("costs", None)) is not None:
        sheet = read.sheet._replace(costs=costs_of(costs, read.sheet.walls.shape))
        read = replace(read, sheet=sheet)
    if unused := [shown(key) for key, item in others.items() if not isinstance(item, dict)]:
        read = replace(read, notes=(*read.notes, f"keys not used: {', '.join(unused[:8])}"))
    return read


def _unboxed(row: Any) -> Any:
    """A row of text may stand alone in a list."""
    return row[0] if isinstance(row, list) and len(row) == 1 and isinstance(row[0], str) else row


def _joined(row: int, cells: Sequence[Any]) -> str:
    signs = [str(int(cell)) if cell in (0, 1) else str(cell).upper() or " " for cell in cells]
    for sign in (sign for sign in signs if len(sign) > 1):
        raise InputError(f"row {row}: {shown(sign)} is not a tile")
    return "".join(signs)


def _unlisted(line: str) -> str:
    """A row in capitals, without the brackets, quotes and separators of a list or a table."""
    line = line.upper().replace("\xa0", " ")
    if "0." in line or "0E" in line or "1." in line:
        line = _DECIMALS.sub(r"\1", line)
    if _BRACKETED.fullmatch(line) or line.rstrip(" ,;").endswith("]"):
        line = line.rpartition("=")[2].strip("[]{}() \t,;")
    if quoted := _QUOTED.fullmatch(line):
        line = quoted[2]
    elif _CELLS.fullmatch(line):  # as numpy prints them
        return "".join(cell or " " for cell in re.split("[\"']", line)[1::2])
    if not _SEPARATOR.search(line):
        return line
    cells = [cell.strip().strip("\"'").strip() for cell in _SEPARATOR.split(line)]
    if any(len(cell) > 1 for cell in cells):
        return ("," if "'" in line or '"' in line else " ").join(filter(None, cells))
    if "0" in cells or "1" in cells:  # an empty cell among digits is a gap, and no tile
        return "".join(cells)
    return "".join(cell or " " for cell in cells)


def _is_prose(signs: str) -> bool:
    """Words, and not a row of tiles with something wrong in it."""
    if not (_STRAY.search(signs) and _WORD.search(signs)):
        return signs.startswith("```")
    words, letters = signs.split(), signs.replace(" ", "")
    tiles = sum(len(word) == 1 and not _STRAY.search(word) for word in words)
    return 2 * tiles <= len(words) and 2 * sum(map(letters.count, "#01.@█■")) <= len(letters)


def _grid_among(rows: list[_Row]) -> tuple[int, int]:
    """The slice from the first to the last line that is neither words nor blank."""
    grid = [row.line for row in rows if row.signs.strip() and not _is_prose(row.signs)]
    if not grid:
        raise InputError("there is no grid of # and blanks, or of 0 and 1")
    first, last = grid[0] - 1, grid[-1]
    if not any("0" in signs or "." in signs for _, signs in rows[first:last]):
        open_row = " " * len(rows[first].signs)
        while first and rows[first - 1].signs == open_row:
            first -= 1
        while last < len(rows) and rows[last].signs == open_row:
            last += 1
    return first, last


def _holds_row(signs: str, width: int, used: set[str]) -> bool:
    """Has a line of words a row's worth of tiles in it, or is it mostly the grid's signs?"""
    if len(signs) == width and 2 * sum(sign in used for sign in signs.replace(" ", "")) > width:
        return True
    tiles = _WORD.sub("?", signs)
    if used & {"0", "."}:
        tiles = tiles.replace(" ", "")
    runs = re.split(f"[^{re.escape(''.join(used | {'S', 'E'}))}]", re.sub("[,'\"]", "", tiles))
    return any(len(run.strip()) >= max(width, 2) for run in runs)


def _two_readings(line: int, text: str, other: str, width: int, height: int) -> InputError:
    return InputError(
        f"line {line}, {shown(text)}, could be a row of a {width}x{height + 1} grid, or {other} "
        f"beside one of {width}x{height}; mend it or remove it"
    )


def _under_size(rows: list[_Row]) -> MapFile:
    """Contest inputs give the grid's size on a line above it."""
    size = _SIZE.fullmatch(rows[0].signs)
    if not size or str(len(rows) - 1) not in size.groups() or len(rows) < 3:
        return _from_rows(rows, "line")
    read = _from_rows(rows[1:], "line")
    height, width = read.sheet.walls.shape
    fits = size[2] is None or {int(size[1]), int(size[2])} == {width, height}
    if not _STRAY.search(size[0]) and len(size[0]) == len(rows[1].signs):
        if fits:
            raise _two_readings(rows[0].line, size[0], "the size", width, height)
        return _from_rows(rows, "line")
    note = f"line {rows[0].line} is taken as the size, though the grid is {width}x{height}"
    return read if fits else replace(read, notes=(note, *read.notes))


def _from_rows(rows: list[_Row], unit: str) -> MapFile:
    notes: list[str] = []
    return _drawn(_rectangle(_unspaced(_checked(rows, unit), notes)), notes)


def _drawn(rows: list[_Row], notes: list[str]) -> MapFile:
    signs = [row.signs for row in rows]
    check_size(len(signs[0]), len(signs))
    kinds = [sign for sign in _WALLS if any(sign in row for row in signs)]
    if len(kinds) > 1:
        raise InputError(f"both {kinds[0]!r} and {kinds[1]!r} could be the walls; use one of them")
    start, goal = _mark(rows, _STARTS, "start"), _mark(rows, _GOALS, "goal")
    return MapFile(Sheet(signs_in(signs, _WALLS)), start, goal, notes=tuple(notes))


def _unspaced(rows: list[_Row], notes: list[str]) -> list[_Row]:
    """Blanks are open tiles, unless they only indent the rows or keep the signs apart."""
    if len(rows) > 3 and not any(row.signs for row in rows[1::2]):
        rows = rows[::2]
    if any("0" in signs or "." in signs for _, signs in rows):  # then these are the open tiles
        spaced = any(" " in signs.strip() for _, signs in rows)
        for line, signs in rows:
            if spaced and (number := re.search(r"\d[\d.]+|\.\d", signs)):
                raise InputError(f"line {line}: {shown(number[0])} is neither 0 nor 1")
        if not spaced or all(re.fullmatch(r" *(\S +)*\S? *", signs) for _, signs in rows):
            return [_Row(line, signs.replace(" ", "")) for line, signs in rows]
    indents = {len(signs) - len(signs.lstrip()) for _, signs in rows}
    if len(indents) == 1:
        rows = [_Row(line, signs.lstrip()) for line, signs in rows]
        if indents != {0}:
            notes.append("the blanks before every row are taken as an indent, not as tiles")
    if len(rows[0].signs.split()) > 2 and not any(signs[1::2].strip() for _, signs in rows):
        width = max(len(signs.rstrip()) for _, signs in rows)
        notes.append(
            "every second column is blank, and is taken as spacing: "
            f"the map is {(width + 1) // 2} tiles wide, not {width}"
        )
        return [_Row(line, signs[::2]) for line, signs in rows]
    return rows


def _checked(rows: list[_Row], unit: str) -> list[_Row]:
    for line, signs in rows:
        if stray := _STRAY.search(signs):
            hint = "; `solverlab inspect` reads mazes of thin walls" if stray[0] in "+-|O" else ""
            raise InputError(
                f"{unit} {line}: {stray[0]!r} is not a tile: a wall is # or 1, an open tile is a "
                f"blank, . or 0, and S and E mark the ends{hint}"
            )
    return rows


def _rectangle(rows: list[_Row]) -> list[_Row]:
    """Editors drop blanks from the ends of lines, so where blanks are tiles they are put back."""
    for line, signs in rows:
        if not signs:
            raise InputError(f"line {line} is empty, inside the grid; a file holds one grid")
    width = max(len(signs.rstrip()) for _, signs in rows)
    if len({len(signs) for _, signs in rows}) == 1 and rows[0].signs[:width].strip(_WALLS):
        width = len(rows[0].signs)  # no wall along the top says that these blanks are outside
    check_size(width, len(rows))
    if not any(" " in signs.rstrip() for _, signs in rows):
        for line, signs in rows:
            if len(signs) < width:
                raise InputError(f"line {line} has {len(signs):,} tiles, and another {width:,}")
    return [_Row(line, signs[:width].ljust(width)) for line, signs in rows]


def _mark(rows: list[_Row], signs: str, name: str) -> Tile | None:
    pattern = re.compile(f"[{signs}]")
    marks = ((m.start(), y) for y, row in enumerate(rows) for m in pattern.finditer(row.signs))
    first, second = next(marks, None), next(marks, None)
    if first and second:
        lines = rows[first[1]].line, rows[second[1]].line
        raise InputError(f"the {name} is marked twice, on lines {lines[0]} and {lines[1]}")
    return first
