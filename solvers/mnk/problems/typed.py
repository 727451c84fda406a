"""Positions as people type them and as programs print them.

    x../.o./...      X| |       X | O |       [X][ ][ ]      1 | 2 | X
    x..|.o.|...      X|O|      ---+---+---    [ ][O][ ]      4 | O | 6

A JSON or Python list goes to its own parser. Of other text, every reading that fits is made, and
exactly one must be left.
"""

import itertools
import math
import re
from collections.abc import Iterator

from ...errors import InputError, shown
from ...io.literals import literal, under_key
from .position import MAX_TEXT

Rows = tuple[str, ...]  # of x, o and .
Shape = tuple[int, int]
USUAL_SHAPE = (3, 3)

_PLAIN = str.maketrans("XO×✕✗○◯·•│┃║¦,;\xa0─━═", "xoxxxoo..|||||| ===", "\ufeff'\"")
_CORNERS = re.compile("[\u250c-\u257f]")
_RULE = re.compile(r"[-+=_|: ]*([+=:]|\|[ ]*--|--[ ]*\|)[-+=_|: ]*")
_EMPTIES = re.compile("[-_.]")


def read_rows(position: object, shape: Shape | None) -> Rows:
    """The rows of a position, from text or from a list of rows. `shape` is the board, if given."""
    if isinstance(position, str) and len(position) <= MAX_TEXT:
        position = _parsed(position)
    if isinstance(position, list | tuple) and len(position) <= MAX_TEXT:
        is_flat = all(cell is None or len(str(cell)) <= 1 for cell in position)
        position = _row_text(position) if is_flat else "/".join(map(_row_text, position))
    if not isinstance(position, str):
        raise InputError(f"position must be text such as x../.o./..., not {shown(position)}")
    if len(position) > MAX_TEXT:
        raise InputError(f"a position has at most {MAX_TEXT:,} characters")
    lines = _lines(position)
    readings = list(dict.fromkeys(_readings(lines, shape))) if lines else []
    fitting = [rows for rows in readings if _fits(rows, shape)]
    if len(fitting) > 1:
        first, second = (f"{len(r)}x{len(r[0])} ({'/'.join(r)})" for r in fitting[:2])
        fix = "write . for each empty cell" + ("" if shape else ", or give the board")
        raise InputError(f"the position could be {first} or {second}: {fix}")
    rows = (fitting or readings or [()])[0]
    if stray := re.search(r"[^xo.]", "".join(rows)):
        raise InputError(f"a position holds x, o, and . - or _ for empty, not {shown(stray[0])}")
    return rows


def _parsed(text: str) -> object:
    """The rows of a list, or of quoted lines. Any other text comes back as it is."""
    code = text.strip("\ufeff \t\r\n").replace("\r", "")
    if code.startswith(("'", '"')):  # a quoted row, or quoted cells, on each line
        rows = [literal(f"[{line}]") for line in code.split("\n") if line.strip()]
        return text if None in rows else rows[0] if len(rows) == 1 else rows
    if (value := literal(code)) is not None:
        return under_key(value, "position", ("position", "board", "grid", "cells"))
    if re.match(r"""[\[({\s]+["']""", code):
        raise InputError(f"the position starts as a list, but is no JSON or Python: {shown(code)}")
    return text


def _row_text(row: object) -> str:
    if isinstance(row, list | tuple):
        cells = ["" if cell is None else str(cell).strip() for cell in row]
        if len(row) == 1 and len(str(row[0])) > 1 and isinstance(row[0], str):
            return row[0]  # a quoted line
        if all(len(cell) <= 1 for cell in cells):
            return "".join(cell or "." for cell in cells)
    if not isinstance(row, str):
        raise InputError(f"a row of a position must be text such as x.o, not {shown(row)}")
    return row


def _fits(rows: Rows, shape: Shape | None) -> bool:
    if len(rows) == 1:
        return len(rows[0]) == math.prod(shape or USUAL_SHAPE)
    height, width = shape or (len(rows), len(rows[0]))
    return len(rows) == height and {len(row) for row in rows} == {width} != {0}


def _lines(text: str) -> list[str]:
    """The lines, with one sign for a bar. Where nothing else separates rows, bars do."""
    text = _CORNERS.sub("+", text.replace("None", "").translate(_PLAIN))
    text = re.sub(r"\]\s*\|\s*\[|\]\s*\n\s*\[", "\n", text)  # between the rows of a nested list
    text = re.sub(r"\] ?\[", "|", text)
    text = re.sub(r"^\s*\[+|\][\s|]*\]\s*$|\]\s*$", "", text) if text.lstrip()[:1] == "[" else text
    text = re.sub(r"[\[\]]", " ", text)
    text = text.replace("\t", " " if _EMPTIES.search(text) or "|" in text else "|")
    lines = re.split(r"\r\n|\\n|[/\r\n]", re.sub(r"/ *\r?\n", "\n", text))
    if sum(bool(line.strip()) for line in lines) <= 1 and "|" in text:
        lines = "".join(lines).split("|")
    elif "|" in text:
        lines = [line for line in lines if line.strip()]
    filled = [number for number, line in enumerate(lines) if line]
    return lines[filled[0] : filled[-1] + 1] if "".join(lines).strip() else []


def _readings(lines: list[str], shape: Shape | None) -> Iterator[Rows]:
    framed = bool(_RULE.fullmatch(lines[0]) and _RULE.fullmatch(lines[-1]))
    for rows in map(_unboxed, _without_rules(lines)):
        if any("|" in row for row in rows):
            for single in _with_single_bars(rows):
                yield from map(_unnumbered, _between_bars(single, framed))
        elif rows:
            yield from map(_unnumbered, _between_blanks(rows, shape))


