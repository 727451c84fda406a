"""One solve in this process, from the problem to the checked result."""

from collections.abc import Mapping
from typing import Any

from .interface import Result, Solver, draw_with
from .io import parse
from .judge import judge
from .registry import default_solver, solver_named, task_of
from .runtime import clock
from .runtime.budget import Budget, StoppedByCtrlC


def solve(
    problem: Any,
    solver: str | None = None,
    *,
    seed: int | str | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    check: bool = True,
    params: Mapping[str, Any] | None = None,
) -> Result:
    """Solve a problem with the named solver, or the best one for it, and check the answer.

    Without a seed a fresh one is drawn; the result holds it. The time limit is in seconds and
    leaves out compiling. The memory limit is in bytes, or text such as "2G". `params` gives
    values for the solver's parameters.
    """
    chosen, number = choose(problem, solver), parse.seed(seed)
    if params:
        chosen = chosen.with_params(params)
    budget = new_budget(time_limit, memory_limit)
    with StoppedByCtrlC(budget):
        problem = task_of(problem).prepare(problem, number)
        result = chosen.solve(problem, budget, number)
    if check:
        draw_with(judge(problem, result), problem)
    return result


def choose(problem: Any, name: str | None) -> Solver:
    return solver_named(task_of(problem).name, name) if name else default_solver(problem)


def new_budget(time_limit: object, memory_limit: object) -> Budget:
    """A budget from limits as a user gives them."""
    return Budget(
        None if time_limit is None else parse.seconds("the time limit", time_limit),
        None if memory_limit is None else parse.byte_size("the memory limit", memory_limit),
    )


def solve_warm(problem: Any, solver: Solver, budget: Budget, seed: int) -> Result:
    """A checked solve of a prepared problem whose time is fit to show."""
    result = warm(problem, solver, budget, seed)
    with clock.untimed():
        return judge(problem, result)


def warm(problem: Any, solver: Solver, budget: Budget, seed: int) -> Result:
    """The same, not yet checked.

    Loading kernels leaves cold caches and lazy imports behind, which would swamp a short solve,
    so such a solve is run again.
    """
    before = clock.current().paused_seconds
    result = solver.solve(problem, budget, seed)
    if clock.current().paused_seconds > before and result.seconds < 0.25 and not budget.expired:
        result = solver.solve(problem, budget, seed)
    return result
