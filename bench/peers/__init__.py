"""Other people's solvers, and our C and plain Python twins, named `library:algorithm`.

They register like any plug-in. Each imports its library only when it solves, and gives a
missing library as its limit, so that it is skipped with that reason.
"""

import functools
import importlib
import importlib.util
import pkgutil
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from solverlab.solvers.interface import Solver


def load() -> None:
    """Register every peer."""
    for module in pkgutil.walk_packages(__path__, __name__ + "."):
        importlib.import_module(module.name)


def is_peer(solver: "Solver") -> bool:
    return solver.module.startswith(__name__ + ".")


def library_of(solver: str) -> str:
    """The library in a peer's name; empty for any other name."""
    library, colon, _ = solver.partition(":")
    return library if colon else ""


@functools.cache
def missing(module: str) -> str | None:
    """Why a library cannot be used, or None when it is installed."""
    if importlib.util.find_spec(module) is None:
        return f"{module} is not installed; `make peers` or the `peers` extra installs it"
    return None
