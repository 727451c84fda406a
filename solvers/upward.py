"""How a value reaches its pictures and files, of which it knows nothing.

Its method asks for a function by name: `upward(Maze).svg(self)`. The `display.py` of its family
lies above the value, its pictures and its files, and supplies that: `supply(Maze, svg=as_svg)`.
"""

import importlib
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

_supplied: dict[type, SimpleNamespace] = {}


def supply(kind: type, **functions: Callable[..., Any]) -> None:
    _supplied[kind] = SimpleNamespace(**functions)


def upward(kind: type) -> SimpleNamespace:
    """What is supplied for a class. A class outside the families has the `display.py` here."""
    if kind not in _supplied:
        folders = kind.__module__.removeprefix(f"{__package__}.").split(".")[:-1]
        importlib.import_module(".".join([__package__, *folders[:1], "display"]))
    return _supplied[kind]
