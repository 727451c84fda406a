"""Sharing jobs among threads. Kernels release the GIL, so they really run side by side."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def share(work: Callable[[Job], Outcome], jobs: Iterable[Job], threads: int) -> list[Outcome]:
    """The jobs' outcomes, in any order. Each thread, this one too, takes the next when it is free.

    Only this thread's clock stops for compiling, so the kernels must have run here before.
    """
    waiting = deque(jobs)

    def drain() -> list[Outcome]:
        outcomes: list[Outcome] = []
        while True:
            try:
                job = waiting.popleft()
            except IndexError:
                return outcomes
            outcomes.append(work(job))

    helpers = min(threads, len(waiting)) - 1
    if helpers < 1:
        return drain()
    with ThreadPoolExecutor(helpers) as pool:
        try:
            futures = [pool.submit(drain) for _ in range(helpers)]
            return drain() + [outcome for future in futures for outcome in future.result()]
        finally:
            waiting.clear()
