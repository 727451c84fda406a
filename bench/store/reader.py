"""Results CSVs as a data frame, also after a spreadsheet, a `cat` or a crash has had them."""

import codecs
import contextlib
import csv
import functools
import itertools
import operator
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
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


def _rows(path: Path, notes: list[str]) -> Iterator[tuple[Any, ...]]:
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

    for (start, delimiter), lines in itertools.groupby(_lines(path), header_of):
        if start:
            yield from _table((line for _, line in lines), delimiter, path, start, notes)
    if not header[0]:
        raise InputError(f"{path} is no results CSV: no line names {', '.join(_REQUIRED)}")


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    data = read_bytes(path, MAX_BYTES)
    with contextlib.suppress(UnicodeDecodeError):  # a crash may have cut a letter in half
        data = data[: codecs.utf_8_decode(data, "strict", b"\0" in data[:4])[1]]
    try:
        text = decode(data).rstrip("\0")
    except InputError as error:
        raise InputError(f"{path} is no results CSV: {error}") from None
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
    lines: Iterable[str], delimiter: str, path: Path, start: int, notes: list[str]
) -> Iterator[tuple[Any, ...]]:
    """The rows under one header, with their values in the order of COLUMNS."""
    records = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    short = ""  # a row with too few cells, which is forgiven only as the last
    try:
        names = _names(next(records))
        places = [names.index(name) if name in names else -1 for name in COLUMNS]
        pick, needed = operator.itemgetter(*places), max(places) + 1
        # Each spelling is parsed and stored once.
        parsers = [functools.cache(functools.partial(_value, name)) for name in COLUMNS]
        check = functools.cache(lambda cell: _check_version(parsers[0](cell), names))
        for record in records:
            if not any(map(str.strip, record)) or record[0].startswith("#"):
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
            yield tuple(map(operator.call, parsers, picked))
    except InputError:
        raise
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}, line {start + records.line_num - 1}: {error}") from None
    if short:
        notes.append(f"{short}; it was cut short and is left out")


def _value(name: str, cell: str) -> Any:
    parse = _KINDS.get(name, (cells.text,))[0]
    is_text = parse in (cells.text, cells.name, cells.status, cells.answer)
    is_blank = not is_text and cell.strip().lower() in ("na", "n/a", "nan", "<na>", "null")
    try:
        value = parse("" if is_blank else cell.strip())
    except ValueError as error:
        raise ValueError(f"{name} {shown(cell)} {error}") from None
    return getattr(_BLANK, name) if value is None else value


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
    try:
        return pd.Series(values, dtype=object).astype(kind)  # type: ignore[call-overload,no-any-return]
    except (OverflowError, TypeError):
        return pd.Series(values, dtype=object)  # Python's integers, which stay exact
