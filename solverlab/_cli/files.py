"""The files that a command line names, which are kept apart before any work is done.

A command marks each parameter that it writes to, as `Annotated[Path | None, Output()]`. Every
other path is an input, and so is a file that a text names, such as `file=town.map`. A command that
learns of more files later gives them to `outputs.declare`.
"""

import dataclasses
import functools
import inspect
import os
import re
import typing
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from solverlab._cli import output
from solverlab.solvers.io import outputs

Command = Callable[..., int | None]


@dataclasses.dataclass(frozen=True)
class Output:
    csv: bool = False  # it may be a CSV, whose kind the command checks
    makes_folder: bool = False


def guarded(command: Command) -> Command:
    @functools.wraps(command)
    def run(*args: Any, **kwargs: Any) -> int | None:
        given = list(_values(command, inspect.signature(command).bind(*args, **kwargs).arguments))
        written = [(Path(value), mark) for value, mark in given if mark]
        read = [path for value, mark in given if not mark for path in _named_in(value)]
        with outputs.command(output.note):
            outputs.declare(read, [path for path, _ in written])
            for path, mark in written:
                outputs.check(path, outputs.ANY_CSV if mark.csv else None, mark.makes_folder)
            return command(*args, **kwargs)

    return run


def mark_of(hint: object) -> Output | None:
    marks = getattr(hint, "__metadata__", ())
    return next((mark for mark in marks if isinstance(mark, Output)), None)


def _values(owner: object, arguments: Mapping[str, Any]) -> Iterator[tuple[Any, Output | None]]:
    """Each value that was given, with its mark. Shared flags come in a dataclass."""
    hints = typing.get_type_hints(owner, include_extras=True)
    for name, value in arguments.items():
        if dataclasses.is_dataclass(value):
            yield from _values(type(value), vars(value))
        elif value is not None:
            for each in value if isinstance(value, list | tuple) else [value]:
                yield each, mark_of(hints[name])


def _named_in(value: object) -> list[Path]:
    """A word without a suffix, such as a solver's name, is not taken for a file's."""
    if isinstance(value, str):
        words = [value, value.partition("=")[2], *re.split(r"""[\s='"<]""", value)]
        return [Path(word) for word in words if Path(word).suffix and os.path.isfile(word)]
    return [value] if isinstance(value, Path) else []
