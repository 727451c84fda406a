"""Reading a tour made elsewhere: a numbered grid, or a list of squares.

A file that cannot be understood raises InputError. One that is understood but cannot be a tour,
such as a grid with a number twice, raises WrongAnswer.
"""

import contextlib
import csv
import io
import re
import unicodedata
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, WrongAnswer, shown
from ...io import files, parse
from ..check.tours import as_squares
from ..problems import MAX_SQUARES
from ..squares import Squares, is_jump, label

MAX_TEXT_BYTES = 2**26

Board = tuple[int, int]
Table = NDArray[Any]

_RULES = "".join(map(chr, range(0x2500, 0x2580)))  # box drawing
_BLANKS = str.maketrans(dict.fromkeys(",;|+=>→'\"`([{}\t\f\v\xa0\u202f\u200b" + _RULES, " "))
_NUMBER = r"-?[0-9]{1,9}(?:\.0*)?"
_CHESS = r"[a-z][0-9]{1,9}"
_JSON_LIST = re.compile(r'"(?:tour|path|squares|moves|grid|board)"\s*:\s*(?=\[)')
_JSON_BOARD = re.compile(r'"rows"\s*:\s*([0-9]{1,9})\s*,\s*"cols"\s*:\s*([0-9]{1,9})')
_COMMENT = re.compile(r"#(?!n/a\b|[a-z/0]+[!?]).*")  # but #DIV/0! is a spreadsheet's error
_EXPONENT = re.compile(r"\b[0-9](?:\.[0-9]{0,30})?e\+0?[0-9]\b")  # as numpy.savetxt writes
_HEADINGS = ({"row", "r", "y"}, {"col", "column", "c", "x"})


class Claim(NamedTuple):
    """What a file says is a tour, still to be checked."""

    tour: Squares
    rows: int
    cols: int
    first_number: int = 1


def read(path: Path, board: Board | None = None) -> Claim:
    """A text or .npy file. Without a board, it is the smallest that holds the squares."""
    if path.suffix.lower() == ".npy":
        return _from_table(_load_array(path), board)
    if path.suffix.lower() in (".svg", ".png"):
        raise InputError(f"{path} is a picture; give a numbered grid or a list of squares")
    return from_text(files.read_text(path, MAX_TEXT_BYTES), board)


def from_text(text: str, board: Board | None = None) -> Claim:
    text = _COMMENT.sub("", unicodedata.normalize("NFKC", text).lower())
    if "e+" in text:
        text = _EXPONENT.sub(lambda number: repr(float(number[0])), text)
    if listed := _JSON_LIST.search(text):
        if board is None and (sides := _JSON_BOARD.search(text)):
            board = parse.board(sides.groups(), MAX_SQUARES)
        text = text[listed.end() :].partition(":")[0].rpartition("]")[0]
    heading, text = _without_prose(text)
    if (named := _named_columns(heading, text)) is not None:
        return _from_pairs(_table(named.translate(_BLANKS)), board)
    if re.search(_CHESS, text):
        return _from_chess(text, board)
    if text.lstrip(' \n"').startswith(("[", "(")):  # then the brackets make the rows
        text = re.sub(r"[\])]", "\n", text.replace("\n", " "))
    table = _table(re.sub(r"-++(?![0-9])|:(?=-)|(?<=-):|[\])]", " ", text).translate(_BLANKS))
    words = heading.translate(_BLANKS).split()[::-1]  # from the right: an index has no heading
    if len(words) < 5 and (places := _places(words)) and max(places) < table.shape[1]:
        return _from_pairs(table[:, ::-1][:, places], board)
    return _from_table(table, board)


def _places(headings: list[str]) -> list[int] | None:
    """Which of these headings are the row's and the column's, if there is one of each."""
    found = [[i for i, word in enumerate(headings) if word in names] for names in _HEADINGS]
    return [found[0][0], found[1][0]] if all(len(places) == 1 for places in found) else None


def _named_columns(heading: str, text: str) -> str | None:
    """The row and column alone, from a CSV whose other columns may hold anything."""
    delimiter = max(",;\t", key=heading.count)
    names = [name.strip(' "') for name in heading.split(delimiter)]
    places = _places(names)
    if places is None or len(names) == 2:
        return None
    pairs = []
    with contextlib.suppress(csv.Error):
        for fields in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True):
            pair = [fields[place] for place in places if place < len(fields)]
            if any(pair) and (len(fields) != len(names) or not all(map(str.isdigit, pair))):
                return None
            pairs.append(" ".join(pair))
        return "\n".join(pairs)
    return None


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
    if array.ndim != 2 or array.dtype.kind not in "iu" or not array.size:
        raise InputError(f"{path} must hold whole numbers, as a grid or as (row, col) pairs")
    return np.asarray(array)


def _without_prose(text: str) -> tuple[str, str]:
    """The line just above the tour, and the text without titles or remarks."""
    prose = re.compile(rf"[^a-z0-9]*+(?!n?{_CHESS}\b)[a-z]")
    blank = re.compile(r"[^a-z0-9()\[\]]*+$")

    def is_aside(line: str, beside: str) -> bool:
        if "\n" in line or _is_damaged_row(line, beside):
            return False
        return bool(prose.match(line) or blank.match(line))

    heading = ""
    lines = text.split("\n", 100)
    while lines and is_aside(lines[0], "".join(lines[1:2])):
        line = lines.pop(0)
        heading = line if prose.match(line) else heading
    lines = "\n".join(lines).rsplit("\n", 100)
    while lines and is_aside(lines[-1], "".join(lines[-2:-1])):
        lines.pop()
    return heading[:200], "\n".join(lines)


