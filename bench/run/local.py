"""Spreading cases over this machine's cores. All rivals of a case stay in one job."""

import contextlib
import queue
import threading
from collections.abc import Generator

from bench.run.crew import Crew, Dismissed
from bench.run.lineup import Heat
from bench.run.measure import Measured, measure


def measure_here(crew: Crew, heats: list[Heat], jobs: int) -> Generator[Measured, None, None]:
    """Each case's rows as it finishes. `crew` serves the first job."""
    if jobs == 1:  # with no thread, the next case waits until this one is written
        yield from (measure(crew, heat) for heat in heats)
        return
    crews = [crew, *(Crew(jobs) for _ in range(jobs - 1))]
    waiting: queue.SimpleQueue[Heat] = queue.SimpleQueue()
    finished: queue.SimpleQueue[Measured | BaseException] = queue.SimpleQueue()
    for heat in heats:
        waiting.put(heat)

    def work(own: Crew) -> None:
        try:
            with contextlib.suppress(queue.Empty, Dismissed):
                while True:
                    finished.put(measure(own, waiting.get_nowait()))
        except BaseException as error:
            finished.put(error)

    try:
        for own in crews:
            threading.Thread(target=work, args=(own,), daemon=True).start()
        for _ in heats:
            if isinstance(measured := finished.get(), BaseException):
                raise measured
            for row in measured.rows:
                row.jobs = jobs
            yield measured
    finally:
        for own in crews:
            own.close()
