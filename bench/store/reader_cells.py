"""One cell of a results CSV, as we spell it or as a spreadsheet gave it back.

Each parser returns the value, or raises ValueError with the rest of "<column> <cell> ...".
"""

import json
import math
import re
from decimal import Decimal
from typing import Any, get_args

from solverlab.solvers.interface import Status

STATUSES = get_args(Status)
_TRUE = ("true", "1", "1.0", "yes", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro")
_FALSE = ("false", "0", "0.0", "no", "falsch", "faux", "falso", "onwaar")
_DIGITS = re.compile(r"[0-9]+(_[0-9]{3})*")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,.'\s])[0-9]{3}(\1[0-9]{3})*")
_DECIMAL = re.compile(r"([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,3})?")
_ROUNDED_FROM = 10**11  # a spreadsheet shows, and saves, 123456789012 as 1.23457E+11
_LARGEST = 1e100  # leaves room to multiply figures without overflow


def name(cell: str) -> str:
    if not cell:
        raise ValueError("is empty")
    return cell


def status(cell: str) -> str:
    if cell.lower() not in STATUSES:
        raise ValueError(f"is none of {', '.join(STATUSES)}")
    return cell.lower()


def whole(cell: str, limit: int = 2**63) -> int | None:
    cell = cell.removeprefix("'")
    if not cell:
        return None
    if len(cell) < 19 and cell.isascii() and cell.isdigit():
        return int(cell)
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,]000", cell):
        raise ValueError("could be in units or in thousands; save it as a plain number")
    if _DIGITS.fullmatch(cell) or _GROUPED.fullmatch(cell):
        cell = re.sub(r"[^0-9]", "", cell)
    number = Decimal(cell.replace(",", ".")) if _DECIMAL.fullmatch(cell) else None
    if number is None or number != number.to_integral():
        raise ValueError("is not a whole number")
    if number >= _ROUNDED_FROM and len(number.as_tuple().digits) <= number.adjusted():
        raise ValueError("has lost digits in a spreadsheet; use the original file")
    if number >= limit:
        raise ValueError("is too large")
    return int(number)


def seconds(cell: str) -> float | None:
    if not cell:
        return None
    if not _DECIMAL.fullmatch(cell[:100]) or len(cell) > 100:
        raise ValueError("is not a number of seconds")
    number = float(cell.replace(",", "."))
    if number > 1e12:
        raise ValueError("is too large")
    return number


def truth(cell: str) -> bool | None:
    if cell and cell.lower() not in _TRUE + _FALSE:
        raise ValueError("is neither true nor false")
    return cell.lower() in _TRUE if cell else None


def answer(cell: str) -> str:
    """Text, since a count may have any length. A count comes back as plain digits."""
    if _DIGITS.fullmatch(cell):
        return cell.replace("_", "")
    if re.fullmatch(r"[0-9]+[.,]0|[0-9]([.,][0-9]+)?[eE]\+[0-9]{1,2}", cell):
        return str(whole(cell, 10**100))
    return cell


def json_object(cell: str) -> str:
    """The text of a JSON object, once it is known to be one."""
    try:
        value = json.loads(cell or "{}")
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise ValueError("is not a JSON object")
    return cell or "{}"


def numbers_in(figures: str) -> dict[str, Any]:
    """The figures that are numbers, which all are unless another program wrote the file."""
    return {
        key: value + 0  # true counts as 1
        for key, value in json.loads(figures).items()
        if isinstance(value, int | float) and abs(value) < _LARGEST and math.isfinite(value)
    }
