"""Which tasks and solvers exist. A family is a folder with a `tasks.py`; all its files are
imported when one of its tasks is first asked for, so a new solver needs no list updated."""

import functools
import importlib
import inspect
import pkgutil
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

from .errors import InputError, shown, unknown
from .interface import Limits, SolveFunction, Solver, Task

F = TypeVar("F", bound=SolveFunction)
C = TypeVar("C", bound=type)

MAX_NAME_LENGTH = 80

loading_plugin: ContextVar[Path | None] = ContextVar("loading_plugin", default=None)
_tasks: dict[str, Task[Any, Any]] = {}
_solvers: dict[tuple[str, str], Solver] = {}


def task(name: str) -> Callable[[C], C]:
    """Register a task."""

    def register(kind: C) -> C:
        _tasks[name] = kind()
        _tasks[name].name = name
        return kind

    return register


def solver(
    task: str, name: str, *, limits: Limits | None = None, random: bool = False, unit: str = ""
) -> Callable[[F], F]:
    """Register `function(problem, budget, seed)` as a solver. Its docstring describes it.

    The function returns the answer, None to give up, or a Result. `limits(problem)` gives the
    reason why a problem is out of its range, or None. `random` says that the seed matters, and
    `unit` what it counts as one node. Keyword-only arguments are its parameters.
    """
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise InputError(f"a solver's name must be one line of text, not {shown(name)}")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"a solver's name has at most {MAX_NAME_LENGTH} characters")

    def register(function: F) -> F:
        description = (inspect.getdoc(function) or "").partition("\n")[0]
        new = Solver(task, name, description, function, limits, random, loading_plugin.get(), unit)
        if not new.built_in:
            old = solvers_for(task).get(name)
            if old and old.built_in:
                raise InputError(f"{name!r} is a built-in {task} solver; choose another name")
        add(new)
        return function

    return register


def add(new: Solver) -> None:
    _solvers[new.task, new.name] = new


def outsiders() -> list[Solver]:
    """The solvers registered so far that are not built in."""
    return [found for found in _solvers.values() if not found.built_in]


@functools.cache
def _families() -> dict[str, str]:
    """The package of each task, from the TASKS that each family's light `__init__` names."""
    folders = sorted(path.parent.name for path in Path(__file__).parent.glob("*/tasks.py"))
    packages = [importlib.import_module(f"{__package__}.{folder}") for folder in folders]
    return {task: package.__name__ for package in packages for task in package.TASKS}


def task_names() -> list[str]:
    return list(_families())


@functools.cache
def task_named(name: str) -> Task[Any, Any]:
    if name not in _families():
        raise unknown("task", name, _families())
    package = importlib.import_module(_families()[name])
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        importlib.import_module(module.name)
    return _tasks[name]


def task_of(problem: object) -> Task[Any, Any]:
    return task_named(problem.task)  # type: ignore[attr-defined]


def solvers_for(task: str) -> dict[str, Solver]:
    """A task's solvers by name, in alphabetical order."""
    task_named(task)
    return {name: found for (of, name), found in sorted(_solvers.items()) if of == task}


def solver_named(task: str, name: str) -> Solver:
    task_named(task)
    if (task, name) not in _solvers:
        raise unknown(f"{task} solver", name, solvers_for(task))
    return _solvers[task, name]
