"""What a solve may spend, and the watchdog that raises its stop flag."""

import contextlib
import math
import os
import select
import signal
import socket
import threading
from collections.abc import Iterator
from time import perf_counter
from types import TracebackType

import numpy as np

from solvers import clock
from solvers.room import free_bytes

_SURELY_FREE_BYTES = 2**26  # asking the system takes longer than a solve this small


class Budget:
    """A solve's limits. A long-running solver looks at `expired` now and then.

    `seconds` and `memory_bytes` are None where there is no limit.
    """

    __slots__ = ("_clock", "_deadline", "_progress", "flag", "memory_bytes", "seconds")

    def __init__(self, seconds: float | None = None, memory_bytes: int | None = None) -> None:
        self.seconds = seconds
        self.memory_bytes = memory_bytes
        self.flag = np.zeros(1, np.int64)  # for kernels: see core.stop
        self._progress: tuple[int, int] | None = None  # (done, total), where a solver can tell

    @property
    def expired(self) -> bool:
        """Is it time to stop?"""
        return bool(self.flag[0])

    def stop(self) -> None:
        """End the solve now, from any thread."""
        self.flag[0] = 1

    def _room_bytes(self) -> int:
        """How much a solve may allocate: the limit, or what the machine can spare if less."""
        return min(self.memory_bytes or 2**63, free_bytes())

    def reserve(self, needed_bytes: int) -> None:
        """Raise MemoryError, which becomes the status `memory`, unless this much fits."""
        if needed_bytes > min(_SURELY_FREE_BYTES, self.memory_bytes or 2**63):
            room = self._room_bytes()
            if needed_bytes > room:
                raise MemoryError(
                    f"it needs {needed_bytes / 2**20:,.0f} MiB and may use {room / 2**20:,.0f} MiB"
                )

    def __enter__(self) -> "Budget":
        """Start the time limit, on this thread's clock."""
        if self.seconds is not None:
            self._clock = clock.current()
            self._deadline = self._clock.now() + self.seconds
            _watchdog().watch(self, self.seconds)
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        if self.seconds is not None:
            _watchdog().timed.discard(self)


class _Watchdog:
    """One sleeping thread for all budgets, since a timer for each would cost more than a solve."""

    def __init__(self) -> None:
        self.timed: set[Budget] = set()
        self.interruptible: Budget | None = None
        self._wakes_at = math.inf
        self._ear, self.bell = socket.socketpair()
        self.bell.setblocking(False)
        threading.Thread(target=self._run, name="solverlab-watchdog", daemon=True).start()

    def watch(self, budget: Budget, seconds: float) -> None:
        self.timed.add(budget)
        if perf_counter() + seconds < self._wakes_at:
            with contextlib.suppress(BlockingIOError):
                self.bell.send(b"\0")

    def _run(self) -> None:
        while True:
            self._wakes_at = math.inf
            sleep = 1.0  # never longer, so that new budgets rarely need the bell
            for budget in self.timed.copy():
                left = budget._deadline - budget._clock.now()
                if left <= 0:
                    budget.stop()
                else:
                    sleep = min(sleep, max(left, 0.001))
            self._wakes_at = perf_counter() + sleep
            if select.select([self._ear], [], [], sleep)[0]:
                heard, budget_in_main = self._ear.recv(4096), self.interruptible
                if signal.SIGINT in heard and budget_in_main:
                    budget_in_main.stop()


_watchdogs: dict[int, _Watchdog] = {}


def _watchdog() -> _Watchdog:
    """This process's watchdog: a thread does not survive a fork."""
    pid = os.getpid()
    return _watchdogs.get(pid) or _watchdogs.setdefault(pid, _Watchdog())


@contextlib.contextmanager
def stopped_by_ctrl_c(budget: Budget) -> Iterator[None]:
    """Let Ctrl-C raise the flag. Python runs no signal handler while a kernel holds its thread."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    watchdog = _watchdog()
    outer, watchdog.interruptible = watchdog.interruptible, budget
    previous = signal.set_wakeup_fd(watchdog.bell.fileno(), warn_on_full_buffer=False)
    try:
        yield
    finally:
        signal.set_wakeup_fd(previous)
        watchdog.interruptible = outer
