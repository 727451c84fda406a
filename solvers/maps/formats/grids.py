"""Grids as people type them or programs print them: `#` and blanks, or 0 and 1, with S and E.

Reading peels off what surrounds the tiles: the code of a list, words above and below, a line that
gives the size, and separators. Whatever is left must be a rectangle of known signs.
"""

import re
from typing import NamedTuple

from ...errors import InputError, shown
from ..scenario import Tile, check_size
from .mapfile import MapFile, signs_in

_WALLS, _OPEN = "#1@X█■", "0 .·"
_STARTS, _GOALS = "SA", "EGB"
_STRAY = re.compile(f"[^{_WALLS}{_OPEN}{_STARTS}{_GOALS}]")
_WORD = re.compile(r"[^\W\d_]{2}")
_LIST_START = re.compile(r"^(?:[\w \[\]]{1,80}=)? *(?:[\w.]{1,40}\()?(?=[\[{])", re.MULTILINE)
_DTYPE = re.compile(r",\s*dtype=[\w.]+")
_ROW_END = re.compile(r"""(?<=[\]}])[,;]? *(?=[\[{])|(?<=[^"'\n]{2}["']), *(?=["'][^"'\n]{2})""")
_DECIMALS = re.compile(r"(?<![.\d])([01])(?:(?:\.0*)?[eE][+-]?0+|\.0+|\.(?=[\s\],]))")
_QUOTED = re.compile(r"""["']([^"']*)["']""")
_BRACKETS = re.compile(r"[\[\]{}()]")
_SEPARATOR = re.compile(r"[,;\t]")


class _Row(NamedTuple):
    line: int
    signs: str


def parse_grid(text: str) -> MapFile:
    if "[" in text or "{" in text:
        text = _ROW_END.sub("\n", _DTYPE.sub("", _LIST_START.sub("", text, count=1)))
    if "0." in text or "0e" in text.lower():
        text = _DECIMALS.sub(r"\1", text)
    notes: list[str] = []
    rows = _without_size(_without_prose(text.split("\n"), notes))
    _check_signs(rows)
    rows = _rectangle(_unspaced(rows, notes))
    signs = [row.signs for row in rows]
    kinds = [sign for sign in _WALLS if any(sign in row for row in signs)]
    if len(kinds) > 1:
        raise InputError(f"both {kinds[0]!r} and {kinds[1]!r} could be the walls; use one of them")
    start, goal = _mark(rows, _STARTS, "start"), _mark(rows, _GOALS, "goal")
    return MapFile(signs_in(signs, _WALLS), start, goal, notes=tuple(notes))


def _unlisted(line: str) -> str:
    """A row in capitals, without the brackets, quotes and separators of a list or a table."""
    line = line.upper().replace("\xa0", " ")
    if quoted := _QUOTED.findall(line):
        return "".join(cell or " " for cell in quoted)
    if _BRACKETS.search(line):
        line = _BRACKETS.sub("", line).strip(" \t,;")
    if not _SEPARATOR.search(line):
        return line
    cells = [cell.strip() for cell in _SEPARATOR.split(line)]
    if any(len(cell) > 1 for cell in cells):
        return " ".join(filter(None, cells))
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


def _without_prose(lines: list[str], notes: list[str]) -> list[_Row]:
    rows = [_Row(number, _unlisted(line)) for number, line in enumerate(lines, 1)]
    grid = [row.line for row in rows if row.signs.strip() and not _is_prose(row.signs)]
    if not grid:
        raise InputError("there is no grid of # and blanks, or of 0 and 1")
    first, last = grid[0] - 1, grid[-1]
    for line, _ in [row for row in rows[:first] + rows[last:] if _is_prose(row.signs)][:3]:
        notes.append(f"line {line} is not taken as part of the grid: {shown(lines[line - 1])}")
    if not any("0" in signs or "." in signs for _, signs in rows[first:last]):
        open_row = " " * len(rows[first].signs)
        while first and rows[first - 1].signs == open_row:
            first -= 1
        while last < len(rows) and rows[last].signs == open_row:
            last += 1
    return rows[first:last]


def _without_size(rows: list[_Row]) -> list[_Row]:
    """Contest inputs give the grid's size on a line above it."""
    size = re.fullmatch(r" *([1-9]\d{0,4})(?:[ X]+(\d{1,5}))? *", rows[0].signs)
    if not size or str(len(rows) - 1) not in size.groups() or len(rows) < 3:
        return rows
    could_be_tiles = not _STRAY.search(size[0]) and len(size[0]) == len(rows[1].signs)
    return rows if could_be_tiles else rows[1:]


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
        notes.append("every second column is blank, and is taken as spacing between the tiles")
        return [_Row(line, signs[::2]) for line, signs in rows]
    return rows


def _check_signs(rows: list[_Row]) -> None:
    for line, signs in rows:
        if stray := _STRAY.search(signs):
            hint = "; `solverlab inspect` reads mazes of thin walls" if stray[0] in "+-|O" else ""
            raise InputError(
                f"line {line}: {stray[0]!r} is not a tile: a wall is # or 1, an open tile is a "
                f"blank, . or 0, and S and E mark the ends{hint}"
            )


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
