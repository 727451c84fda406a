"""Solving on threads, so that the server keeps answering, and stopping when nobody waits."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import TypeVar

from starlette.exceptions import HTTPException

from solverlab._play.limits import MAX_JOBS, MEMORY_BYTES
from solverlab.solvers.interface import Result
from solverlab.solvers.problem import Problem
from solverlab.solvers.registry import task_of
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.solving import choose, solve_warm

T = TypeVar("T")

_POLL_SECONDS = 0.1


class Job:
    """The work for one request. Once it is cancelled, its solves end as timeouts."""

    def __init__(self) -> None:
        self._budgets: list[Budget] = []
        self._cancelled = False

    def budget(self, seconds: float) -> Budget:
        budget = Budget(seconds, MEMORY_BYTES)
        self._budgets.append(budget)
        if self._cancelled:
            budget.stop()
        return budget

    def solve(self, problem: Problem, solver: str | None, seconds: float, seed: int = 0) -> Result:
        """A checked solve by the named solver, or the best."""
        chosen = choose(problem, solver)
        return solve_warm(
            task_of(problem).prepare(problem, seed), chosen, self.budget(seconds), seed
        )

    def cancel(self) -> None:
        self._cancelled = True
        for budget in self._budgets:
            budget.stop()


class Jobs:
    """The jobs under way. Kernels release the GIL, so a thread each is enough."""

    def __init__(self) -> None:
        self.running: set[Job] = set()
        self.closing = False

    async def run(self, work: Callable[[Job], T], abandoned: Callable[[], Awaitable[bool]]) -> T:
        job, outcome = Job(), Future[T]()

        def on_thread() -> None:
            try:
                outcome.set_result(work(job))
            except Exception as error:
                outcome.set_exception(error)
            finally:
                self.running.discard(job)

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
        outcome.set_running_or_notify_cancel()  # so that giving up on it leaves it to the thread
        waiting = asyncio.wrap_future(outcome)
        threading.Thread(target=on_thread, daemon=True).start()
        try:
            while not (await asyncio.wait([waiting], timeout=_POLL_SECONDS))[0]:
                await check_wanted()
            return waiting.result()
        finally:
            waiting.cancel()
            job.cancel()
