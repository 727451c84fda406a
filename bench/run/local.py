"""Spreading cases over this machine's cores. All rivals of a case stay in one job."""

import contextlib
import queue
import threading
from collections.abc import Generator

from ..sampling.pool import Dismissed, WorkerPool
from ..sampling.sessions import Sessions
from .measure import Measured, measure
from .rivals import Contest

CASES_IN_A_SESSION = 50  # of pytest; their rows are written together


def measure_here(
    pool: WorkerPool, contests: list[Contest], jobs: int, sessions: Sessions | None
) -> Generator[Measured, None, None]:
    """Each case's rows as it finishes. `pool` serves the first job."""
    if jobs == 1:  # with no thread, the next case waits until this one is written
        step = CASES_IN_A_SESSION if sessions else 1
        for start in range(0, len(contests), step):
            yield from measure(pool, contests[start : start + step], sessions)
        return
    pools = [pool, *(WorkerPool(jobs) for _ in range(jobs - 1))]
    waiting: queue.SimpleQueue[Contest] = queue.SimpleQueue()
    finished: queue.SimpleQueue[Measured | BaseException] = queue.SimpleQueue()
    for contest in contests:
        waiting.put(contest)

    def work(own: WorkerPool) -> None:
        try:
            with contextlib.suppress(queue.Empty, Dismissed):
                while True:
                    finished.put(measure(own, [waiting.get_nowait()])[0])
        except BaseException as error:
            finished.put(error)

    try:
        for own in pools:
            threading.Thread(target=work, args=(own,), daemon=True).start()
        for _ in contests:
            if isinstance(measured := finished.get(), BaseException):
                raise measured
            for row in measured.rows:
                row.jobs = jobs
            yield measured
    finally:
        for own in pools:
            own.close()
