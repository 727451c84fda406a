"""One solve of a plug-in or a peer in a worker, where a hang or a crash cannot take the caller."""

import contextlib
import functools
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from solverlab.solvers.errors import describe
from solverlab.solvers.interface import Keys, Result, with_offers
from solverlab.solvers.judge import judge
from solverlab.solvers.registry import solver_named, task_of
from solverlab.solvers.runtime.budget import Budget, available_bytes, offers_of
from solverlab.solvers.runtime.offers import kept_in
from solverlab.solvers.solving import warm

from ..scratch import scratch_folder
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
    with scratch_folder() as folder:
        offers = folder / "offers"
        try:
            return pool.call(source, functools.partial(_carry_out, order, offers), *limits(order))
        except Lost as lost:
            seconds = (order.seconds or 0.0) if lost.status == "timeout" else 0.0
            result = Result(lost.status, message=str(lost), seconds=seconds)
            if lost.was_killed and offers.exists():
                with contextlib.suppress(Lost):
                    work = functools.partial(_salvaged, order, offers, result)
                    return pool.call(source, work, *limits(order))
            return result


def limits(order: Order) -> tuple[float, float]:
    """The seconds and bytes past which the worker is killed."""
    return hard_limit(order.seconds or math.inf), available_bytes(Budget(None, order.memory_bytes))


def _salvaged(order: Order, offers: Path, lost: Result, stopwatch: "Stopwatch") -> Result:
    """The best that a solve had offered when it was killed."""
    lost.status = "timeout"
    with stopwatch.checking():
        return judge(order.problem, with_offers(lost, kept_in(offers.read_bytes()), at_limit=True))


def _carry_out(order: Order, offers: Path, stopwatch: "Stopwatch") -> Result:
    """The worker's side."""
    solver = solver_named(task_of(order.problem).name, order.solver).with_params(order.params)
    sys.stdout = sys.stderr
    try:
        with stopwatch.timed():
            budget = Budget(order.seconds, order.memory_bytes)
            with contextlib.closing(offers_of(budget, offers)):
                result = warm(order.problem, solver, budget, order.seed)
        with stopwatch.checking():
            return judge(order.problem, result)
    except BaseException as error:
        return Result("error", message=describe(error, solver.plugin))
