"""Results CSVs as a data frame, also after a spreadsheet, a `cat` or a crash has had them."""

import codecs
import contextlib
import csv
import functools
import itertools
import operator
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from solverlab.solvers.errors import InputError, shown
from solverlab.solvers.io.files import decode, read_bytes

from . import reader_cells as cells
from .paths import Paths, files
from .row import BLANK, COLUMNS, FORMAT, unescaped
from .spread import spread, typed

MAX_BYTES = 256 * 2**20
MAX_LINE_LENGTH = 2**20
MAX_FIGURES = 100

_REQUIRED = ("task", "instance", "solver", "status", "seconds")
_DELIMITERS = ",;\t|"
_BLANKS = ("na", "n/a", "nan", "<na>", "null")  # for a number, as R writes them

# Each column's parser and dtype. The rest are text.
_KINDS: dict[str, tuple[Callable[[str], Any], str]] = {
    **dict.fromkeys(("format", "case", "case_rows", "sample"), (cells.whole, "int64")),
    **dict.fromkeys(("threads", "jobs"), (cells.whole, "int64")),
    **dict.fromkeys(("size", "iterations", "peak_bytes", "cores"), (cells.whole, "Int64")),
    **dict.fromkeys(("worker", "round"), (cells.whole, "Int64")),
    **dict.fromkeys(("seconds", "time_limit"), (cells.seconds, "float64")),
    **dict.fromkeys(("warmup_seconds", "startup_seconds"), (cells.seconds, "float64")),
    **dict.fromkeys(("keys", "figures", "params"), (cells.json_object, "str")),
    **dict.fromkeys(("remembers", "calls_lab", "random"), (cells.truth, "bool")),
    **dict.fromkeys(("task", "solver"), (cells.name, "str")),
    "nodes": (functools.partial(cells.whole, limit=10**100), "Int64"),
    "seed": (functools.partial(cells.whole, limit=2**64), "UInt64"),
    "status": (cells.status, "str"),
    "answer": (cells.answer, "str"),
    "dirty": (cells.truth, "boolean"),
}


@dataclass
class Results:
    """The rows of some files, and what a frame has no place for."""

    frame: pd.DataFrame  # with the file's columns alone
    folders: Sequence[Path | None]  # for each row, the folder that its picture is relative to
    notes: list[str]  # lines that were left out


def load(*paths: Paths) -> pd.DataFrame:
    """Results as a tidy data frame: one row a sample, and a column for each figure, key and
    parameter.

    Takes CSV files, folders of them, or lists of either. With none, it loads the newest run in
    `results/`. A last line that a crash cut short is left out, with a warning.
    """
    results = read(*paths)
    for note in results.notes:
        warnings.warn(note, stacklevel=2)
    frame = spread(results.frame)
    folders = dict(zip(frame["run"], results.folders, strict=True))
    frame.attrs["folders"] = {run: os.path.abspath(path) for run, path in folders.items() if path}
    return frame


def read(*paths: Paths) -> Results:
    rows: list[tuple[Any, ...]] = []
    folders: list[Path] = []
    notes: list[str] = []
    for path in files(*paths):
        rows.extend(_rows(_text(path), path, notes))
        folders.extend([path.parent] * (len(rows) - len(folders)))
    return Results(_frame(rows), folders, notes)


def from_frame(frame: pd.DataFrame) -> Results:
    """Rows that a user has loaded, and perhaps filtered, joined or made by other means."""
    known = frame[[name for name in COLUMNS if name in frame]].reset_index(drop=True)
    if not known.dtypes.equals(_frame([]).dtypes):
        known = _frame(list(_rows(known.to_csv(index=False), "the data frame", [])))
    folders = {run: Path(folder) for run, folder in frame.attrs.get("folders", {}).items()}
    return Results(known, [folders.get(run) for run in known["run"]], [])


def _text(path: Path) -> str:
    data = read_bytes(path, MAX_BYTES)
    with contextlib.suppress(UnicodeDecodeError):  # a crash may have cut a letter in half
        data = data[: codecs.utf_8_decode(data, "strict", b"\0" in data[:4])[1]]
    try:
        return decode(data).rstrip("\0")
    except InputError as error:
        raise InputError(f"{path} is no results CSV: {error}") from None


