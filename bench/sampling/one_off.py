"""One solve of a plug-in or a peer in a worker, where a hang or a crash cannot take the caller."""

import functools
import math
import sys
from typing import TYPE_CHECKING, Any, NamedTuple

from solverlab.solvers.errors import describe
from solverlab.solvers.interface import Keys, Result
from solverlab.solvers.judge import judge
from solverlab.solvers.registry import solver_named, task_of
from solverlab.solvers.runtime.budget import Budget, available_bytes
from solverlab.solvers.solving import warm

from .client import Lost, hard_limit
from .pool import WorkerPool
from .source import Source

if TYPE_CHECKING:
    from ..worker.stopwatch import Stopwatch


class Order(NamedTuple):
    """A solve as it travels."""

    problem: Any  # prepared
    solver: str
    params: Keys
    seed: int
    seconds: float | None
    memory_bytes: int | None


def solve_in_worker(pool: WorkerPool, source: Source, order: Order) -> Result:
    """A checked solve. What the solver prints goes to the worker's standard error."""
    try:
        return pool.call(source, functools.partial(carry_out, order), *limits(order))
    except Lost as lost:
        seconds = (order.seconds or 0.0) if lost.status == "timeout" else 0.0
        return Result(lost.status, message=str(lost), seconds=seconds)


def limits(order: Order) -> tuple[float, float]:
    """The seconds and bytes past which the worker is killed."""
    return hard_limit(order.seconds or math.inf), available_bytes(Budget(None, order.memory_bytes))


def carry_out(order: Order, stopwatch: "Stopwatch") -> Result:
    """The worker's side."""
    solver = solver_named(task_of(order.problem).name, order.solver).with_params(order.params)
    sys.stdout = sys.stderr
    try:
        with stopwatch.timed():
            budget = Budget(order.seconds, order.memory_bytes)
            result = warm(order.problem, solver, budget, order.seed)
        with stopwatch.checking():
            return judge(order.problem, result)
    except BaseException as error:
        return Result("error", message=describe(error, solver.plugin))
