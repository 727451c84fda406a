"""What goes over the wire. A request is a flat object of text, as the page's address holds it."""

import json
from typing import Any

from solverlab._play.limits import MAX_SECONDS
from solverlab.solvers.errors import InputError, shown
from solverlab.solvers.interface import Result
from solverlab.solvers.io import parse

Form = dict[str, str]
Reply = dict[str, Any]


def read_form(body: bytes) -> Form:
    """The keys that have a value. Numbers stay text, for `solvers.parse` to judge."""
    try:
        values = json.loads(body, parse_int=str, parse_float=str, parse_constant=str)
    except (ValueError, RecursionError):
        raise InputError("the request is not JSON") from None
    if not isinstance(values, dict):
        raise InputError("the request must be a JSON object")
    for key, value in values.items():
        if isinstance(value, list | dict):
            raise InputError(f"{shown(key)} must be text, a number, true or false")
    return {key: str(value) for key, value in values.items() if value not in (None, "")}


def time_limit(form: Form, default: float) -> float:
    return parse.real("the time limit", form.get("seconds", default), 0.01, MAX_SECONDS)


def board_size(form: Form, default: str, max_side: int) -> tuple[int, int]:
    rows, cols = parse.board(form.get("board", default), 2**62)
    if max(rows, cols) > max_side:
        raise InputError(f"a {rows}x{cols} board is past the limit of {max_side} squares a side")
    return rows, cols


def describe(result: Result) -> Reply:
    """A result without its answer."""
    keys = ("solver", "status", "seconds", "nodes", "verified", "message")
    return {key: getattr(result, key) for key in keys}
