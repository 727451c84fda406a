"""Anybody's values as JSON values, so that they can be compared, printed and stored."""

import dataclasses
import enum
import json
import math
import numbers
from collections.abc import Mapping, Sequence, Set
from pathlib import PurePath
from typing import Any

_EXACT_FLOATS = 2**53


def plain(value: Any) -> Any:
    """Equal contents come out equal: a tuple, a list or an array; 2 or 2.0; a set in any order."""
    if isinstance(value, enum.Enum):
        return plain(value.value)
    if value is None or isinstance(value, str | int):
        return value
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, numbers.Real):
        number = float(value)
        if not math.isfinite(number):
            return str(number)
        return int(number) if number.is_integer() and abs(number) < _EXACT_FLOATS else number
    if isinstance(value, Mapping):
        return {spelled(key): plain(item) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted(map(plain, value), key=json.dumps)
    if isinstance(value, Sequence):
        return [plain(item) for item in value]
    if dataclasses.is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in dataclasses.fields(value)}
    if isinstance(value, PurePath) or not getattr(value, "__dict__", None):
        return str(value)
    return plain(vars(value))


def spelled(value: object) -> str:
    """Text as it is, and anything else as JSON."""
    value = plain(value)
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
