"""Keeping rivals on one core, where the system can tell cores apart.

Rivals may live in different workers, and one core of a shared machine can be a third slower than
the next for seconds at a time.
"""

import contextlib
import random
from collections.abc import Iterator, Sequence

import psutil

_CAN_PIN = hasattr(psutil.Process, "cpu_affinity")


def free_core() -> int | None:
    """A core that is free now: the one that runs this call."""
    return psutil.Process().cpu_num() if _CAN_PIN and hasattr(psutil.Process, "cpu_num") else None


def start_on(core: int | None) -> None:
    """Move to this core, and stay free to leave it: a solver may bring threads or processes."""
    if core is not None:
        with on_one_core([psutil.Process()], core):
            pass


@contextlib.contextmanager
def on_one_core(processes: Sequence[psutil.Process], core: int | None = None) -> Iterator[None]:
    """Hold processes on the given core, or on any one."""
    allowed = psutil.Process().cpu_affinity() if _CAN_PIN else []
    _pin(processes, allowed and [random.choice(allowed) if core is None else core])
    try:
        yield
    finally:
        _pin(processes, allowed)


def _pin(processes: Sequence[psutil.Process], cores: list[int]) -> None:
    for process in processes if cores else ():
        with contextlib.suppress(psutil.Error, OSError, ValueError):
            process.cpu_affinity(cores)
