"""What a worker can tell of its own use of the machine. Linux tells the most."""

import contextlib
import ctypes
import functools
import mmap
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

if sys.platform != "win32":
    import resource

_SET_THP_DISABLE = 41
_STACK_MARGIN = 2**16


@functools.cache
def cpu_tick() -> float:
    """The least step of the CPU clock: 15.6 ms on Windows, and next to nothing elsewhere."""
    steps = []
    for _ in range(2):
        before = time.process_time()
        while (now := time.process_time()) == before:
            pass
        steps.append(now - before)
    return min(steps)


def children_cpu_seconds() -> float:
    """Of all descendants, ended or running."""
    if sys.platform == "win32":
        return 0.0  # its CPU clock is not used: see `WorkerPool.solve`
    running = 0.0
    with contextlib.suppress(ChildProcessError):  # no child, which is usual and quick to find
        if hasattr(os, "waitid"):
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        running = sum(map(_cpu_seconds, psutil.Process().children(recursive=True)))
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    return ended.ru_utime + ended.ru_stime + running


def _cpu_seconds(process: psutil.Process) -> float:
    with contextlib.suppress(psutil.Error, OSError):
        times = process.cpu_times()
        own = times.user + times.system
        if sys.platform == "linux":  # that process's CPU clock, which is finer than hundredths
            own = time.clock_gettime(~process.pid << 3 | 2)
        return own + times.children_user + times.children_system
    return 0.0


def queued_seconds() -> float:
    """How long this thread has been ready to run while others held the cores."""
    with contextlib.suppress(OSError), open("/proc/thread-self/schedstat", "rb", 0) as file:
        return int(file.read(100).split()[1]) / 1e9
    return 0.0


def release_free_memory() -> None:
    """Hand back the freed heap and the unused stack, so that the next solve must take them anew."""
    if sys.platform != "linux":
        return
    libc = ctypes.CDLL(None)
    with contextlib.suppress(AttributeError):  # glibc alone has it
        libc.malloc_trim(0)
    with contextlib.suppress(OSError, ValueError, IndexError):
        maps = Path("/proc/self/maps").read_bytes()
        low, high = (int(end, 16) for end in re.findall(rb"(\w+)-(\w+) .*\[stack\]", maps)[0])
        pointer = int(Path("/proc/thread-self/syscall").read_text().split()[-2], 16)
        unused = (pointer - _STACK_MARGIN - low) // mmap.PAGESIZE * mmap.PAGESIZE
        if unused > 0 and pointer < high:
            libc.madvise(ctypes.c_void_p(low), ctypes.c_size_t(unused), mmap.MADV_DONTNEED)


@contextlib.contextmanager
def resident_peak() -> Iterator[Callable[[], int]]:
    """Gives a function for the most that this process has grown by; 0 where nobody counts."""
    release_free_memory()
    try:
        Path("/proc/self/clear_refs").write_text("5")  # the high-water mark starts again
    except OSError:
        yield lambda: 0
        return
    prctl, before = ctypes.CDLL(None).prctl, _status_bytes("VmRSS")
    prctl(_SET_THP_DISABLE, 1, 0, 0, 0)  # or one byte may cost a page of 2 MiB
    try:
        yield lambda: _status_bytes("VmHWM") - before
    finally:
        prctl(_SET_THP_DISABLE, 0, 0, 0, 0)


def _status_bytes(name: str) -> int:
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.partition(f"{name}:")[2].split()[0])
