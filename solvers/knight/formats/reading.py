"""Reading a tour made elsewhere, from a file or from what a program printed.

JSON and Python are parsed, and a plain table is taken at its word (`tables`). Where that gives no
tour, the numbers are taken out of whatever surrounds them (`printouts`), and each reading that fits
them is tried (`readings`). Lines of data that a tour leaves over must be tours too.

A file that cannot be understood raises InputError. One that is a tour under no reading raises
WrongAnswer, for the reading that comes nearest.
"""

import contextlib
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError, WrongAnswer, shown
from ...io import files, parse
from ...io.literals import literal, under_key
from ...io.plain import plain
from ..problems import MAX_SQUARES
from . import printouts, readings, tables
from .readings import Board, Claim, Table

MAX_TEXT_BYTES = 2**26
MAX_PRINTOUT_BYTES = 2**23  # a longer text must be a plain table

_KEYS = ("tour", "tours", "path", "squares", "moves", "grid", "board")
_PUNCTUATION = str.maketrans("[]',", "    ")
_LIKELY = 0.5  # of a reading's steps are knight's moves, if that reading is what was meant
_COMMENT = re.compile(r"#(?!n/a\b|[a-z/0]+[!?]|[0-9]+ ?[:.=(\[]).*")  # not #DIV/0!, nor `Move #1:`
_NO_VALUE = re.compile(r"'(?:nan|-?inf|n/a|#.*)'")  # such a cell is the cause, whatever else fits
_COLOUR = re.compile(r"\x1b\[[0-9;]*[a-z]")
_EXPONENT = re.compile(r"\b[0-9](?:\.[0-9]{0,30})?e\+0?[0-9]\b")  # as numpy.savetxt writes


def read(path: Path, board: Board | None = None) -> Claim:
    """A text or .npy file. Without a board, it is the smallest that holds the squares."""
    if path.suffix.lower() == ".npy":
        return _from_array(_load_array(path), board)
    if path.suffix.lower() in (".svg", ".png"):
        raise InputError(f"{path} is a picture; give a numbered grid or a list of squares")
    return from_text(files.read_text(path, MAX_TEXT_BYTES), board)


def from_text(text: str, board: Board | None = None) -> Claim:
    """The first tour of a text, with any others in `more`. Each covers its board by legal moves."""
    value = literal(text)
    lists = [value] if isinstance(value, list) else []
    if isinstance(value, dict) and not all(str(key).isdecimal() for key in value):
        if board is None and value.keys() >= {"rows", "cols"}:
            board = parse.board(plain([value["rows"], value["cols"]]), MAX_SQUARES)
        lists = [
            each for key, each in value.items() if str(key).lower() in _KEYS and _is_long(each)
        ]
        lists = lists or [under_key(value, "tour")]
    if len(lists) == 1 and (table := _as_array(lists[0])) is not None:
        return _from_array(table, board)
    text = "\n\n".join(map(_spelt_out, lists)) if lists else text
    text = _COMMENT.sub("", _COLOUR.sub("", unicodedata.normalize("NFKC", text).lower()))
    if "e+" in text:
        text = _EXPONENT.sub(lambda number: repr(float(number[0])), text)
    layouts = printouts.layouts(text) if len(text) <= MAX_PRINTOUT_BYTES else ()
    return _settle(lambda: tables.from_text(text, board), layouts, board)


def _from_array(table: Table, board: Board | None) -> Claim:
    layouts = [printouts.Layout([table])] if table.size <= MAX_PRINTOUT_BYTES else []
    return _settle(lambda: tables.from_table(table, board), layouts, board)


def _as_array(rows: list[Any]) -> Table | None:
    """Even rows of whole numbers, as in the largest files, need not be spelt out."""
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        if set(map(type, rows)) == {list} and set(map(type, chain.from_iterable(rows))) == {int}:
            return np.array(rows, np.int32)
    return None


def _is_long(value: object) -> bool:
    return isinstance(value, list) and len(value) > 2


def _spelt_out(items: list[Any]) -> str:
    """A line for each square or row, and a paragraph for each of several tours."""
    if all(isinstance(item, int | float) for item in items):
        return _line(items)
    if all(_is_long(item) and isinstance(item[0], list | dict) for item in items):
        return "\n\n".join("\n".join(map(_line, item)) for item in items)
    return "\n".join(map(_line, items))


