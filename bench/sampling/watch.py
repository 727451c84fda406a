"""The parent's watch over one request: the time and memory of a worker and all its children."""

import contextlib
import math
import time

import psutil

from solverlab.solvers.interface import Status

from .. import text
from ..worker.stopwatch import CHECKING, IDLE, SOLVING

SETUP_SECONDS = 600.0  # for all that is not timed in one request: compiling, building the input
CHECK_SECONDS, CHECK_BYTES = 10.0, 2**29  # what a check may take beyond the limits of its solve
_SEARCH_SHARE = 0.03  # of the time goes to looking for new children, which reads every process
_LONGEST_PAUSE_SECONDS = 0.2
_AWAKE_SHARE = 0.03  # of a core; waiting for a lock takes less, even by polling


class Lost(Exception):
    """The worker died or had to be killed. `status` says what that makes of the solve."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


class Stuck(Exception):
    """The worker slept through its set-up, perhaps waiting for something that another holds."""


class Watch:
    """A `close` one is for a solve that is not timed, and misses as little as it can.

    `patience` is how long a set-up may sleep.
    """

    def __init__(
        self, seconds: float, memory_bytes: float, close: bool = False, patience: float = math.inf
    ) -> None:
        self.resident_before = 0  # for a worker that cannot tell its own
        self._patience = patience
        self._awake: tuple[float, float] | None = None  # when it last was, and its CPU time then
        self.peak_bytes = 0  # of a close watch, while solving
        self.poll_seconds = 0.001 if close else 0.02
        self._close = close
        self._seconds = {IDLE: SETUP_SECONDS, SOLVING: seconds, CHECKING: seconds + CHECK_SECONDS}
        self._bytes = {SOLVING: memory_bytes, CHECKING: memory_bytes + CHECK_BYTES}
        self._spent = dict.fromkeys(self._seconds, 0.0)
        self._looked_at = self._search_at = time.monotonic()
        self._children: list[psutil.Process] = []

    def look(self, keeper: int, worker: int, phase: int, resident_before: int) -> None:
        """Raise Lost if a limit is passed. The last three arguments are the gauge's."""
        before, self._looked_at = self._looked_at, time.monotonic()
        # Capped, so that time spent suspended (Ctrl-Z, a closed lid) is nobody's timeout.
        self._spent[phase] += min(self._looked_at - before, 0.5)
        it = "checking its answer" if phase == CHECKING else "it"
        if self._spent[phase] > self._seconds[phase]:
            limit = text.duration(self._seconds[phase])
            if phase == IDLE:
                raise Lost("error", f"its set-up took over {limit}")
            late = (
                f"{it} took over {limit}" if phase == CHECKING else f"still running after {limit}"
            )
            raise Lost("timeout", f"{late}, so killed")
        if phase == IDLE and self._patience < math.inf:
            self._refuse_sleep(keeper)
        elif phase != IDLE:
            self._awake = None
            taken = resident(worker) - (resident_before or self.resident_before)
            taken += self._of_children(keeper, worker, self._bytes[phase] - taken)
            if phase == SOLVING:
                self.peak_bytes = max(self.peak_bytes, taken)
            if taken > self._bytes[phase]:
                raise Lost("memory", f"{it} took more than {text.byte_count(self._bytes[phase])}")

    def _refuse_sleep(self, keeper: int) -> None:
        if self._awake and self._looked_at < self._awake[0] + self._patience:
            return
        if self._spent[IDLE] > self._patience / 10:  # most set-ups are over before it is worth it
            below = psutil.Process(keeper).children(recursive=True)
            used = sum(sum(process.cpu_times()[:4]) for process in below)
            if self._awake and abs(used - self._awake[1]) < _AWAKE_SHARE * self._patience:
                raise Stuck
            self._awake = self._looked_at, used

    def _of_children(self, keeper: int, worker: int, left_bytes: float) -> int:
        if self._close or self._looked_at >= self._search_at:
            started = time.perf_counter()
            with contextlib.suppress(psutil.Error):
                above = {worker, *(process.pid for process in psutil.Process(worker).parents())}
                below = psutil.Process(keeper).children(recursive=True)  # orphans too
                self._children = [process for process in below if process.pid not in above]
            pause = (time.perf_counter() - started) / _SEARCH_SHARE
            self._search_at = self._looked_at + min(pause, _LONGEST_PAUSE_SECONDS)
        roughly = sum(resident(child.pid) for child in self._children)
        if roughly <= left_bytes and not self._close:
            return roughly
        return sum(_unshared(child, worker) for child in self._children)


def resident(pid: int) -> int:
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).memory_info().rss
    return 0


def _unshared(child: psutil.Process, worker: int) -> int:
    """Without what a fork shares with the worker. Slow for a large process."""
    with contextlib.suppress(psutil.Error):
        size = child.memory_info()
        if size == psutil.Process(worker).memory_info():  # it has the worker's until it starts
            return 0
        with contextlib.suppress(psutil.AccessDenied, OSError):  # not every system tells
            return min(size.rss, child.memory_full_info().uss)
        return size.rss
    return 0
