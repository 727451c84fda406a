"""One solve in this process, from the problem to the checked result."""

from .errors import InputError, shown
from .interface import Result, Solver
from .io import parse
from .judge import judge
from .problem import Problem
from .registry import solver_named, task_of
from .runtime import clock
from .runtime.budget import Budget, StoppedByCtrlC


def solve(
    problem: Problem,
    solver: str | None = None,
    *,
    seed: int | str | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    check: bool = True,
) -> Result:
    """Solve a problem with the named solver, or the best one for it, and check the answer.

    Without a seed a fresh one is drawn; the result holds it. The time limit is in seconds and
    leaves out compiling. The memory limit is in bytes, or text such as "2G".
    """
    if not isinstance(problem, Problem):
        raise InputError(f"solve takes a problem such as Tour('8x8'), not {shown(problem)}")
    chosen, number = choose(problem, solver), parse.seed(seed)
    budget = new_budget(time_limit, memory_limit)
    with StoppedByCtrlC(budget):
        problem = task_of(problem).prepare(problem, number)
        result = chosen.solve(problem, budget, number)
    return judge(problem, result) if check else result


def choose(problem: Problem, name: str | None) -> Solver:
    task = task_of(problem)
    return solver_named(task.name, name or task.best(problem) or "")


def new_budget(time_limit: object, memory_limit: object) -> Budget:
    """A budget from limits as a user gives them."""
    return Budget(
        None if time_limit is None else parse.seconds("the time limit", time_limit),
        None if memory_limit is None else parse.byte_size("the memory limit", memory_limit),
    )


def solve_warm(problem: Problem, solver: Solver, budget: Budget, seed: int) -> Result:
    """A checked solve of a prepared problem whose time is fit to show.

    Loading kernels leaves cold caches and lazy imports behind, which would swamp a short solve,
    so such a solve is run again.
    """
    before = clock.current().paused_seconds
    result = solver.solve(problem, budget, seed)
    if clock.current().paused_seconds > before and result.seconds < 0.25 and not budget.expired:
        result = solver.solve(problem, budget, seed)
    with clock.untimed():
        return judge(problem, result)