def _rows(text: str, path: Path | str, notes: list[str]) -> Iterator[tuple[Any, ...]]:
    """Concatenated files have several headers, and what stands above the first is a title."""
    header = 0, ""  # the latest one's line and delimiter

    def header_of(numbered: tuple[int, str]) -> tuple[int, str]:
        nonlocal header
        number, line = numbered
        if len(line) > MAX_LINE_LENGTH + 1:
            limit = f"the limit of {MAX_LINE_LENGTH:,} characters"
            raise InputError(f"{path}, line {number}: longer than {limit}")
        header = (number, found) if (found := _delimiter(line)) else header
        return header

    for (start, delimiter), lines in itertools.groupby(_lines(text), header_of):
        if start:
            yield from _table((line for _, line in lines), delimiter, path, start, notes)
    if not header[0]:
        raise InputError(f"{path} is no results CSV: no line names {', '.join(_REQUIRED)}")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    start = text[:30]  # `cat` glues the next header to a last line with no end
    for number, line in enumerate(re.finditer(r".*\n|.+", text), start=1):
        glued = line[0].find(start, 1)
        if glued > 0 and _delimiter(line[0][glued:]):
            yield from ((number, line[0][:glued]), (number, line[0][glued:]))
        else:
            yield number, line[0]


def _delimiter(line: str) -> str:
    """A header's delimiter, or nothing for any other line."""
    start = line[:20_000].lower()
    for delimiter in _DELIMITERS if "status" in start or "format" in start else "":
        names = set(_names(next(csv.reader([start], delimiter=delimiter))))
        known = names.intersection(COLUMNS)
        if known & {"status", "format"} and len(known) >= max(3, len(names) / 10):
            return delimiter
    return ""


def _names(header: list[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip(" \"'\xa0").lower()) for cell in header]


def _table(
    lines: Iterable[str], delimiter: str, path: Path | str, start: int, notes: list[str]
) -> Iterator[tuple[Any, ...]]:
    """The rows under one header, with their values in the order of COLUMNS."""
    records = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    short = ""  # a row with too few cells, which is forgiven only as the last
    try:
        names = _names(next(records))
        places = [names.index(name) if name in names else -1 for name in COLUMNS]
        pick, needed = operator.itemgetter(*places), max(places) + 1
        columns = [_Column(name, FORMAT if "params" in names else 1) for name in COLUMNS]
        check = functools.cache(lambda cell: _check_version(columns[0][cell], names))
        for record in records:
            if not any(map(str.strip, record)) or _is_comment(record, names):
                continue
            if short:
                raise InputError(short)
            if len(record) < needed:
                line = start + records.line_num - 1
                short = f"{path}, line {line}: only {len(record)} of {len(names)} cells"
                continue
            picked = pick([*record, ""])  # a missing column reads the last
            check(picked[0])
            if any(record[len(names) :]):
                raise ValueError(f"{len(record)} cells, but the header has {len(names)}")
            yield tuple(map(operator.getitem, columns, picked))
    except InputError:
        raise
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}, line {start + records.line_num - 1}: {error}") from None
    if short:
        notes.append(f"{short}; it was cut short and is left out")


def _is_comment(record: list[str], names: list[str]) -> bool:
    """A solver may be called `#1`, so the sign alone makes no comment."""
    if not record[0].startswith("#") or any("\n" in cell for cell in record):
        return False
    row = dict(zip(names, map(str.strip, record), strict=False))
    return (
        row.get("status", "").lower() not in cells.STATUSES
        and not row.get("seconds", "")[:1].isdigit()
    )


class _Column(dict[str, Any]):
    """A column's values by their spelling, so that each is parsed and stored once."""

    def __init__(self, name: str, version: int) -> None:
        self.name, self.version = name, version
        self.parse = _KINDS[name][0] if name in _KINDS else str
        self.is_text = self.parse in (str, cells.name, cells.status, cells.answer)

    def __missing__(self, cell: str) -> Any:
        text = cell.strip()
        try:
            value = self.parse("" if not self.is_text and text.lower() in _BLANKS else text)
        except ValueError as error:
            raise ValueError(f"{self.name} {shown(cell)} {error}") from None
        value = unescaped(value, self.version) if self.is_text else value
        return self.setdefault(cell, getattr(BLANK, self.name) if value is None else value)


def _check_version(version: int, names: list[str]) -> None:
    if version > FORMAT:
        raise ValueError(
            f"format version {version} is newer than this solverlab's {FORMAT}; upgrade solverlab"
        )
    for name in COLUMNS:
        if name in _REQUIRED and name not in names:
            raise ValueError(f"the header has no column {name!r}")
        if names.count(name) > 1:
            raise ValueError(f"the header has the column {name!r} twice")


def _frame(rows: list[tuple[Any, ...]]) -> pd.DataFrame:
    table = np.array(rows, object).reshape(-1, len(COLUMNS))
    kinds = {name: _KINDS[name][1] if name in _KINDS else "str" for name in COLUMNS}
    frame = pd.DataFrame(
        {name: typed(table[:, n], kinds[name]) for n, name in enumerate(COLUMNS)}, copy=False
    )
    names = {name for text in frame["figures"].unique() for name in cells.numbers_in(text)}
    if len(names) > MAX_FIGURES:
        raise InputError(f"the results have {len(names):,} figures; the limit is {MAX_FIGURES}")
    return frame