def _is_damaged_row(line: str, beside: str) -> bool:
    """Is this a row like the one beside it, but for a first cell such as `n/a`?"""
    first, *others = re.split("[,;\t]", line[:10_000])
    theirs = re.split("[,;\t]", beside[:10_000])
    cells = [cell.strip(' "') for cell in others + theirs]
    if (
        not first.strip(' "')
        or len(theirs) != len(others) + 1
        or not all(map(str.isdecimal, cells))
    ):
        return False
    return bool(others) and not _counts(
        np.array([float(cell[:9]) for cell in cells[: len(others)]])
    )


def _from_chess(text: str, board: Board | None) -> Claim:
    # Move numbers, and the N of chess notation, say nothing new.
    text = re.sub(rf"\b[0-9]{{1,9}}\b\.?|\bn(?={_CHESS})|[-\])]", " ", text).translate(_BLANKS)
    _refuse_strays(text, _CHESS, "a chess square such as a1")
    cols = np.frombuffer(re.sub("[^a-z]+", "", text).encode(), np.uint8) - ord("a")
    ranks = np.fromstring(text.translate(dict.fromkeys(range(97, 123), " ")), np.int32, sep=" ")
    board = board or parse.board((int(ranks.max()), int(cols.max()) + 1), MAX_SQUARES)
    return _listed(np.column_stack([board[0] - ranks, cols]), board)


def _refuse_strays(text: str, pattern: str, kind: str) -> None:
    if stray := re.search(rf"(?<![^ \n])(?!{pattern}(?![^ \n]))[^ \n]{{1,41}}", text):
        raise InputError(f"{shown(stray[0])} in the tour is not {kind}")


def _table(text: str) -> Table:
    """The numbers of a text, a row for each line that has any."""
    _refuse_strays(text, _NUMBER, "a whole number of up to 9 digits")
    text = re.sub(r"\.0*", "", text)
    letters = np.frombuffer(f"\n{text}\n".encode(), np.uint8)
    blank = letters <= ord(" ")
    starts = np.flatnonzero(blank[:-1] & ~blank[1:])
    if not len(starts):
        raise InputError("the file holds no tour: give a numbered grid or a list of squares")
    lengths = np.diff(np.searchsorted(starts, np.flatnonzero(letters == ord("\n"))))
    lengths, numbers = lengths[lengths > 0], np.fromstring(text, np.int32, sep=" ")
    if len(lengths) > 1 and _counts(numbers[: lengths[0]]) and not _counts(numbers[:: lengths[0]]):
        lengths, numbers = lengths[1:], numbers[lengths[0] :]  # the columns' labels
    if len(uneven := np.flatnonzero(lengths != lengths[0])):
        raise InputError(
            f"row {uneven[0] + 1} of the tour has {lengths[uneven[0]]} numbers, "
            f"but the first has {lengths[0]}"
        )
    return numbers.reshape(len(lengths), -1)


def _counts(line: Table) -> bool:
    """Are these labels, such as 1, 2, 3? No tour has consecutive numbers side by side."""
    rising = line if line[0] < line[-1] else line[::-1]
    return len(line) > 2 and rising[0] in (0, 1) and bool((np.diff(rising) == 1).all())


def _from_table(table: Table, board: Board | None) -> Claim:
    if table.shape != board and table.shape[1] > 2 and _counts(table[:, 0]):
        table = table[:, 1:]
    if len(table) == 1 and table.size > 1:  # all on one line
        if board and table.size == board[0] * board[1]:
            return _from_grid(table.reshape(board), board)
        if table.size % 2 == 0:
            return _from_pairs(table.reshape(-1, 2), board)
    if table.shape[1] == 1 and table.size > 1:
        raise InputError("each line of the tour has one number; a square needs a row and a column")
    if table.shape[1] == 2:
        return _from_pairs(table, board)
    return _from_grid(table, board)


def _from_pairs(pairs: Table, board: Board | None) -> Claim:
    if pairs[:, 0].min() == pairs[:, 1].min() == 1:  # counted from 1
        pairs = pairs - 1
    sides = [max(1, int(pairs[:, axis].max()) + 1) for axis in (0, 1)]
    board = board or parse.board(sides, MAX_SQUARES)
    return _listed(pairs, board)


def _listed(pairs: Table, board: Board) -> Claim:
    tour = as_squares(pairs, *board)
    if len(tour) == board[0] * board[1] + 1 and tour[0] == tour[-1] and is_jump(*tour[-2:]):
        tour = tour[:-1]  # a closed tour, written with its way home
    return Claim(tour, *board)


def _from_grid(grid: Table, board: Board | None) -> Claim:
    rows, cols = parse.board(grid.shape, MAX_SQUARES)
    if board and board != (rows, cols):
        raise WrongAnswer(f"the grid is {rows}x{cols}, not {board[0]}x{board[1]}")
    numbers, area = grid.ravel(), grid.size
    first = 0 if 0 in numbers and area not in numbers else 1
    squares = np.flatnonzero((numbers >= first) & (numbers < area + first))
    places = numbers[squares].astype(np.int64) - first
    times = np.bincount(places, minlength=area)
    if not times.all():
        missing = f"the number {times.argmin() + first} is missing"
        if times.max() <= 1:
            raise WrongAnswer(missing)
        twice = int(np.argmax(times > 1))
        one, other = (label(divmod(int(at), cols)) for at in squares[places == twice][:2])
        raise WrongAnswer(
            f"the number {twice + first} is repeated, at {one} and {other}, and {missing}"
        )
    flat = np.empty(area, np.int32)
    flat[places] = squares
    return Claim(Squares(flat, cols), rows, cols, first)
