"""Compare search algorithms and trust the numbers.

What this package exports is the whole public API; docs/api.md describes it. Each name is
imported when first used, so that the command line starts at once.
"""

import importlib
from typing import TYPE_CHECKING, Any

from solverlab import _shadowing

_shadowing.import_own_packages()

_HOMES = {
    "solverlab._api": ("run",),
    "bench.store.reader": ("load",),
    "solvers.budget": ("Budget",),
    "solvers.core.stop": ("stopped",),
    "solvers.errors": ("InputError",),
    "solvers.interface": ("Result",),
    "solvers.registry": ("solver",),
    "solvers.solving": ("solve",),
    "solvers.knight.problems": ("Count", "Tour"),
    "solvers.maze.maze": ("Maze",),
    "solvers.maze.problems": ("Braid", "Carve", "Route"),
    "solvers.mnk.problems": ("Game", "Match"),
}

__all__ = [
    "Braid",
    "Budget",
    "Carve",
    "Count",
    "Game",
    "InputError",
    "Match",
    "Maze",
    "Result",
    "Route",
    "Tour",
    "load",
    "run",
    "solve",
    "solver",
    "stopped",
]

if TYPE_CHECKING:
    from bench.store.reader import load
    from solverlab._api import run
    from solvers.budget import Budget
    from solvers.core.stop import stopped
    from solvers.errors import InputError
    from solvers.interface import Result
    from solvers.knight.problems import Count, Tour
    from solvers.maze.maze import Maze
    from solvers.maze.problems import Braid, Carve, Route
    from solvers.mnk.problems import Game, Match
    from solvers.registry import solver
    from solvers.solving import solve


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = found = getattr(importlib.import_module(home), name)
            return found
    raise AttributeError(f"module 'solverlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
