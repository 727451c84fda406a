"""Timing inside a worker. A sample is one or more laps, and a lap one or more calls.

A sample has two readings: CPU time with that of threads and children, and wall time less any wait
for a core. Linux tells the most; elsewhere the wait, and children that still run, are not seen.
"""

import contextlib
import mmap
import os
import struct
import sys
import time
import types
from collections.abc import Callable, Iterator
from time import process_time, sleep, thread_time
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solverlab.solvers.runtime.clock import Clock

    from .instruments import Instrument

if sys.platform != "win32":
    from resource import RUSAGE_CHILDREN, getrusage

# A few shared bytes that the parent polls, since a message would disturb the sample it announces:
# the phase, the resident bytes when that began (0 if unknown), and the process id.
GAUGE = struct.Struct("qqq")
IDLE, SOLVING, CHECKING = range(3)

COARSE_TICK_SECONDS = 1e-3  # such a CPU clock, as on Windows, would read most samples as 0
_NO_GAP_SECONDS = 2e-5
_ALONE_SHARE = 0.95  # of the CPU time; with less, other threads or processes did part of the work
_NAP_SECONDS, _MOST_NAPS = 0.005, 30
_WAKING_SECONDS = 2e-4  # a thread of the lab's own may use this much CPU time in a sample

_system: Any = types.SimpleNamespace(**vars(os))  # as it is before any mock


class Stopwatch:
    """Its clock stands still except in a sample, and the parent's limits hold while it runs."""

    def __init__(
        self, clock: "Clock", gauge_file: str, instruments: dict[str, Callable[..., "Instrument"]]
    ) -> None:
        self.clock, self._instruments = clock, instruments
        self.untimed_cpu = 0.0  # of this thread; true while the clock runs
        self.children = Children()
        self.is_coarse = _cpu_tick() > COARSE_TICK_SECONDS
        self._untimed_children = 0.0, 0.0
        self._settled_modules = 0
        self._phase, self._pid = SOLVING, os.getpid()
        with open(gauge_file, "r+b") as file:
            self._gauge = mmap.mmap(file.fileno(), GAUGE.size)
        with contextlib.suppress(OSError):
            os.unlink(gauge_file)
        clock.on_change = self._show
        clock.pause()

    def _show(self, running: bool) -> None:
        if _system.getpid() != self._pid:  # a target's fork shares the gauge
            return
        if not running:
            self.untimed_cpu -= thread_time()
        resident = _numbers("/proc/self/statm", 2)[1] * mmap.PAGESIZE if running else 0
        self._gauge[:] = GAUGE.pack(self._phase if running else IDLE, resident, self._pid)
        sign, (cpu, queued) = 1 if running else -1, self.children.usage()
        untimed = self._untimed_children
        self._untimed_children = untimed[0] + sign * cpu, untimed[1] + sign * queued
        if running:
            self.untimed_cpu += thread_time()

    def of_children(self) -> tuple[float, float]:
        """Their CPU time and their wait for a core while the clock ran. Ask when it has stopped."""
        return -self._untimed_children[0], -self._untimed_children[1]

    @contextlib.contextmanager
    def timed(self, phase: int = SOLVING) -> Iterator[None]:
        self._phase = phase
        self.clock.resume()
        try:
            yield
        finally:
            self.clock.pause()
            self._phase = SOLVING

    def checking(self) -> contextlib.AbstractContextManager[None]:
        """Run the clock under the limits on reading and checking an answer."""
        return self.timed(CHECKING)

    @contextlib.contextmanager
    def untimed(self) -> Iterator[None]:
        self.clock.pause()
        try:
            yield
        finally:
            self.clock.resume()

    @contextlib.contextmanager
    def sample(self, request: dict[str, Any]) -> Iterator["Sample"]:
        """A request with `min_seconds` is for repeats, which pay for any compiling. One without is
        for a single call, such as the first. It may name an `instrument`."""
        self._settle()
        kind = self._instruments[request.get("instrument", "")]
        sample = Sample(self, request.get("min_seconds", 0.0), kind(request))
        self.clock.excuses_compiling = not sample.min_seconds
        try:
            with self.timed():
                sample.begin()
                yield sample
                sample.end()
        finally:
            sample.instrument.close()
            self.clock.excuses_compiling = True

    def _settle(self) -> None:
        """An import may leave threads spinning for a while, as numpy's does, and their CPU time
        would be taken for the target's."""
        modules, self._settled_modules = self._settled_modules, len(sys.modules)
        for _ in range(_MOST_NAPS if modules != self._settled_modules else 0):
            before = _others_cpu()
            sleep(_NAP_SECONDS)
            if _others_cpu() - before < _WAKING_SECONDS:
                return


def _others_cpu() -> float:
    """The CPU time of this process's other threads."""
    return process_time() - thread_time()


