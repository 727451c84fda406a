"""A solver's parameters: its keyword-only arguments, and the values that users give them."""

import contextlib
import inspect
import json
import typing
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from .errors import InputError, unknown
from .io.convert import convert
from .io.plain import spelled

Parser = Callable[[str, object], Any]


def declared(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    try:
        arguments = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):  # a callable with no signature to read
        return {}
    return {each.name: each for each in arguments if each.kind is each.KEYWORD_ONLY}


def bind(solver: str, function: Callable[..., Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The values in the function's own order, each converted by its annotation, else to the type
    of its default. `Annotated[float, parser]` leaves that to `parser(name, value)`."""
    parameters = declared(function)
    for name in given.keys() - parameters.keys():
        if not parameters:
            raise InputError(f"the solver {solver} takes no parameters, so not {name!r}")
        raise unknown(f"{solver} parameter", name, parameters)
    return {n: _converted(function, each, given[n]) for n, each in parameters.items() if n in given}


def label(solver: str, params: Mapping[str, Any]) -> str:
    if not params:
        return solver
    return f"{solver}({', '.join(f'{name}={spelled(value)}' for name, value in params.items())})"


def _converted(function: Callable[..., Any], parameter: inspect.Parameter, value: object) -> Any:
    name, kind = parameter.name, parameter.annotation
    if isinstance(kind, str):
        kind = typing.get_type_hints(function, include_extras=True)[name]
    if typing.get_origin(kind) is Annotated and callable(parser := kind.__metadata__[0]):
        return parser(name, value)
    if kind is not parameter.empty:
        with contextlib.suppress(TypeError):  # nothing typed has that type: pass it as it is
            return convert(name, value, kind)
    usual = type(parameter.default)
    if usual in (bool, str, float):
        return convert(name, value, usual)
    number = _literal(value)  # `weight=1` may well take 1.5
    return convert(name, value, int) if usual is int and type(number) is not float else number


def _literal(value: object) -> object:
    """Typed text as the number, truth value or list that it spells, if it spells one."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        return value
