"""Other people's solvers, and our C and plain Python twins, named `library:algorithm`.

They register like any plug-in. Each imports its library only when it solves, and gives a
missing library as its limit, so that it is skipped with that reason.
"""

import importlib
import importlib.util
import pkgutil


def load() -> None:
    """Register every peer."""
    for module in pkgutil.iter_modules(__path__, __name__ + "."):
        importlib.import_module(module.name)


def library_of(solver: str) -> str | None:
    """The library in a peer's name; None for any other solver."""
    library, colon, _ = solver.partition(":")
    return library if colon else None


def missing(module: str) -> str | None:
    """Why a library cannot be used, or None when it is installed."""
    if importlib.util.find_spec(module) is None:
        return f"{module} is not installed; `make peers` or the `peers` extra installs it"
    return None
