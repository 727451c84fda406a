"""Results CSVs as a data frame, also after a spreadsheet, a `cat` or a crash has had them.

A text is cut into tables, one for each header. Each distinct spelling in a table's column is then
read once, and the table as a whole settles its decimal mark and its spelling of an empty cell.
"""

import codecs
import contextlib
import csv
import functools
import itertools
import json
import math
import operator
import os
import re
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from solverlab.solvers.errors import InputError, shown
from solverlab.solvers.instances import current_name
from solverlab.solvers.interface import Status
from solverlab.solvers.io.files import decode, read_bytes

from .paths import Paths, files
from .row import BLANK, COLUMNS, FORMAT, unescaped

MAX_BYTES = 256 * 2**20
MAX_LINE_LENGTH = 2**20
MAX_FIGURES = 100
MAX_NAMES = 100  # of figures, of keys and of parameters that get columns; the rest stay JSON

_REQUIRED = ("task", "instance", "solver", "status", "seconds")
_DELIMITERS = ",;\t|"
_STATUSES = get_args(Status)
_MISSING = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>", "NULL", "null")
_TRUE = ("true", "1", "1.0", "yes", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro")
_FALSE = ("false", "0", "0.0", "no", "falsch", "faux", "falso", "onwaar")
_NUMBER = {  # by its decimal mark: the whole part, a thousands separator, and the rest
    mark: re.compile(
        rf"(?=\D?\d)(\d*|[1-9]\d{{0,2}}([{other}'\u2019_\s])\d{{3}}(?:\2\d{{3}})*)"
        rf"((?:[{mark}]\d*)?(?:[eE][+-]?\d{{1,3}})?)"
    )
    for mark, other in (".,", ",.")
}
_ROUNDED_FROM = 10**11  # a spreadsheet shows, and saves, 123456789012 as 1.23457E+11
_LARGEST = 1e100  # leaves room to multiply figures without overflow
_RETYPED = str.maketrans("\u2010\u2011\u2013\u2014\u2212\u2018\u2019“”×", "-----''\"\"x")
_RETYPED |= {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}  # full-width forms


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
    frame = _spread(results.frame)
    folders = dict(zip(frame["run"], results.folders, strict=True))
    frame.attrs["folders"] = {run: os.path.abspath(path) for run, path in folders.items() if path}
    return frame


def read(*paths: Paths) -> Results:
    notes: list[str] = []
    tables = [(path, rows) for path in files(*paths) for rows in _tables(_text(path), path, notes)]
    folders = [folder for path, rows in tables for folder in [path.parent] * len(rows)]
    return Results(_frame(rows for _, rows in tables), folders, notes)


def from_frame(frame: pd.DataFrame) -> Results:
    """Rows that a user has loaded, and perhaps filtered, joined or made by other means."""
    known = frame[[name for name in COLUMNS if name in frame]].reset_index(drop=True)
    if not known.dtypes.equals(_frame([]).dtypes):
        known = _frame(_tables(known.to_csv(index=False), "the data frame", []))
    join_look_alikes(known)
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


def _tables(text: str, path: Path | str, notes: list[str]) -> Iterator[NDArray[Any]]:
    """Concatenated files have several headers. Above the first may stand a title, but no row."""
    header = 0, ""  # the latest one's line and delimiter

    def header_of(numbered: tuple[int, str]) -> tuple[int, str]:
        nonlocal header
        number, line = numbered
        if len(line) > MAX_LINE_LENGTH + 1:
            limit = f"the limit of {MAX_LINE_LENGTH:,} characters"
            raise InputError(f"{path}, line {number}: longer than {limit}")
        header = (number, found) if (found := _delimiter(line)) else header
        return header

    stray = None
    for (start, delimiter), lines in itertools.groupby(_lines(text), header_of):
        if not start:
            stray = next((n for n, line in lines if _is_row(line)), 0)
        elif stray:
            raise InputError(f"{path}, line {stray}: a row stands above the header, line {start}")
        else:
            yield _Table((line for _, line in lines), delimiter, path, start, notes).values()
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
    return [re.sub(r"[ -]+", "_", _look(cell).strip(" \"'").lower()) for cell in header]


def _is_row(line: str) -> bool:
    cells = [cell.strip(' "\n') for cell in re.split(f"[{_DELIMITERS}]", line.lower())]
    return sum(map(bool, cells)) >= len(_REQUIRED) - 1 and not set(cells).isdisjoint(_STATUSES)


def _is_comment(record: list[str], names: list[str]) -> bool:
    """A solver may be called `#1`, so the sign alone makes no comment."""
    if not record[0].startswith("#") or any("\n" in cell for cell in record):
        return False
    row = dict(zip(names, map(str.strip, record), strict=False))
    return (
        row.get("status", "").lower() not in _STATUSES and not row.get("seconds", "")[:1].isdigit()
    )


class _Table:
    """The rows under one header. A cell is kept as the number of its spelling in its column."""

    def __init__(
        self, lines: Iterable[str], delimiter: str, path: Path | str, start: int, notes: list[str]
    ) -> None:
        self.path, self.usual_mark = path, "," if delimiter == ";" else "."
        self.spellings = {
            name: defaultdict[str, int](itertools.count().__next__) for name in COLUMNS
        }
        records = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows, short = [], ""  # a row with too few cells is forgiven only as the last
        try:
            self.names = names = _names(next(records))
            places = [names.index(name) if name in names else -1 for name in COLUMNS]
            pick, needed = operator.itemgetter(*places), max(places) + 1
            check = functools.cache(self._check_layout)
            for record in records:
                line = start + records.line_num - 1
                if not any(map(str.strip, record)) or _is_comment(record, names):
                    continue
                if short:
                    raise InputError(short)
                if len(record) < needed:
                    short = f"{path}, line {line}: only {len(record)} of {len(names)} cells"
                    continue
                picked = pick([*record, ""])  # a missing column reads the last
                check(picked[0])
                if any(record[len(names) :]):
                    raise ValueError(f"{len(record)} cells, but the header has {len(names)}")
                rows.append((*map(operator.getitem, self.spellings.values(), picked), line))
        except InputError:
            raise
        except (ValueError, csv.Error) as error:
            raise InputError(f"{path}, line {start + records.line_num - 1}: {error}") from None
        *codes, self.lines = np.array(rows, np.int32).reshape(-1, len(COLUMNS) + 1).T
        self.codes = dict(zip(COLUMNS, codes, strict=True))
        if short:
            notes.append(f"{short}; it was cut short and is left out")

    def _check_layout(self, version: str) -> None:
        if version.strip().isdecimal() and int(version) > FORMAT:
            newer = f"format version {int(version)} is newer than this solverlab's {FORMAT}"
            raise ValueError(f"{newer}; upgrade solverlab")
        for name in COLUMNS:
            if name in _REQUIRED and name not in self.names:
                raise ValueError(f"the header has no column {name!r}")
            if self.names.count(name) > 1:
                raise ValueError(f"the header has the column {name!r} twice")

    def _fault(self, name: str, cell: str, cause: object) -> InputError:
        line = self.lines[np.argmax(self.codes[name] == self.spellings[name][cell])]
        return InputError(f"{self.path}, line {line}: {name} {shown(cell)} {cause}")

    def values(self) -> NDArray[Any]:
        """Its rows, with their values in the order of COLUMNS."""
        given = {name: set(self.spellings[name]) for name in COLUMNS if name in self.names}
        # NA is a name like any other only in a table that leaves its empty cells empty.
        says_na = not any("" in cells for cells in given.values()) or any(
            cells.intersection(_MISSING) for name, cells in given.items() if name in _NUMBERS
        )
        numbers, version = self._numbers(), FORMAT if "params" in given else 1
        table = np.empty((len(self.lines), len(COLUMNS)), object)
        for place, name in enumerate(COLUMNS):
            parse, dtype = _KINDS.get(name, (str, "str"))
            is_text = dtype == "str" and parse not in (_json_object, _curve)
            missing = _MISSING if not is_text or (says_na and name not in _REQUIRED) else ()
            values = []
            for cell in self.spellings[name]:
                try:
                    text = "" if cell.strip() in missing else cell.strip()
                    value = numbers[name].get(cell) if name in _NUMBERS else parse(text)
                except ValueError as error:
                    raise self._fault(name, cell, error) from None
                value = getattr(BLANK, name) if value is None else value
                values.append(unescaped(value, version) if is_text else value)
            table[:, place] = np.array(values, object)[self.codes[name]]
        return table

    def _numbers(self) -> dict[str, dict[str, Any]]:
        """Each column's numbers by their spelling. Those that fit one decimal mark alone, such as
        0.5 or 1,234.5, settle those that fit both, such as 1,234."""
        readings = {}
        for name in _NUMBERS:
            for cell in self.spellings[name]:
                try:
                    if cell.strip() and cell.strip() not in _MISSING:
                        readings[name, cell] = _readings(cell, _KINDS[name][0])
                except ValueError as error:
                    raise self._fault(name, cell, error) from None
        marks = {mark for each in readings.values() if len(each) == 1 for mark in each}
        numbers: dict[str, dict[str, Any]] = {name: {} for name in _NUMBERS}
        for (name, cell), each in readings.items():
            settled = marks or {self.usual_mark}.intersection(cell) or set(each)
            value, *others = sorted({each[mark] for mark in settled if mark in each})
            is_grouped = any(mark in cell and mark not in each for mark in ".,")
            if others or (is_grouped and len(marks) > 1):
                clash = "disagrees with others on the decimal mark"
                cause = f"could be {value:g} or {others[0]:g}" if others else clash
                raise self._fault(name, cell, f"{cause}; save it with no thousands separators")
            numbers[name][cell] = value
        return numbers


# A cell's parser returns its value, or raises ValueError with the rest of "<column> <cell> ...".


def _readings(cell: str, parse: Callable[[Decimal], Any]) -> dict[str, Any]:
    """A number's value under each decimal mark that fits it."""
    readings, fault = {}, ValueError("is not a number from 0 up")
    text = cell.strip().removeprefix("'")
    for mark, pattern in _NUMBER.items():
        if len(text) <= 140 and (number := pattern.fullmatch(text)):
            digits = number[1].replace(number[2] or " ", "") + number[3].replace(",", ".")
            try:
                readings[mark] = parse(Decimal(digits))
            except ValueError as error:
                fault = error
    if not readings:
        raise fault
    return readings


def _whole(number: Decimal, limit: int = 2**63) -> int:
    if number != number.to_integral():
        raise ValueError("is not a whole number")
    if number >= _ROUNDED_FROM and len(number.as_tuple().digits) <= number.adjusted():
        raise ValueError("has lost digits in a spreadsheet; use the original file")
    if number >= limit:
        raise ValueError("is too large")
    return int(number)


def _seconds(number: Decimal) -> float:
    if number > 10**12:
        raise ValueError("is too large")
    return float(number)


def _name(cell: str) -> str:
    if not cell:
        raise ValueError("is empty")
    return cell


def _status(cell: str) -> str:
    if (status := _look(cell).lower()) not in _STATUSES:
        raise ValueError(f"is none of {', '.join(_STATUSES)}")
    return status


def _truth(cell: str) -> bool | None:
    if cell and cell.lower() not in _TRUE + _FALSE:
        raise ValueError("is neither true nor false")
    return cell.lower() in _TRUE if cell else None


def _answer(cell: str) -> str:
    """Text, since a count may have any length. A count comes back as plain digits."""
    if re.fullmatch(r"[0-9]+(_[0-9]{3})*", cell):
        return cell.replace("_", "")
    if re.fullmatch(r"[0-9]+[.,]0|[0-9]([.,][0-9]+)?[eE]\+[0-9]{1,2}", cell):
        return str(_whole(Decimal(cell.replace(",", ".")), 10**100))
    return cell


def _json_object(cell: str) -> str:
    """The text of a JSON object, once it is known to be one."""
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(json.loads(cell or "{}"), dict):
            return cell or "{}"
    raise ValueError("is not a JSON object")


def _curve(cell: str) -> str:
    """The text of a list of [seconds, cost], once it is known to be one."""
    with contextlib.suppress(ValueError, TypeError, OverflowError, RecursionError):
        points = json.loads(cell or "[]")
        if type(points) is list and all(
            at >= 0 and math.isfinite(at + cost) for at, cost in points
        ):
            return cell
    raise ValueError("is not a JSON list of [seconds, cost]")


# Each column's parser and dtype. The rest are text.
_KINDS: dict[str, tuple[Callable[[Any], Any], str]] = {
    **dict.fromkeys(("format", "case", "case_rows", "sample"), (_whole, "int64")),
    **dict.fromkeys(("threads", "jobs"), (_whole, "int64")),
    **dict.fromkeys(("size", "iterations", "peak_bytes", "cores"), (_whole, "Int64")),
    **dict.fromkeys(("worker", "round"), (_whole, "Int64")),
    **dict.fromkeys(("seconds", "time_limit"), (_seconds, "float64")),
    **dict.fromkeys(("warmup_seconds", "startup_seconds"), (_seconds, "float64")),
    **dict.fromkeys(("keys", "figures", "params"), (_json_object, "str")),
    **dict.fromkeys(("remembers", "calls_lab", "random", "varies"), (_truth, "bool")),
    **dict.fromkeys(("task", "solver"), (_name, "str")),
    "nodes": (functools.partial(_whole, limit=10**100), "Int64"),
    "seed": (functools.partial(_whole, limit=2**64), "UInt64"),
    "status": (_status, "str"),
    "answer": (_answer, "str"),
    "curve": (_curve, "str"),
    "dirty": (_truth, "boolean"),
}
_NUMBERS = [name for name, (_, dtype) in _KINDS.items() if dtype.endswith("64")]


def _frame(tables: Iterable[NDArray[Any]]) -> pd.DataFrame:
    table = np.vstack([np.empty((0, len(COLUMNS)), object), *tables])
    kinds = {name: _KINDS[name][1] if name in _KINDS else "str" for name in COLUMNS}
    frame = pd.DataFrame(
        {name: _typed(table[:, n], kinds[name]) for n, name in enumerate(COLUMNS)}, copy=False
    )
    names = {name for text in frame["figures"].unique() for name in numbers_in(text)}
    if len(names) > MAX_FIGURES:
        raise InputError(f"the results have {len(names):,} figures; the limit is {MAX_FIGURES}")
    frame["instance"] = _typed([*map(current_name, frame["task"], frame["instance"])], "str")
    join_look_alikes(frame)
    return frame


def join_look_alikes(*frames: pd.DataFrame) -> None:
    """Give labels that look the same their plainest spelling, unless their rows tell them apart."""
    identities = {"instance": "keys", "solver": "plugin", "task": "", "race": "", "cpu": ""}
    for name, identity in identities.items():
        alike = defaultdict(list)
        for label in dict.fromkeys(label for frame in frames for label in frame[name].unique()):
            alike[_look(label)].append(label)
        for labels in (labels for labels in alike.values() if len(labels) > 1):
            rows = pd.concat(frame[frame[name].isin(labels)] for frame in frames)
            if len({*rows.get(identity, ())} - {"", "{}"}) < 2:
                plainest = min(labels, key=lambda label: len(label.encode(errors="replace")))
                for frame in frames:
                    frame[name] = frame[name].mask(frame[name].isin(labels), plainest)


def _look(label: str) -> str:
    """One text for all that differ only in what a reader does not see."""
    letters = unicodedata.normalize("NFC", re.sub(r"\x1b\[[\d;]*m|\0", "", label))
    seen = "".join(each for each in letters if unicodedata.category(each) != "Cf")
    return " ".join(seen.translate(_RETYPED).split())


def numbers_in(figures: str) -> dict[str, Any]:
    """The figures that are numbers, which all are unless another program wrote the file."""
    return {
        key: value + 0  # true counts as 1
        for key, value in json.loads(figures).items()
        if isinstance(value, int | float) and abs(value) < _LARGEST and math.isfinite(value)
    }


def _spread(frame: pd.DataFrame) -> pd.DataFrame:
    """With a column for each figure, key and parameter, which claim their names in that order."""
    columns = dict(frame.items())
    for source in ("figures", "keys", "params"):
        codes, spellings = pd.factorize(frame[source])
        objects = [numbers_in(s) if source == "figures" else json.loads(s) for s in spellings]
        for name in itertools.islice(dict.fromkeys(itertools.chain(*objects)), MAX_NAMES):
            values = [each.get(name) for each in objects]
            while name in columns:
                name = f"{source[:-1]}_{name}"
            columns[name] = _typed(values, _dtype(values)).take(codes).set_axis(frame.index)
    return pd.DataFrame(columns)


def _dtype(values: list[Any]) -> str:
    kinds = {type(value) for value in values if value is not None}
    if kinds == {int, float}:
        return "float64"
    dtypes = {int: "Int64", float: "float64", bool: "boolean", str: "str"}
    return dtypes.get(kinds.pop(), "object") if len(kinds) == 1 else "object"


def _typed(values: Any, dtype: str) -> "pd.Series[Any]":
    """By way of objects, so that no integer passes through a float."""
    exact = pd.Series(values, dtype=object)
    try:
        return exact.astype(pd.api.types.pandas_dtype(dtype))
    except (OverflowError, TypeError):
        return exact  # Python's integers have no limit
