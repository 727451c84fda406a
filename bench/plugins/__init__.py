"""Users' Python files of solvers and tasks: finding them, and importing them."""

from solverlab.solvers.errors import describe

from .finding import Found, Plugin, Skipped, find, search
from .importing import as_loaded, load, load_here, load_tasks, reach
from .neighbours import project_folders, sources

__all__ = [
    "Found",
    "Plugin",
    "Skipped",
    "as_loaded",
    "describe",
    "find",
    "load",
    "load_here",
    "load_tasks",
    "project_folders",
    "reach",
    "search",
    "sources",
]
