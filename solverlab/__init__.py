"""Compare search algorithms and trust the numbers.

What this package exports is the whole public API; docs/api.md describes it. Each name is
imported when first used, so that the command line starts at once.
"""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

_HOMES = {
    "solverlab._api": ("race", "run"),
    "solverlab.bench.store.reader": ("load",),
    "solverlab.bench.report.summary": ("report",),
    "solverlab.solvers.runtime.budget": ("Budget",),
    "solverlab.solvers.core.stop": ("stopped",),
    "solverlab.solvers.errors": ("InputError", "WrongAnswer"),
    "solverlab.solvers.interface": ("Result",),
    "solverlab.solvers.registry": ("solver", "task"),
    "solverlab.solvers.runtime.trace": ("note",),
    "solverlab.solvers.solving": ("solve",),
    "solverlab.solvers.knight.problems": ("Count", "Tour"),
    "solverlab.solvers.maps.kept": ("Map",),
    "solverlab.solvers.maps.problems": ("Pathfind",),
    "solverlab.solvers.maze.maze": ("Maze",),
    "solverlab.solvers.maze.problems": ("Braid", "Carve", "Route"),
    "solverlab.solvers.mnk.problems": ("Game",),
    "solverlab.solvers.mnk.problems.match": ("Match",),
}

__all__ = [
    "Braid",
    "Budget",
    "Carve",
    "Count",
    "Game",
    "InputError",
    "Map",
    "Match",
    "Maze",
    "Pathfind",
    "Result",
    "Route",
    "Tour",
    "WrongAnswer",
    "load",
    "note",
    "race",
    "report",
    "run",
    "solve",
    "solver",
    "stopped",
    "task",
]

if TYPE_CHECKING:
    from solverlab._api import race, run
    from solverlab.bench.report.summary import report
    from solverlab.bench.store.reader import load
    from solverlab.solvers.core.stop import stopped
    from solverlab.solvers.errors import InputError, WrongAnswer
    from solverlab.solvers.interface import Result
    from solverlab.solvers.knight.problems import Count, Tour
    from solverlab.solvers.maps.kept import Map
    from solverlab.solvers.maps.problems import Pathfind
    from solverlab.solvers.maze.maze import Maze
    from solverlab.solvers.maze.problems import Braid, Carve, Route
    from solverlab.solvers.mnk.problems import Game
    from solverlab.solvers.mnk.problems.match import Match
    from solverlab.solvers.registry import solver, task
    from solverlab.solvers.runtime.budget import Budget
    from solverlab.solvers.runtime.trace import note
    from solverlab.solvers.solving import solve


def __getattr__(name: str) -> Any:
    if name == "note":  # so that a numba function can call it too
        importlib.import_module("solverlab.solvers.runtime.with_numba").follow()
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = found = getattr(importlib.import_module(home), name)
            return found
    raise AttributeError(f"module 'solverlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
