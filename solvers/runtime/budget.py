"""What a solve may spend, and the watchdog that raises its stop flag."""

import contextlib
import functools
import math
import os
import select
import signal
import socket
import threading
import weakref
from array import array
from pathlib import Path
from typing import Any

from . import clock
from .offers import Offers

_SURELY_FREE_BYTES = 2**26  # asking the system takes longer than a solve this small


class Budget:
    """A solve's limits. A long-running solver looks at `expired` now and then.

    `seconds` and `memory_bytes` are None where there is no limit.
    """

    __slots__ = ("__weakref__", "_flag", "_offers", "_word", "memory_bytes", "seconds")

    def __init__(self, seconds: float | None = None, memory_bytes: int | None = None) -> None:
        self.seconds = seconds
        self.memory_bytes = memory_bytes
        self._word = array("q", [0])  # 1 once it is time to stop
        self._flag: Any = None
        self._offers: Offers | None = None

    @property
    def flag(self) -> Any:
        """The word as kernels take it: see core.stop. A plain solver is spared numpy."""
        if self._flag is None:
            import numpy as np

            self._flag = np.frombuffer(self._word, np.int64)
        return self._flag

    @flag.setter
    def flag(self, shared: Any) -> None:
        self._flag = self._word = shared

    @property
    def expired(self) -> bool:
        """Is it time to stop?"""
        return bool(self._word[0])

    def stop(self) -> None:
        """End the solve now, from any thread."""
        self._word[0] = 1

    def offer(self, answer: object) -> None:
        """Hand in a copy of a better answer, which counts if the search is cut short. Only a task
        with a `cost` takes offers."""
        if self._offers is not None:
            self._offers.add(answer)

    def reserve(self, needed_bytes: int) -> None:
        """Raise MemoryError, which becomes the status `memory`, unless this much fits."""
        if needed_bytes > min(_SURELY_FREE_BYTES, self.memory_bytes or 2**63):
            free = available_bytes(self)
            if needed_bytes > free:
                raise MemoryError(
                    f"it needs {needed_bytes / 2**20:,.0f} MiB and may use {free / 2**20:,.0f} MiB"
                )

    def __enter__(self) -> "Budget":
        """Start the time limit, on this thread's clock."""
        if self.seconds is not None:
            _watchdog().watch(self, self.seconds)
        return self

    def __exit__(self, *_: object) -> None:
        if self.seconds is not None:
            _watchdog().deadlines.pop(self, None)


def offers_of(budget: Budget, file: Path | None = None) -> Offers:
    """From the first call on, the budget takes offers."""
    if budget._offers is None:
        budget._offers = Offers(file)
    return budget._offers


def available_bytes(budget: Budget) -> int:
    """How much a solve may allocate: the limit, or what the machine can spare if less."""
    from .free_memory import free_bytes

    return min(budget.memory_bytes or 2**63, free_bytes())


_progress = weakref.WeakKeyDictionary[Budget, tuple[int, int]]()


def report_progress(budget: Budget, done: int, total: int) -> None:
    """Tell whoever watches a solve how far it is."""
    _progress[budget] = done, total


def progress_of(budget: Budget) -> tuple[int, int | None]:
    """Steps done, and their total where the solver can tell."""
    return _progress.get(budget) or (0, None)


class _Watchdog:
    """One sleeping thread for all budgets, since a timer for each would cost more than a solve."""

    def __init__(self) -> None:
        self.deadlines: dict[Budget, tuple[clock.Clock, float]] = {}
        self.interruptible: Budget | None = None
        self._wakes_at = math.inf
        self._ear, self.bell = socket.socketpair()
        self.bell.setblocking(False)
        threading.Thread(target=self._run, name="solverlab-watchdog", daemon=True).start()

    def watch(self, budget: Budget, seconds: float) -> None:
        its_clock = clock.current()
        self.deadlines[budget] = its_clock, its_clock.now() + seconds
        if clock.Clock.real() + seconds < self._wakes_at:
            with contextlib.suppress(BlockingIOError):
                self.bell.send(b"\0")

    def _run(self) -> None:
        while True:
            self._wakes_at = math.inf
            sleep = 1.0  # never longer, so that new budgets rarely need the bell
            for budget, (its_clock, deadline) in self.deadlines.copy().items():
                left = deadline - its_clock.now()
                if left <= 0:
                    budget.stop()
                else:
                    sleep = min(sleep, max(left, 0.001))
            self._wakes_at = clock.Clock.real() + sleep
            if select.select([self._ear], [], [], sleep)[0]:
                heard, budget_in_main = self._ear.recv(4096), self.interruptible
                if signal.SIGINT in heard and budget_in_main:
                    budget_in_main.stop()


_watchdog = functools.cache(_Watchdog)  # started when it is first needed
if hasattr(os, "register_at_fork"):  # its thread does not survive a fork
    os.register_at_fork(after_in_child=_watchdog.cache_clear)


class StoppedByCtrlC:
    """Let Ctrl-C raise the flag. Python runs no signal handler while a kernel holds its thread."""

    __slots__ = ("_budget", "_outer", "_previous")

    def __init__(self, budget: Budget) -> None:
        self._budget = budget

    def __enter__(self) -> None:
        watchdog = _watchdog()
        try:
            self._previous: int | None = signal.set_wakeup_fd(
                watchdog.bell.fileno(), warn_on_full_buffer=False
            )
        except ValueError:  # not the main thread, which alone gets signals
            self._previous = None
        else:
            self._outer, watchdog.interruptible = watchdog.interruptible, self._budget

    def __exit__(self, *_: object) -> None:
        if self._previous is not None:
            signal.set_wakeup_fd(self._previous)
            _watchdog().interruptible = self._outer
