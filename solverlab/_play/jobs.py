"""Solving on threads, so that the server keeps answering, and stopping when nobody waits."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from starlette.exceptions import HTTPException

from solverlab._play.limits import MAX_JOBS, MEMORY_BYTES
from solverlab._play.workers import Workers
from solverlab._replay.recording import Recording
from solverlab.bench.sampling.one_off import Order
from solverlab.solvers.errors import InputError
from solverlab.solvers.interface import Result
from solverlab.solvers.problem import Problem
from solverlab.solvers.registry import task_of
from solverlab.solvers.runtime.background import in_background
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.solving import choose, solve_warm

T = TypeVar("T")

_POLL_SECONDS = 0.1


class Job:
    """The work for one request. Once it is cancelled, its solves end as timeouts."""

    def __init__(self, workers: Workers | None = None) -> None:
        self._workers = workers or Workers()
        self._budgets: list[Budget] = []
        self._cancelled = False

    def budget(self, seconds: float) -> Budget:
        budget = Budget(seconds, MEMORY_BYTES)
        self._budgets.append(budget)
        if self._cancelled:
            budget.stop()
        return budget

    def solve(
        self,
        problem: Problem,
        solver: str | None,
        seconds: float,
        seed: int = 0,
        check: bool = True,
    ) -> Result:
        """A solve by the named solver, or the best. A plug-in's is always checked."""
        problem = task_of(problem).prepare(problem, seed)
        if source := self._workers.source_of(problem, solver):
            return self._workers.solve(source, self._order(problem, str(solver), seconds, seed))
        chosen, budget = choose(problem, solver), self.budget(seconds)
        return (
            solve_warm(problem, chosen, budget, seed)
            if check
            else chosen.solve(problem, budget, seed)
        )

    def record(self, problem: Problem, solver: str | None, seconds: float, seed: int) -> Recording:
        """The steps of a solve of a prepared problem."""
        if not self._workers.source_of(problem, solver):
            solver = choose(problem, solver).name
        return self._workers.record(self._order(problem, str(solver), seconds, seed))

    def _order(self, problem: Problem, solver: str, seconds: float, seed: int) -> Order:
        if self._cancelled:  # a worker runs to its limit, so it gets nothing new to do
            raise InputError("nobody waits for the answer")
        return Order(problem, solver, {}, seed, seconds, MEMORY_BYTES)

    def cancel(self) -> None:
        self._cancelled = True
        for budget in self._budgets:
            budget.stop()


class Jobs:
    """The jobs under way. Kernels release the GIL, so a thread each is enough."""

    def __init__(self, workers: Workers | None = None) -> None:
        self.workers = workers or Workers()
        self.running: set[Job] = set()
        self.closing = False

    async def run(self, work: Callable[[Job], T], abandoned: Callable[[], Awaitable[bool]]) -> T:
        job = Job(self.workers)

        async def check_wanted() -> None:
            if self.closing:
                raise HTTPException(503, "the playground is stopping")
            if await abandoned():
                raise HTTPException(408, "nobody waits for the answer")

        # Waiting for a place beats a refusal: a quick player leaves cancelled jobs behind.
        while len(self.running) >= MAX_JOBS:
            await check_wanted()
            await asyncio.sleep(_POLL_SECONDS)
        self.running.add(job)
        outcome = in_background(lambda: work(job))
        outcome.add_done_callback(lambda _: self.running.discard(job))
        waiting = asyncio.wrap_future(outcome)
        try:
            while not (await asyncio.wait([waiting], timeout=_POLL_SECONDS))[0]:
                await check_wanted()
            return waiting.result()
        finally:
            waiting.cancel()
            job.cancel()
