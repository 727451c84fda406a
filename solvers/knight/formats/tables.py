"""A tour as a plain table, which has one reading: a numbered grid, or a list of squares.

This is quick on the largest files, and it names the cell that spoils a table.
"""

import contextlib
import csv
import io
import re

import numpy as np

from ...errors import InputError, WrongAnswer, shown
from .printouts import is_long
from .readings import Board, Claim, Table, counts, from_chess, from_grid, from_pairs

_RULES = "".join(map(chr, range(0x2500, 0x2580)))  # box drawing
_BLANKS = str.maketrans(dict.fromkeys(",;|+=>→'\"`([{}\t\f\v\xa0\u202f\u200b" + _RULES, " "))
_NUMBER = r"-?[0-9]{1,9}(?:\.0*)?"
_CHESS = r"[a-z][0-9]{1,9}"
_HEADINGS = ({"row", "r", "y"}, {"col", "column", "c", "x"})


def from_text(text: str, board: Board | None) -> Claim:
    """The text is in lower case, and without comments."""
    heading, text = _without_prose(text)
    if (named := _named_columns(heading, text)) is not None:
        return from_pairs(_table(named.translate(_BLANKS)), board)
    if re.search(_CHESS, text):
        return _from_chess(text, board)
    if text.lstrip(' \n"').startswith(("[", "(")):  # then the brackets make the rows
        text = re.sub(r"[\])]", "\n", text.replace("\n", " "))
    table = _table(re.sub(r"-++(?![0-9])|:(?=-)|(?<=-):|[\])]", " ", text).translate(_BLANKS))
    words = heading.translate(_BLANKS).split()[::-1]  # from the right: an index has no heading
    if len(words) < 5 and (places := places_of(words)) and max(places) < table.shape[1]:
        return from_pairs(table[:, ::-1][:, places], board)
    return from_table(table, board)


def places_of(headings: list[str]) -> list[int] | None:
    """Which of these headings are the row's and the column's, if there is one of each."""
    found = [[i for i, word in enumerate(headings) if word in names] for names in _HEADINGS]
    return [found[0][0], found[1][0]] if all(len(places) == 1 for places in found) else None


def _named_columns(heading: str, text: str) -> str | None:
    """The row and column alone, from a CSV whose other columns may hold anything."""
    delimiter = max(",;\t", key=heading.count)
    names = [name.strip(' "') for name in heading.split(delimiter)]
    places = places_of(names)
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


def _without_prose(text: str) -> tuple[str, str]:
    """The line just above the tour, and the text without titles or remarks."""
    prose = re.compile(rf"[^a-z0-9]*+(?!n?{_CHESS}\b)[a-z]")
    blank = re.compile(r"[^a-z0-9()\[\]]*+$")

    def is_aside(line: str, beside: str) -> bool:
        if "\n" in line or is_long(line) or _is_damaged_row(line, beside):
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
    return bool(others) and not counts(np.array([float(cell[:9]) for cell in cells[: len(others)]]))


def _from_chess(text: str, board: Board | None) -> Claim:
    # Move numbers, and the N of chess notation, say nothing new.
    text = re.sub(
        rf"\b[0-9]{{1,9}}\b\.?(?=\W{{0,9}}[a-z])|\bn(?={_CHESS})|[-\])]", " ", text
    ).translate(_BLANKS)
    _refuse_strays(text, _CHESS, "a chess square such as a1")
    cols = np.frombuffer(re.sub("[^a-z]+", "", text).encode(), np.uint8) - ord("a")
    ranks = np.fromstring(text.translate(dict.fromkeys(range(97, 123), " ")), np.int32, sep=" ")
    return from_chess(ranks, cols, board)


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
    if len(lengths) > 1 and counts(numbers[: lengths[0]]) and not counts(numbers[:: lengths[0]]):
        lengths, numbers = lengths[1:], numbers[lengths[0] :]  # the columns' labels
    if len(uneven := np.flatnonzero(lengths != lengths[0])):
        raise InputError(
            f"row {uneven[0] + 1} of the tour has {lengths[uneven[0]]} numbers, "
            f"but the first has {lengths[0]}"
        )
    return numbers.reshape(len(lengths), -1)


def from_table(table: Table, board: Board | None) -> Claim:
    if table.shape != board and table.shape[1] > 2 and counts(table[:, 0]):
        table = table[:, 1:]
    if len(table) == 1 and table.size > 1:  # all on one line
        if board and table.size == board[0] * board[1]:
            return _as_grid(table.reshape(board), board)
        if table.size % 2 == 0:
            return from_pairs(table.reshape(-1, 2), board)
    if table.shape[1] == 1 and table.size > 1:
        raise InputError("each line of the tour has one number; a square needs a row and a column")
    if table.shape[1] == 2:
        return from_pairs(table, board)
    return _as_grid(table, board)


def _as_grid(grid: Table, board: Board | None) -> Claim:
    if board and board != grid.shape:
        raise WrongAnswer(f"the grid is {len(grid)}x{grid.shape[1]}, not {board[0]}x{board[1]}")
    return from_grid(grid)
