"""The clock of a solve, which stands still during set-up such as compiling.

Each thread has its own. A time limit and a reported time are both read from it, so neither
ever holds a compilation.
"""

import contextlib
import threading
from collections.abc import Callable, Iterator
from time import perf_counter


class Clock:
    """Seconds that pass only while it is not paused. Pauses may nest."""

    def __init__(self) -> None:
        self.on_change: Callable[[bool], None] | None = None  # told whether it now runs
        self._depth = 0
        # Seconds spent in earlier pauses and the start of this one, as one value for other threads.
        self._pauses: tuple[float, float | None] = (0.0, None)

    @property
    def paused_seconds(self) -> float:
        return self._pauses[0]

    @property
    def paused(self) -> bool:
        return self._depth > 0

    def now(self) -> float:
        paused_seconds, paused_at = self._pauses
        return (paused_at or perf_counter()) - paused_seconds

    def pause(self) -> None:
        self._depth += 1
        if self._depth == 1:
            self._pauses = (self.paused_seconds, perf_counter())
            if self.on_change:
                self.on_change(False)

    def resume(self) -> None:
        self._depth -= 1
        if self._depth == 0:
            if self.on_change:
                self.on_change(True)
            self._pauses = (perf_counter() - self.now(), None)


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.clock = Clock()


_threads = _PerThread()


def current() -> Clock:
    """This thread's clock."""
    return _threads.clock


def adopt(clock: Clock) -> None:
    """Give this thread a clock that another thread can watch."""
    _threads.clock = clock


@contextlib.contextmanager
def untimed() -> Iterator[None]:
    """Stop the clock for work that is not the algorithm's: a constant built once, or turning a
    problem into another library's input."""
    current().pause()
    try:
        yield
    finally:
        current().resume()
