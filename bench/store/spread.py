"""A column of its own for each figure, key and parameter, which the CSV holds as JSON."""

import itertools
import json
from typing import Any

import pandas as pd

from .reader_cells import numbers_in

MAX_NAMES = 100  # of each kind; later ones stay in the JSON
_KINDS = {int: "Int64", float: "float64", bool: "boolean", str: "str"}
# In the order in which they may claim a name.
_SOURCES = (
    ("figures", "figure_", numbers_in),
    ("keys", "key_", json.loads),
    ("params", "param_", json.loads),
)


def spread(frame: pd.DataFrame) -> pd.DataFrame:
    columns = dict(frame.items())
    for source, prefix, parse in _SOURCES:
        codes, spellings = pd.factorize(frame[source])
        objects = [parse(spelling) for spelling in spellings]
        for name in itertools.islice(dict.fromkeys(itertools.chain(*objects)), MAX_NAMES):
            values = [each.get(name) for each in objects]
            while name in columns:
                name = prefix + name
            columns[name] = typed(values, _kind(values)).take(codes).set_axis(frame.index)
    return pd.DataFrame(columns)


def _kind(values: list[Any]) -> str:
    kinds = {type(value) for value in values if value is not None}
    if kinds == {int, float}:
        return "float64"
    return _KINDS.get(kinds.pop(), "object") if len(kinds) == 1 else "object"


def typed(values: Any, kind: str) -> "pd.Series[Any]":
    """By way of objects, so that no integer passes through a float."""
    exact = pd.Series(values, dtype=object)
    try:
        return exact.astype(pd.api.types.pandas_dtype(kind))
    except (OverflowError, TypeError):
        return exact  # Python's integers have no limit