def _without_rules(lines: list[str]) -> Iterator[list[str]]:
    """The lines that are rows. Dashes or underscores alone may be a rule, or a row of empties."""
    marked = "".join(line for line in lines if re.search("[xo.0-9]", line))
    barred = any("|" in line.strip("| ") or line.count("|") > 2 for line in lines)
    boxed = any(line.startswith("|") for line in lines)
    sure = [
        bool(_RULE.fullmatch(line) and (barred or re.search("[+=]", line)))
        or ((barred or boxed) and bool(re.fullmatch(r" *(-+|_+) *", line)))
        for line in lines
    ]
    unused = [sign for sign in "-_" if sign not in marked]
    doubtful = [any(set(line) - set("| ") == {sign} for sign in unused) for line in lines]
    ruled = _banded(lines, [a or b for a, b in zip(sure, doubtful, strict=True)])
    if any(doubtful) and marked and ruled and len(ruled) >= 3:
        yield ruled
        if re.search(r"\.|\| *\||^ *\||\| *$", marked):  # an empty cell looks different
            return
    yield _banded(lines, sure) or [line for line, rule in zip(lines, sure, strict=True) if not rule]


def _banded(lines: list[str], rules: list[bool]) -> list[str] | None:
    """The one row between each two rules, without the bare bars that pad it; else None."""
    runs = [
        (is_rule, [line for line, _ in run])
        for is_rule, run in itertools.groupby(zip(lines, rules, strict=True), lambda pair: pair[1])
    ]
    bands = [run for is_rule, run in runs if not is_rule]
    filled = [[line for line in band if line.strip("| ")] or band[:1] for band in bands]
    single = {len(band) for band in filled} == {1} and len({len(b) > 1 for b in bands}) == 1
    if len(bands) > 1 and single and all(len(run) == 1 for is_rule, run in runs if is_rule):
        return [band[0] for band in filled]
    return None


def _unboxed(lines: list[str]) -> list[str]:
    """The lines without their side bars, where they have no others and hold more than one cell."""
    inside = [found[1] for line in lines if (found := re.fullmatch(r" *\|([^|]+)\| *", line))]
    if len(inside) < len(lines) or all(re.fullmatch(".| . ", text) for text in inside):
        return lines
    padded = all(text[0] == text[-1] == " " for text in inside)
    return [text[1:-1] for text in inside] if padded else inside


def _with_single_bars(lines: list[str]) -> Iterator[list[str]]:
    """What lies between two bars is an empty cell, or else the gap in a double bar."""
    split = [line.split("|") for line in lines]
    inner = list(zip(*split, strict=False))[1:-1]
    touching = [at for at, column in enumerate(inner, 1) if not any(column)]
    is_sure = touching and any(" " in line.strip() for line in lines)  # a cell would have a blank
    is_boxed = all(line.strip()[:1] == line.strip()[-1:] == "|" for line in lines)
    narrow = len(inner) > 3 and {*itertools.chain(*inner[1::2])} == {" "} and len(inner[0][0]) > 1
    gaps = range(2, len(inner), 2) if narrow else touching
    if is_sure or (gaps and is_boxed):
        yield ["|".join(part for at, part in enumerate(row) if at not in gaps) for row in split]
    if not is_sure:
        yield lines


def _between_bars(lines: list[str], framed: bool) -> Iterator[Rows]:
    """A blank before the first bar and after the last is an empty cell, or else a frame."""
    split = [[part.replace(" ", "") for part in line.split("|")] for line in lines]
    if any(len(row) > 2 and re.fullmatch("_[xo_]_", part) for row in split for part in row[:1]):
        split = [[part.strip("_") for part in row] for row in split]
    elif _EMPTIES.search("".join(lines)):  # then a blank is no cell
        yield tuple(_EMPTIES.sub(".", "".join(row)) for row in split)
        return
    whole = tuple("".join(part or "." for part in row) for row in split)
    inner = tuple(row[1:-1] for row in whole)
    if any(row[0] or row[-1] for row in split):
        yield whole
        if len(whole[0]) > 3 and all(line[-1] == "|" for line in lines):  # a bar after each cell
            yield tuple(row[:-1] for row in whole)
    elif framed or (all(line[0] == "|" for line in lines) and len(inner[0]) > 1):
        yield inner
    elif len(inner[0]) <= 1 and lines[0][0] == " ":
        yield whole
    else:
        yield from (whole, inner)


def _between_blanks(lines: list[str], shape: Shape | None) -> Iterator[Rows]:
    """Without bars, a blank is a space between cells, or else an empty cell."""
    packed = tuple(_EMPTIES.sub(".", line.replace(" ", "")) for line in lines if line.strip())
    if "." in "".join(packed):
        yield packed
        return
    columns = {tuple(found.start() for found in re.finditer(r"\S", line)) for line in lines}
    if len(columns) == 1 or (shape and _fits(packed, shape)):
        yield packed
        if len(packed[0]) >= 3:
            return
    spaced = not any(line[1::2].strip() for line in lines)
    for step in (1, 2):
        if step == 1 or (spaced and not (shape and max(map(len, lines)) <= shape[1])):
            rows = [line[::step] for line in lines]
            if shape and len(rows) > 1:  # editors drop the blanks at a line's end
                rows = [row.ljust(shape[1]) for row in rows]
            yield tuple(row.replace(" ", ".") for row in rows)


def _unnumbered(rows: Rows) -> Rows:
    """Small boards are often printed with each free cell's number in it, from 0 or from 1."""
    cells = "".join(rows)
    for first in (1, 0):
        numbered = all(cell in ("x", "o", str(first + i)) for i, cell in enumerate(cells))
        if numbered and re.search("[1-9]", cells):  # a lone 0 may be an o
            return tuple(re.sub("[0-9]", ".", row) for row in rows)
    return rows
