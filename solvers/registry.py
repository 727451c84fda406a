"""Which tasks and solvers exist. A family is a folder with a `tasks.py`. Its solvers are found by
their `@solver` lines, so a new one needs no list updated, and is imported only when asked for."""

import dataclasses
import functools
import importlib
import inspect
import re
import sys
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from .errors import InputError, TaskError, shown, unknown
from .interface import Limits, SolveFunction, Solver, Task
from .problem import Problem

F = TypeVar("F", bound=SolveFunction)
C = TypeVar("C", bound=type)

MAX_NAME_LENGTH = 80
_RESERVED_TASKS = ("plug-in", "pytest")  # these mean something else in results
_REGISTERS = re.compile(rb'\n@solver\(\s*"([^"]+)",\s*"([^"]+)"')

loading_plugin: ContextVar[Path | None] = ContextVar("loading_plugin", default=None)
may_define_tasks: ContextVar[bool] = ContextVar("may_define_tasks", default=True)
_tasks: dict[str, Task[Any, Any]] = {}
_defined_in: dict[str, ModuleType | None] = {}  # users' tasks
_solvers: dict[tuple[str, str], Solver] = {}


def task(name: str, *, reference: str | None = None) -> Callable[[C], C]:
    """Register a dataclass as a task. Its fields are the keys, and its docstring describes it.

    Its method `check(answer)` judges answers. Without one, they must equal those of the solver
    named by `reference`, and else each other's.
    """
    if not (isinstance(name, str) and re.fullmatch(rf"\w[\w.-]{{,{MAX_NAME_LENGTH - 1}}}", name)):
        raise TaskError(f'a task needs a one-word name, as in @task("queens"), not {shown(name)}')

    def register(kind: C) -> C:
        new: Task[Any, Any]
        if isinstance(kind, type) and issubclass(kind, Task):  # it spells the interface out
            new = kind()
            new.name = name
        else:
            from .dataclass_task import DataclassTask

            _refuse_taken(name, kind)
            new = DataclassTask(name, kind, reference, loading_plugin.get())
        add(new)
        return kind

    return register


def _refuse_taken(name: str, kind: type) -> None:
    """A script or a notebook may define its own task again, and a file may be loaded again."""
    if name in _families() or name in _RESERVED_TASKS:
        raise TaskError(f"the task name {name!r} is taken by Solverlab; choose another")
    if not may_define_tasks.get():
        raise TaskError(
            f"it defines the task {name!r}, which only a file named by --plugin or in a suite's "
            "`plugins` may do, not one found through a folder or a glob"
        )
    module = sys.modules.get(getattr(kind, "__module__", ""))
    old = _defined_in.get(name)
    if name in _tasks and _tasks[name].plugin and loading_plugin.get():
        file = getattr(old, "__file__", "")
        if old is module or file != getattr(module, "__file__", ""):
            raise TaskError(f"the task name {name!r} is taken in {Path(file).name}; choose another")
    _defined_in[name] = module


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
        # A plug-in may import our solvers or peers, which does not make them its own.
        is_ours = (getattr(function, "__module__", None) or "").startswith("solverlab.")
        plugin = None if is_ours else loading_plugin.get()
        new = Solver(task, name, description, function, limits, random, plugin, str(unit))
        if not new.built_in:
            if task not in _families():
                task_named(task)
            elif name in _homes(task):
                raise InputError(f"{name!r} is a built-in {task} solver; choose another name")
        add(new)
        return function

    return register


def add(new: Solver | Task[Any, Any]) -> None:
    if isinstance(new, Task):
        _tasks[new.name] = new
    elif (its_task := _tasks.get(new.task)) and not its_task.built_in:
        _solvers[new.task, new.name] = dataclasses.replace(
            new, own_copy=its_task.own_copy, has_cost=its_task.has_cost
        )
    else:
        _solvers[new.task, new.name] = new


def registered() -> list[Solver]:
    """The solvers that have been imported so far."""
    return list(_solvers.values())


def outsiders() -> list[Solver]:
    """The solvers registered so far that are not built in."""
    return [found for found in _solvers.values() if not found.built_in]


def users_tasks() -> list[Task[Any, Any]]:
    return [found for found in _tasks.values() if not found.built_in]


@functools.cache
def _families() -> dict[str, str]:
    """The package of each task, from the TASKS that each family's light `__init__` names."""
    folders = sorted(path.parent.name for path in Path(__file__).parent.glob("*/tasks.py"))
    packages = [importlib.import_module(f"{__package__}.{folder}") for folder in folders]
    return {task: package.__name__ for package in packages for task in package.TASKS}


@functools.cache
def _homes(task: str) -> dict[str, str]:
    """The module of each built-in solver of a task, by the solver's name."""
    if not (family := _families().get(task)):
        return {}
    folder = Path(__file__).with_name(family.rpartition(".")[2])
    return {
        name.decode(): ".".join([family, *file.relative_to(folder).with_suffix("").parts])
        for file in sorted(folder.rglob("*.py"))
        for of, name in _REGISTERS.findall(file.read_bytes())
        if of.decode() == task
    }


def task_names() -> list[str]:
    return [*_families(), *(found.name for found in users_tasks())]


def task_named(name: str) -> Task[Any, Any]:
    if name not in _tasks and (family := _families().get(name)):
        importlib.import_module(f"{family}.tasks")
    if name not in _tasks:
        error = unknown("task", name, task_names())
        raise InputError(f"{error}{'' if 'did you' in str(error) else ', or define it by @task'}")
    return _tasks[name]


def task_of(problem: object) -> Task[Any, Any]:
    if isinstance(problem, Problem):
        return task_named(problem.task)
    kind = type(problem)
    for found in reversed(_tasks.values()):  # its class may have been defined again since
        if (found.problem.__module__, found.problem.__qualname__) == (
            kind.__module__,
            kind.__qualname__,
        ):
            return found
    raise InputError(f"{shown(problem)} is not a problem such as Tour('8x8'), or of a @task")


def solvers_for(task: str) -> dict[str, Solver]:
    """A task's solvers by name, in alphabetical order."""
    task_named(task)
    for module in _homes(task).values():
        importlib.import_module(module)
    return {name: found for (of, name), found in sorted(_solvers.items()) if of == task}


def solver_names(task: str) -> list[str]:
    """Their names alone, for which none is imported."""
    return sorted({*_homes(task), *(name for of, name in _solvers if of == task)})


def solver_named(task: str, name: str) -> Solver:
    task_named(task)
    if (task, name) not in _solvers and name in _homes(task):
        importlib.import_module(_homes(task)[name])
    if (task, name) not in _solvers:
        raise unknown(f"{task} solver", name, solver_names(task))
    return _solvers[task, name]


def default_solver(problem: object) -> Solver:
    """The best for the problem or, where its task names none, the first that was defined."""
    its_task = task_of(problem)
    defined = (name for of, name in _solvers if of == its_task.name)
    if name := its_task.best(problem) or next(defined, None):
        return solver_named(its_task.name, name)
    raise InputError(f"the task {its_task.name!r} has no solver; mark one with @solver")
