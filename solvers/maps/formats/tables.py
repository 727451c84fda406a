"""A number for each tile, as `numpy.save` writes them or in a CSV."""

import csv
import io
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, shown
from ...io.files import decode
from ...io.literals import literal, under_key
from ..scenario import Costs, check_size

_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def is_array(data: bytes) -> bool:
    return data.startswith(np.lib.format.MAGIC_PREFIX)


def parse_array(data: bytes) -> NDArray[Any]:
    try:
        return np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise InputError(f"it is no array of numbers: {error}") from None


def parse_costs(data: bytes) -> object:
    if is_array(data):
        return parse_array(data)
    text = decode(data)
    if (value := literal(text)) is not None:
        return under_key(value, "table of costs", ("costs", "cost", "weights"))
    return _parse_table(text)


def costs_text(costs: Costs) -> bytes:
    """Every digit, and `inf` for a wall."""
    rows = (",".join(repr(cost).removesuffix(".0") for cost in row.tolist()) for row in costs)
    return "".join(row + "\n" for row in rows).encode()


def _parse_table(text: str) -> list[Costs]:
    lines = [
        (number, line.strip(" "))
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip(" \t,;") and not line.lower().startswith(("#", "sep="))
    ]
    if not lines:
        raise InputError("it holds no costs")
    mark = next((mark for mark in ";\t," if mark in lines[0][1]), None)
    rows: list[Costs] = []
    for number, line in lines:
        line = line.rstrip(mark)
        cells = next(csv.reader([line], delimiter=mark)) if mark else line.split()
        check_size(len(cells), len(lines))
        if rows and len(cells) != len(rows[0]):
            counts = f"{len(cells):,} costs, and line {lines[0][0]} has {len(rows[0]):,}"
            raise InputError(f"line {number} has {counts}")
        try:
            rows.append(np.array(cells, np.float64))
        except ValueError:
            rows.append(np.array([_number(cell.strip(), number, mark) for cell in cells]))
    return rows


def _number(cell: str, line: int, mark: str | None) -> float:
    """Spreadsheets that write a decimal comma put semicolons between their cells."""
    if mark != ";" and _THOUSANDS.fullmatch(cell):
        readings = f"{cell.replace(',', '.')} or {cell.replace(',', '')}"
        raise InputError(f"line {line}: {shown(cell)} could be {readings}")
    try:
        return float(cell.replace(",", ".").replace("∞", "inf"))
    except ValueError:
        what = shown(cell) if cell else "an empty cell"
        raise InputError(
            f"line {line}: {what} is not a cost; a table has numbers alone, with inf for a wall"
        ) from None
