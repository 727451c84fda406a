"""Results CSVs as a data frame, also after a spreadsheet, a `cat` or a crash has had them."""

import codecs
import contextlib
import csv
import heapq
import operator
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from solverlab.solvers.errors import InputError, shown
from solverlab.solvers.io.files import decode, read_bytes

from . import reader_cells as cells
from .paths import Paths, files
from .row import COLUMNS, FORMAT, Row

MAX_BYTES = 256 * 2**20
MAX_LINE_LENGTH = 2**20
MAX_FIGURES = 100

_REQUIRED = ("task", "instance", "solver", "status", "seconds")
_DELIMITERS = ",;\t|"
_MAX_HEADER = 20_000
# One pattern a word, since a search for a fixed beginning is many times as quick.
_HEADER_WORDS = [re.compile(word + rb"[\"' ]*(?:[,;\t|\n]|$)") for word in (b"status", b"format")]
_BLANK = Row(task="", instance="", solver="", status="", case_rows=0)

_int64 = cells.whole_below(2**63)
# Each column's parser and dtype. The rest are text.
_KINDS: dict[str, tuple[Callable[[str], Any], str]] = {
    **dict.fromkeys(("format", "case", "case_rows", "sample"), (_int64, "int64")),
    **dict.fromkeys(("threads", "jobs"), (_int64, "int64")),
    **dict.fromkeys(("size", "iterations", "peak_bytes", "cores"), (_int64, "Int64")),
    **dict.fromkeys(("seconds", "warmup_seconds", "time_limit"), (cells.seconds, "float64")),
    **dict.fromkeys(("keys", "figures"), (cells.json_object, "str")),
    **dict.fromkeys(("task", "solver"), (cells.name, "str")),
    "nodes": (cells.whole_below(10**100), "Int64"),
    "seed": (cells.whole_below(2**64), "UInt64"),
    "status": (cells.status, "str"),
    "answer": (cells.answer, "str"),
    "remembers": (cells.truth, "bool"),
    "dirty": (cells.truth, "boolean"),
}


@dataclass
class Results:
    """The rows of some files, and what a frame has no place for."""

    frame: pd.DataFrame
    folders: list[Path]  # for each row, the folder that its picture is relative to
    notes: list[str]  # lines that were left out


def load(*paths: Paths) -> pd.DataFrame:
    """Results as a tidy data frame: one row a sample, and a column for each figure.

    Takes CSV files, folders of them, or lists of either. With none, it loads the newest run in
    `results/`. A last line that a crash cut short is left out, with a warning.
    """
    results = read(*paths)
    for note in results.notes:
        warnings.warn(note, stacklevel=2)
    return results.frame


def read(*paths: Paths) -> Results:
    rows: list[tuple[Any, ...]] = []
    folders: list[Path] = []
    notes: list[str] = []
    for path in files(*paths):
        rows.extend(_rows(path, notes))
        folders.extend([path.parent] * (len(rows) - len(folders)))
    return Results(_frame(rows), folders, notes)


