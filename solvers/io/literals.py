"""Text that is JSON or a Python literal is read by that parser, and never as a drawing."""

import ast
import contextlib
import json
import math
import re
import warnings
from collections.abc import Collection
from typing import Any

from ..errors import InputError, shown

MAX_PYTHON_LENGTH = 2**20  # characters; a syntax tree takes some hundred bytes for each

_COMMENTS = r"(?:\s*+(?:#|//).*+)*+\s*+"
_ASSIGNED = re.compile(rf"{_COMMENTS}(?:[\w \[\]:.,<>]{{1,80}}=\s*+)?(?=(?:[\w.]{{1,40}})?[\[{{(])")
# A string or a row's end, and after it any gap where `print` or numpy leaves out the comma.
_GAP = re.compile(r"""(?:'[^'\n]*+'|"[^"\n]*+")( ++(?=['"]))?|\]( *+\n\s*+(?=\[))""")
_WRAPPER = re.compile(r"(\w+\.)?(array|tensor|matrix|deque|list|tuple|(u?int|float|str_)\d*)")
_NAMES = {"true": True, "false": False, "null": None, "nan": math.nan, "inf": math.inf}


def literal(text: str) -> list[Any] | dict[Any, Any] | None:
    """The list or dict that the whole text spells, or None for any other text.

    It may be assigned to a name, as in source code, or printed by numpy, as `array([[0, 1]])`.
    Lists on lines of their own are one list of rows.
    Tuples and sets come back as lists, in the order in which they are written.
    """
    if not (start := _ASSIGNED.match(text)):
        return None
    text, value = text[start.end() :].rstrip().removesuffix(";"), None
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        if len(text) <= MAX_PYTHON_LENGTH:
            text = _GAP.sub(lambda found: found[0] + "," * bool(found.lastindex), text)
            with (
                contextlib.suppress(
                    SyntaxError, ValueError, TypeError, RecursionError, MemoryError
                ),
                warnings.catch_warnings(action="ignore"),
            ):
                value = _value(ast.parse(f"({text}\n)", mode="eval").body)
    return value if isinstance(value, list | dict) else None


def under_key(value: Any, what: str, names: Collection[str] = ()) -> Any:
    """The `what` that a dict holds: under one of `names`, or else the only dict or list there that
    is more than a pair such as a start. Anything but a dict is the `what` itself."""
    while isinstance(value, dict):
        named = [key for key in value if str(key).lower() in names]
        keys = [key for key in named if _is_bulk(value[key])] or named
        keys = keys or [key for key in value if _is_bulk(value[key])]
        if not keys:
            raise InputError(f"no key holds a {what}")
        if len(keys) > 1:
            raise InputError(f"the {what} could be under {shown(keys[0])} or {shown(keys[1])}")
        value = value[keys[0]]
    return value


def _is_bulk(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(_is_bulk, value.values()))
    return isinstance(value, list) and (
        len(value) > 2 or any(isinstance(item, list | str) for item in value)
    )


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [_value(item) for item in items]
        case ast.Dict(keys, values):
            return dict(zip(map(_value, keys), map(_value, values), strict=True))
        case ast.Call(name, [inside]) if _WRAPPER.fullmatch(ast.unparse(name)):
            return _value(inside)
        case ast.Name(name) if name in _NAMES:
            return _NAMES[name]
        case ast.Constant(str() | int() | float() | None) | ast.UnaryOp():
            return ast.literal_eval(node)
    raise ValueError("no literal")
