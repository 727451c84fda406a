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

from solvers.errors import InputError, shown, unknown
from solvers.interface import Limits, SolveFunction, Solver, Task

F = TypeVar("F", bound=SolveFunction)

MAX_NAME_LENGTH = 80

loading_plugin: ContextVar[Path | None] = ContextVar("loading_plugin", default=None)
_solvers: dict[tuple[str, str], Solver] = {}


def solver(
    task: str, name: str, *, limits: Limits | None = None, random: bool = False
) -> Callable[[F], F]:
    """Register `function(problem, budget, seed)` as a solver. Its docstring describes it.

    The function returns the answer, None to give up, or a Result. `limits(problem)` gives the
    reason why a problem is out of its range, or None. `random` says that the seed matters.
    """
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise InputError(f"a solver's name must be one line of text, not {shown(name)}")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"a solver's name has at most {MAX_NAME_LENGTH} characters")

    def register(function: F) -> F:
        description = (inspect.getdoc(function) or "").partition("\n")[0]
        new = Solver(task, name, description, function, limits, random, loading_plugin.get())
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
    packages = [importlib.import_module(f"solvers.{folder}") for folder in folders]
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
    tasks: list[Task[Any, Any]] = importlib.import_module(package.__name__ + ".tasks").ALL
    return next(task for task in tasks if task.problem.task == name)


def solvers_for(task: str) -> dict[str, Solver]:
    """A task's solvers by name, in alphabetical order."""
    task_named(task)
    return {name: found for (of, name), found in sorted(_solvers.items()) if of == task}


def solver_named(task: str, name: str) -> Solver:
    task_named(task)
    if (task, name) not in _solvers:
        raise unknown(f"{task} solver", name, solvers_for(task))
    return _solvers[task, name]