class _Column(dict[str, Any]):
    """A column's values by their spelling, so that each is parsed and stored once."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.parse = _KINDS.get(name, (cells.text,))[0]
        is_text = self.parse in (cells.text, cells.name, cells.status, cells.answer)
        self.blanks = () if is_text else ("na", "n/a", "nan", "<na>", "null")  # as R writes them

    def __missing__(self, cell: str) -> Any:
        try:
            value = self.parse("" if cell.strip().lower() in self.blanks else cell.strip())
        except ValueError as error:
            raise InputError(f"{self.name} {shown(cell)} {error}") from None
        self[cell] = getattr(_BLANK, self.name) if value is None else value
        return self[cell]


def _rows(path: Path, notes: list[str]) -> Iterator[tuple[Any, ...]]:
    text = _text(path)
    _check_line_lengths(text, path)
    headers = list(_headers(text))
    if not headers:
        raise InputError(f"{path} is no results CSV: no line names {', '.join(_REQUIRED)}")
    ends = [start for start, _ in headers[1:]] + [len(text)]
    line, counted_to = 1, 0
    for (start, delimiter), end in zip(headers, ends, strict=True):
        line += text.count("\n", counted_to, start)
        counted_to = start
        yield from _table(text[start:end], delimiter, path, line, notes)


def _text(path: Path) -> str:
    data = read_bytes(path, MAX_BYTES)
    with contextlib.suppress(UnicodeDecodeError):
        # Half a character at the very end is a crash's doing, and no sign of another encoding.
        if b"\0" not in data[:4]:
            data = data[: codecs.utf_8_decode(data, "strict", False)[1]]
    return decode(data).rstrip("\0")


def _check_line_lengths(text: str, path: Path) -> None:
    start = 0
    while start + MAX_LINE_LENGTH < len(text):
        end = text.rfind("\n", start, start + MAX_LINE_LENGTH + 1)
        if end < 0:
            line = text.count("\n", 0, start) + 1
            raise InputError(
                f"{path}, line {line}: longer than the limit of {MAX_LINE_LENGTH:,} characters"
            )
        start = end + 1


def _headers(text: str) -> Iterator[tuple[int, str]]:
    """Where each header starts, and its delimiter. Concatenated files have several."""
    end, first = 0, ""
    letters = text.encode("ascii", "replace").lower()  # a byte for each character
    places = ((found.start() for found in word.finditer(letters)) for word in _HEADER_WORDS)
    for place in heapq.merge(*places):
        if place < end:
            continue
        start = text.rfind("\n", 0, place) + 1
        end = text.find("\n", place) % (len(text) + 1)
        if first and text.endswith(first, start, end):  # glued to a line with no end, perhaps
            start = end - len(first)
        line = text[start : min(end, start + _MAX_HEADER)]
        for delimiter in _DELIMITERS:
            names = set(_names(next(csv.reader([line], delimiter=delimiter))))
            if len(names.intersection(COLUMNS)) >= max(3, len(names) / 10):
                first = first or line
                yield start, delimiter
                break


def _names(header: list[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip(" \"'\xa0").lower()) for cell in header]


def _table(
    text: str, delimiter: str, path: Path, first_line: int, notes: list[str]
) -> Iterator[tuple[Any, ...]]:
    """The rows under one header, with their values in the order of COLUMNS."""
    lines = (match[0] for match in re.finditer(r".*\n|.+", text))
    records = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = first_line
    try:
        names = _names(next(records))
        places = [names.index(name) if name in names else -1 for name in COLUMNS]
        pick, needed = operator.itemgetter(*places), max(places) + 1
        columns = [_Column(name) for name in COLUMNS]
        short = ""  # a row with too few cells, which is forgiven only as the last
        checked = None
        while True:
            line = first_line + records.line_num
            if (record := next(records, None)) is None:
                break
            if not any(map(str.strip, record)) or record[0].startswith("#"):
                continue
            if short:
                break
            if len(record) < needed:
                short = f"{path}, line {line}: only {len(record)} of {len(names)} cells"
                continue
            record.append("")  # what a missing column reads
            picked = pick(record)
            if picked[0] != checked:
                _check_version(columns[0][picked[0]], names)
                checked = picked[0]
            if any(record[len(names) :]):
                raise InputError(f"{len(record) - 1} cells, but the header has {len(names)}")
            yield tuple(map(operator.getitem, columns, picked))
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}, line {line}: {error}") from None
    if short and record is not None:
        raise InputError(short)
    if short:
        notes.append(f"{short}; it was cut short and is left out")


def _check_version(version: int, names: list[str]) -> None:
    if version > FORMAT:
        raise InputError(
            f"format version {version} is newer than this solverlab's {FORMAT}; upgrade solverlab"
        )
    for name in COLUMNS:
        if name in _REQUIRED and name not in names:
            raise InputError(f"the header has no column {name!r}")
        if names.count(name) > 1:
            raise InputError(f"the header has the column {name!r} twice")


def _frame(rows: list[tuple[Any, ...]]) -> pd.DataFrame:
    columns = {}
    for index, name in enumerate(COLUMNS):
        values = [row[index] for row in rows]
        columns[name] = _series(values, _KINDS[name][1] if name in _KINDS else "str")
    codes, spellings = pd.factorize(columns["figures"])
    figures = [cells.numbers_in(spelling) for spelling in spellings]
    names = dict.fromkeys(name for each in figures for name in each)
    if len(names) > MAX_FIGURES:
        raise InputError(f"the results have {len(names):,} figures; the limit is {MAX_FIGURES}")
    for name in names:
        values = [each.get(name) for each in figures]
        kind = "float64" if any(isinstance(value, float) for value in values) else "Int64"
        while name in columns:
            name = f"figure_{name}"
        columns[name] = _series(values, kind).take(codes).reset_index(drop=True)
    return pd.DataFrame(columns)


def _series(values: list[Any], kind: str) -> "pd.Series[Any]":
    if kind == "Int64" and any(value and abs(value) >= 2**63 for value in values):
        kind = "object"  # Python's integers, which stay exact
    if kind in ("Int64", "UInt64"):  # built in two parts, so that no value passes through a float
        numbers = pd.Series([value or 0 for value in values], dtype=kind.lower()).astype(kind)  # type: ignore[call-overload]
        return numbers.mask(pd.Series([value is None for value in values], dtype=bool))
    return pd.Series(values, dtype=kind)
