"""Peak memory, inside a worker. Each way of seeing it takes a solve of its own, which is not timed.

`resident` asks the system, which sees malloc and the stack but only in large steps. `traced` asks
`tracemalloc`, which is exact for Python and numpy, sees nothing else, and takes memory itself.
"""

import contextlib
import sys
import threading
import tracemalloc
from collections.abc import Callable, Iterator
from types import CodeType, FrameType

from solverlab.solvers import registry
from solverlab.solvers.interface import Result

from . import usage
from .gauge import timed
from .protocol import RESIDENT_NOISE_BYTES, Outcome


def resident(solve: Callable[[], Result], is_users: bool) -> Outcome:
    """It also finds out whether a user's solver calls one of the lab's own."""
    called: dict[CodeType, str] = {}
    watching = _noting_calls(called) if is_users else contextlib.nullcontext()
    with watching, usage.resident_peak() as growth, timed():
        result = solve()
        grown = growth()
    return Outcome(
        status=result.status,
        message=str(result.message),
        seconds=result.seconds,
        peak_bytes=grown if grown > RESIDENT_NOISE_BYTES else 0,
        calls_lab=_holds_a_solver(called),
    )


def traced(solve: Callable[[], Result]) -> Outcome:
    with timed():
        tracemalloc.start()
        try:
            result = solve()
            peak_bytes = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    return Outcome(status=result.status, seconds=result.seconds, peak_bytes=peak_bytes)


@contextlib.contextmanager
def _noting_calls(called: dict[CodeType, str]) -> Iterator[None]:
    """The lab's functions that run, each with its module."""

    def on_call(frame: FrameType, *_: object) -> None:
        if (module := str(frame.f_globals.get("__name__"))).startswith("solverlab.solvers."):
            called[frame.f_code] = module

    before = sys.gettrace()
    threading.settrace(on_call)
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(before)
        threading.settrace(before)


def _holds_a_solver(called: dict[CodeType, str]) -> bool:
    families = {".".join(module.split(".")[:3]) for module in called.values()}
    tasks = [task for family in families for task in getattr(sys.modules[family], "TASKS", ())]
    solvers = (solver for task in tasks for solver in registry.solvers_for(task).values())
    return any(getattr(solver.function, "__code__", None) in called for solver in solvers)
