"""Compare search algorithms and trust the numbers.

What this package exports is the whole public API; docs/api.md describes it. Each name is
imported when first used, so that the command line starts at once.
"""

import importlib
from typing import TYPE_CHECKING, Any

from solverlab import _shadowing

_shadowing.import_own_packages()

_HOMES = {
    "Budget": "solvers.budget",
    "InputError": "solvers.errors",
    "Result": "solvers.interface",
    "solve": "solvers.solving",
    "solver": "solvers.registry",
}

__all__ = ["Budget", "InputError", "Result", "solve", "solver"]

if TYPE_CHECKING:
    from solvers.budget import Budget
    from solvers.errors import InputError
    from solvers.interface import Result
    from solvers.registry import solver
    from solvers.solving import solve


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'solverlab' has no attribute {name!r}")
    globals()[name] = found = getattr(importlib.import_module(_HOMES[name]), name)
    return found


def __dir__() -> list[str]:
    return list(__all__)
