"""Solving on threads, so that the server keeps answering, and stopping when nobody waits."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from starlette.exceptions import HTTPException

from solverlab._play.limits import MAX_JOBS, MEMORY_BYTES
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
        job = Job()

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
