"""One solve with its steps, in a worker whose kernels are compiled with their notes."""

import contextlib
import dataclasses
import functools
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from solverlab._replay import boards
from solverlab.bench.sampling.client import Lost
from solverlab.bench.sampling.one_off import Order, limits
from solverlab.bench.sampling.pool import WorkerPool
from solverlab.bench.sampling.source import Source
from solverlab.bench.worker.stopwatch import Stopwatch
from solverlab.solvers.errors import describe
from solverlab.solvers.interface import Result
from solverlab.solvers.judge import judge
from solverlab.solvers.registry import solver_named, task_of
from solverlab.solvers.runtime import trace
from solverlab.solvers.runtime.budget import Budget

_GRACE_SECONDS = 1.0  # past the cap: a search that ends so soon can still tell its total
_POLL_SECONDS = 0.02
_EVENTS_BYTES = (1 + len(trace.FIELDS)) * 8 * trace.MAX_EVENTS


def _no_events() -> trace.Columns:
    return {name: trace.Column([], np.zeros(0, np.uint8)) for name in ("kind", *trace.FIELDS)}


@dataclass(kw_only=True)
class Recording:
    solver: str
    status: str
    message: str = ""
    description: str = ""
    unit: str = ""
    nodes: int | None = None  # as the solver counted them, past the cap too
    truncated: bool = False
    summary: str = ""
    paths: list[list[int]] = field(default_factory=list)
    columns: trace.Columns = field(default_factory=_no_events)

    @property
    def node_events(self) -> int:
        kinds, indexes = self.columns["kind"]
        return int(np.count_nonzero(indexes == kinds.index("node"))) if "node" in kinds else 0

    def for_player(self) -> dict[str, Any]:
        """As `static/replay/trace.js` reads it."""
        packed = {
            name: {"values": values, "index": boards.deflated(indexes), "width": indexes.itemsize}
            for name, (values, indexes) in self.columns.items()
        }
        return vars(self) | {"columns": packed}


def traced(source: Source) -> Source:
    return dataclasses.replace(source, environment=(*source.environment, ("SOLVERLAB_TRACED", "1")))


def record(pool: WorkerPool, source: Source, order: Order) -> Recording:
    """Record a solve in the worker of a source that is `traced`."""
    seconds, memory_bytes = limits(order)
    try:
        work = functools.partial(_record_here, order)
        return pool.call(source, work, seconds, memory_bytes + _EVENTS_BYTES)
    except Lost as lost:
        return Recording(solver=order.solver, status=lost.status, message=str(lost), truncated=True)


class _ClosingBudget(Budget):
    def stop(self) -> None:
        trace.close()
        super().stop()


@contextlib.contextmanager
def _stopping_at_the_cap(budget: Budget) -> Iterator[None]:
    ended = threading.Event()

    def watch() -> None:
        while not ended.wait(_POLL_SECONDS):
            if trace.is_full() and not ended.wait(_GRACE_SECONDS):
                return budget.stop()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        ended.set()
        watcher.join()


def _record_here(order: Order, stopwatch: Stopwatch) -> Recording:
    problem = order.problem
    solver = solver_named(task_of(problem).name, order.solver).with_params(order.params)
    budget = _ClosingBudget(order.seconds, order.memory_bytes)
    trace.start()
    try:
        with _stopping_at_the_cap(budget), stopwatch.timed():
            result = solver.solve(problem, budget, order.seed)
    except trace.Closed:
        result = Result("timeout")
    except BaseException as error:
        result = Result("error", message=describe(error, solver.plugin))
    columns, is_cut = trace.columns()
    trace.start()  # the checker may call solvers, whose notes must not end it
    for values, _ in (columns["at"], columns["to"]):
        values[:] = [boards.numbered(problem, v) if type(v) is tuple else v for v in values]
    is_solved = judge(problem, result).status == "solved"
    return Recording(
        solver=solver.label,
        status=result.status,
        message=result.message,
        description=solver.description,
        unit=solver.unit,
        nodes=result.nodes,
        truncated=is_cut,
        summary=boards.in_words(problem, result.answer) if is_solved else "",
        paths=boards.paths_of(problem, result.answer) if is_solved else [],
        columns=columns,
    )
