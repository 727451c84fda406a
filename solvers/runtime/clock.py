"""The clock of a solve, which stands still during set-up such as compiling.

Each thread has its own. A time limit and a reported time are both read from it. The lab's worker
loads this file by its path, so it needs the standard library alone.
"""

import contextlib
import functools
import sys
import threading
import time
from collections.abc import Callable, Iterator


class Clock:
    """Seconds that pass only while it is not paused. Pauses may nest."""

    real = staticmethod(time.perf_counter)  # held here, where no test's mock looks for it

    def __init__(self) -> None:
        self.excuses_compiling = True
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
        return (paused_at or self.real()) - paused_seconds

    def pause(self) -> None:
        self._depth += 1
        if self._depth == 1:
            self._pauses = (self.paused_seconds, self.real())
            if self.on_change:
                self.on_change(False)

    def resume(self) -> None:
        self._depth -= 1
        if self._depth == 0:
            if self.on_change:
                self.on_change(True)
            self._pauses = (self.real() - self.now(), None)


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


@functools.cache
def stop_for_compiling() -> None:
    """From now on, clocks stand still while numba compiles or loads anything, whoever's it is."""
    if not _NumbaWatch.attach():
        sys.meta_path.insert(0, _NumbaWatch())


class _NumbaWatch:
    """It finds no module, but learns when numba is imported, which it must not do itself."""

    attached = False

    def find_spec(self, name: str, *_: object) -> None:
        if not self.attached and name.startswith("numba."):
            self.attached = self.attach()

    @staticmethod
    def attach() -> bool:
        event = sys.modules.get("numba.core.event")
        if event is None or not hasattr(event, "register"):
            return False

        def when_excused(change: Callable[[Clock], None]) -> Callable[..., None]:
            return lambda *_: change(current()) if current().excuses_compiling else None

        methods = {"on_start": when_excused(Clock.pause), "on_end": when_excused(Clock.resume)}
        event.register("numba:compiler_lock", type("Compiling", (event.Listener,), methods)())
        return True