def _line(item: object) -> str:
    if isinstance(item, dict):
        values, places = list(item.values()), tables.places_of([str(key).lower() for key in item])
        item = [values[place] for place in places] if places else values
    return str(item).translate(_PUNCTUATION)


def _settle(
    as_table: Callable[[], Claim], layouts: Iterable[printouts.Layout], board: Board | None
) -> Claim:
    refusal: Exception
    try:
        claim = readings.checked(as_table())
        if not claim.fault:
            return claim
        nearest, refusal = readings.fit(claim), _wrong([claim])
    except (InputError, WrongAnswer) as error:
        nearest, refusal = float(bool(_NO_VALUE.match(str(error)))), error
    for pieces, is_chess, left_over in layouts:
        claims = _read_pieces(pieces, is_chess, board)
        if claims and left_over and not any(claim.fault for claim in claims):
            try:
                claims += _further(left_over, claims[0], board)
            except WrongAnswer as error:  # a later layout may take more in
                nearest, refusal = max((nearest, refusal), (1.0, error), key=lambda pair: pair[0])
                continue
        if claims and not any(claim.fault for claim in claims):
            return claims[0]._replace(more=tuple(claims[1:]))
        fit = max(map(readings.fit, claims), default=0) + any(not claim.fault for claim in claims)
        if fit > max(nearest, _LIKELY):
            nearest, refusal = fit, _wrong(claims)
    raise refusal


def _further(lines: dict[int, str], first: Claim, board: Board | None) -> list[Claim]:
    """What else the file holds. The board's size, the start, or the same tour again is no more."""
    text = "\n".join(lines.get(number, "") for number in range(min(lines), max(lines) + 1))
    known = {first.rows, first.cols, len(first.tour), *first.tour[0], *np.add(first.tour[0], 1)}
    if not re.search("[a-z]", text) and known.issuperset(map(int, re.findall("[0-9]{1,9}", text))):
        return []
    for pieces, is_chess, left_over in printouts.layouts(text):
        claims = _read_pieces(pieces, is_chess, board)
        if claims and not left_over and not any(claim.fault for claim in claims):
            return [claim for claim in claims if claim.tour != first.tour]
    number, line = min(lines.items())
    fault = f"line {number} looks like part of a tour, and is left over: {shown(line.strip())}"
    raise WrongAnswer(fault)


def _read_pieces(pieces: list[Table], is_chess: bool, board: Board | None) -> list[Claim]:
    """The best reading of each piece; none if the first few are nothing like tours."""
    claims: list[Claim] = []
    for piece in pieces:
        claims.append(readings.best(piece, is_chess, board))
        if len(claims) == 3 and all(readings.fit(claim) <= _LIKELY for claim in claims):
            return []
    return claims


def _wrong(claims: list[Claim]) -> WrongAnswer:
    number, claim = next((n, claim) for n, claim in enumerate(claims, 1) if claim.fault)
    which = f"tour {number:,} of {len(claims):,}: " if len(claims) > 1 else ""
    return WrongAnswer(
        which + claim.fault + (f" (read as {claim.reading})" if claim.reading else "")
    )


def _load_array(path: Path) -> Table:
    try:
        with warnings.catch_warnings(action="ignore"):
            array: Table = np.lib.format.open_memmap(path, "r")
    except OSError as error:
        raise InputError(f"cannot read {path}: {files.reason(error)}") from None
    except Exception:  # a damaged header raises many kinds
        raise InputError(f"{path} is not a whole .npy file of numbers") from None
    if array.size > 2 * MAX_SQUARES:
        raise InputError(f"{path} is past the limit of {MAX_SQUARES:,} squares")
    if array.dtype.kind == "f" and (abs(array) < 2**31).all() and not (array % 1).any():
        array = array.astype(np.int32)
    if array.ndim not in (1, 2) or array.dtype.kind not in "iu" or not array.size:
        raise InputError(f"{path} must hold whole numbers, as a grid or as (row, col) pairs")
    return np.atleast_2d(np.asarray(array))
