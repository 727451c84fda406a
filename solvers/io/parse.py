"""Values as people type them, on the command line, in a suite or in a config."""

import hashlib
import numbers
import re
import secrets
from collections.abc import Iterable
from typing import cast

from ..errors import InputError, shown

_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "y": True, "t": True}
_TRUTHS |= {"false": False, "no": False, "off": False, "0": False, "n": False, "f": False}
_WHOLE = re.compile(r"[+-]?[0-9]{1,40}(_[0-9]{3}){0,12}")
_UNITS = {"": 1, "k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


def integer(name: str, value: object, low: int, high: int) -> int:
    """A whole number from `low` to `high`."""
    number = _whole(value)
    if number is None:
        raise InputError(f"{name} must be a whole number, not {shown(value)}")
    if not low <= number <= high:
        raise InputError(f"{name} must be from {low:,} to {high:,}, not {shown(number)}")
    return number


def real(name: str, value: object, low: float, high: float) -> float:
    """A number from `low` to `high`."""
    try:
        number = float(str(value))
    except ValueError:
        raise InputError(f"{name} must be a number, not {shown(value)}") from None
    if not low <= number <= high:
        raise InputError(f"{name} must be from {low:g} to {high:g}, not {shown(value)}")
    return number


def seconds(name: str, value: object) -> float:
    """A time limit."""
    return real(name, value, 1e-6, 1e7)


def percentage(name: str, value: object) -> float:
    """A share, from `5%`, `5` or `0.05`: a bare number below 1 is the share itself."""
    text = str(value).strip()
    number = real(name, text.removesuffix("%"), 0.001, 1000)
    return number / 100 if text.endswith("%") or number >= 1 else number


def boolean(name: str, value: object) -> bool:
    truth = _TRUTHS.get(str(value).strip().lower())
    if truth is None:
        raise InputError(f"{name} must be true or false, not {shown(value)}")
    return truth


def pair(name: str, value: object, form: str) -> tuple[int, int]:
    """Two whole numbers, such as `3,4`, `(3, 4)` or `[3, 4]`. `form` names them in the error."""
    parts = _two(value.strip().strip("()[]{} ") if isinstance(value, str) else value, r"[,;]|\s")
    if parts is None:
        raise InputError(f"{name} must be two whole numbers as {form}, not {shown(value)}")
    return parts


def board(value: object, max_squares: int) -> tuple[int, int]:
    """Rows and columns, from `5x6`, `(5, 6)`, or `8` for a square."""
    side = _whole(value)
    parts = _two(value, "[xX×*,]") if side is None else (side, side)
    if parts is None:
        raise InputError(f"board must be rows x columns, such as 8x8, not {shown(value)}")
    rows, cols = parts
    name = f"{shown(rows)}x{shown(cols)}"
    if rows < 1 or cols < 1:
        raise InputError(f"a {name} board has no squares: each side must be at least 1")
    if rows * cols > max_squares:
        raise InputError(f"a {name} board is past the limit of {max_squares:,} squares")
    return rows, cols


def byte_size(name: str, value: object, least: str = "1M") -> int:
    """An amount of memory: a number of bytes, or `512M`, `2 GiB` and the like (powers of 1024)."""
    match = re.fullmatch(
        r"([0-9]{1,18}(?:\.[0-9]+)?) *([kmgt]?)(?:i?b)?", str(value).strip().lower()
    )
    size = int(float(match[1]) * _UNITS[match[2]]) if match else 0
    if size < int(least[:-1]) * _UNITS[least[-1].lower()]:
        raise InputError(
            f"{name} must be a size of at least {least}, such as 2G, not {shown(value)}"
        )
    return size


def seed(value: object) -> int:
    """A 64-bit seed: a fresh one for None, and a fixed one for any word or outsize number."""
    if value is None:
        return secrets.randbits(32)
    number = _whole(value)
    if number is not None and 0 <= number < 2**64:
        return number
    text = str(value).strip() if number is None else hex(number)
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:8], "big")


def _whole(value: object) -> int | None:
    if type(value) is int:
        return value
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return int(value)
    if isinstance(value, str) and _WHOLE.fullmatch(value.strip()):
        return int(value)
    return None


def _two(value: object, separator: str) -> tuple[int, int] | None:
    if isinstance(value, str):
        value = re.split(rf"\s*(?:{separator})\s*", value.strip()[:200])
    elif getattr(value, "shape", None) == (2,):  # an array, without the cost of importing numpy
        value = list(cast(Iterable[object], value))
    if not isinstance(value, list | tuple) or len(value) != 2:
        return None
    first, second = map(_whole, value)
    return None if first is None or second is None else (first, second)