class Sample:
    def __init__(self, stopwatch: Stopwatch, min_seconds: float, instrument: "Instrument") -> None:
        self.min_seconds, self.instrument = min_seconds, instrument
        self.calls, self.seconds = 0, 0.0
        self.counts_threads = True  # or are this process's other threads the lab's own?
        self._watch, self._now, self._real = stopwatch, stopwatch.clock.now, stopwatch.clock.real
        self._own_cpu = self._own_queued = self._queued_before = self._off_core_before = 0.0
        self._wall = self._cpu = self._ends_at = 0.0
        self._children, self._totals = stopwatch.of_children(), (0.0, 0.0)
        self._modules = len(sys.modules)

    def _usage(self) -> tuple[float, float]:
        """The CPU time of other threads, and the clock's pauses."""
        return _others_cpu(), self._watch.clock.paused_seconds

    def begin(self) -> None:
        self._totals, self._ends_at = self._usage(), self._real() + self.min_seconds

    def end(self) -> None:
        before, after = self._totals, self._usage()
        self._totals = after[0] - before[0], after[1] - before[1]

    def is_short(self) -> bool:
        return not self.calls or self._real() < self._ends_at

    def queued(self) -> float:
        """How long this thread has waited for a core since it was last asked. Asking the system
        would disturb a quick call, so that is done only if the thread has left its core."""
        off_core = self._real() - thread_time()
        if abs(off_core - self._off_core_before) < _NO_GAP_SECONDS:
            return 0.0
        before, self._off_core_before = self._queued_before, off_core
        self._queued_before = _numbers("/proc/thread-self/schedstat", 2)[1] / 1e9
        return self._queued_before - before

    def start(self) -> None:
        self.queued()
        self.instrument.start()
        self._cpu = thread_time() - self._watch.untimed_cpu
        self._wall = self._now()

    def stop(self, calls: int = 1, seconds: float | None = None) -> None:
        """End a lap. `seconds` is the part of it that counts, where a target knows better."""
        wall = self._now() - self._wall
        cpu = thread_time() - self._watch.untimed_cpu - self._cpu
        self.instrument.stop()
        wall = wall if seconds is None else seconds
        self.calls += calls
        self.seconds += wall
        self._own_cpu += min(cpu, wall)
        self._own_queued += min(self.queued(), max(0.0, wall - cpu))

    def reading(self) -> dict[str, Any]:
        """Once the sample is over. Times are for one call."""
        threads_cpu, paused = self._totals
        (cpu_before, queued_before), after = self._children, self._watch.of_children()
        cpu = self._own_cpu + max(0.0, threads_cpu) * self.counts_threads
        cpu += max(0.0, after[0] - cpu_before)
        queued = self._own_queued + max(0.0, after[1] - queued_before)
        queued *= not self._watch.is_coarse
        wall, calls = waited(self.seconds, cpu, queued, _cores()), max(self.calls, 1)
        return {
            "seconds": wall / calls,
            "cpu_seconds": (wall if self._watch.is_coarse else cpu) / calls,
            "setup_seconds": paused / calls,
            "iterations": calls,
            "imported": len(sys.modules) > self._modules,
            "has_children": after[0] > cpu_before,
            "threaded": self._own_cpu < min(_ALONE_SHARE * cpu, cpu - _WAKING_SECONDS),
            **self.instrument.found(calls),
        }


def waited(wall: float, cpu: float, queued: float, cores: int) -> float:
    """Wall time less the wait for a core that others held.

    Threads that are ready at once wait at once, so the wait is shared among them. And they may
    wait for each other, so the work cannot have taken less than its time on all cores.
    """
    ready = max(1.0, (cpu + queued) / wall) if wall else 1.0
    return max(wall - queued / ready, min(wall, cpu / cores))


class Children:
    """What the processes below this one have used."""

    def __init__(self) -> None:
        self._queued: dict[str, int] = {}  # by thread, since it ends with that

    def usage(self) -> tuple[float, float]:
        """Seconds of CPU time, and of waiting for a core."""
        if sys.platform == "win32":
            return 0.0, 0.0
        ended, running = getrusage(RUSAGE_CHILDREN), self.look()
        return ended.ru_utime + ended.ru_stime + running, sum(self._queued.values()) / 1e9

    def look(self) -> float:
        """Note how long those that run have waited, and give their CPU time."""
        if sys.platform != "linux":
            return 0.0
        try:  # no child is usual, and quick to find
            _system.waitid(_system.P_ALL, 0, _system.WEXITED | _system.WNOHANG | _system.WNOWAIT)
        except ChildProcessError:
            return 0.0
        session, ours, nanoseconds = _system.getsid(0), (_system.getpid(), _system.getppid()), 0
        for pid in map(int, filter(str.isdigit, _system.listdir("/proc"))):
            with contextlib.suppress(OSError):
                if pid not in ours and _system.getsid(pid) == session:
                    for thread in _system.listdir(f"/proc/{pid}/task"):
                        cpu, queued = _numbers(f"/proc/{pid}/task/{thread}/schedstat", 2)
                        self._queued[thread] = max(queued, self._queued.get(thread, 0))
                        nanoseconds += cpu
        return nanoseconds / 1e9


def _numbers(file: str, count: int) -> list[int]:
    """The first numbers in a file of /proc, or zeros."""
    try:
        descriptor = _system.open(file, _system.O_RDONLY)
        try:
            return [*map(int, _system.read(descriptor, 200).split()), *[0] * count][:count]
        finally:
            _system.close(descriptor)
    except OSError:
        return [0] * count


def _cores() -> int:
    return len(_system.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _cpu_tick() -> float:
    steps = []
    for _ in range(2):
        before = time.process_time()
        while (now := time.process_time()) == before:
            pass
        steps.append(now - before)
    return min(steps)
