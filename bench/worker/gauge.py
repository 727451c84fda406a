"""The worker's side of the gauge, from which its parent knows what limits hold."""

import contextlib
import mmap
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass

import psutil

from solverlab.solvers.runtime import clock

from . import usage
from .protocol import CHECKING, GAUGE, IDLE, SOLVING


@dataclass
class CpuSeconds:
    own: float = 0.0
    of_children: float = 0.0


untimed_cpu = CpuSeconds()  # all that was spent with the clock stopped; true while it runs
_phases = [SOLVING]  # what a running clock means, innermost last


def show_in(gauge_file: str) -> None:
    """Keep the gauge true from now on. Between requests the clock stands still."""
    with open(gauge_file, "r+b") as file:
        gauge = mmap.mmap(file.fileno(), GAUGE.size)
    with contextlib.suppress(OSError):
        os.unlink(gauge_file)
    process = psutil.Process()

    def show(running: bool) -> None:
        if os.getpid() == process.pid:  # a solver's fork shares the gauge
            if not running:
                untimed_cpu.own -= time.thread_time()
            phase = _phases[-1] if running else IDLE
            gauge[:] = GAUGE.pack(phase, process.memory_info().rss, process.pid)
            untimed_cpu.of_children += usage.children_cpu_seconds() * (1 if running else -1)
            if running:
                untimed_cpu.own += time.thread_time()

    clock.current().on_change = show
    clock.current().pause()


@contextlib.contextmanager
def timed() -> Iterator[None]:
    """Run the worker's clock, and with it the parent's limits on time and memory."""
    clock.current().resume()
    try:
        yield
    finally:
        clock.current().pause()


@contextlib.contextmanager
def checking() -> Iterator[None]:
    """Likewise with the limits on reading and checking an answer."""
    _phases.append(CHECKING)
    try:
        with timed():
            yield
    finally:
        _phases.pop()
