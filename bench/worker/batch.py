"""Timing a batch of equal solves, inside a worker."""

import pickle
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from solverlab.solvers.interface import ANSWERED, Result, Solver
from solverlab.solvers.runtime import clock
from solverlab.solvers.runtime.budget import Budget

from . import usage
from .gauge import timed, untimed_cpu
from .protocol import Outcome

MOST_ANSWERS = 32  # different ones in a batch, since each must be checked


def time_batch(
    solver: Solver,
    problem: Any,
    budget: Budget,
    seed: int,
    min_seconds: float,
    last_only: bool = False,
) -> tuple[Outcome, Iterator[Result]]:
    """Solve at least once, and again until `min_seconds` have passed: the batch fits itself.

    Returns the times, and every different result with the last one last, or only that one.
    """
    own_copy, solver = solver.own_copy, replace(solver, own_copy=None)
    earlier: dict[object, bytes | Result] = {}
    seconds = own_seconds = off_core_seconds = 0.0
    iterations = 0
    with timed():
        children_before = usage.children_cpu_seconds() - untimed_cpu.of_children
        paused_before, queued_before = clock.current().paused_seconds, usage.queued_seconds()
        others_before = time.process_time() - time.thread_time()
        ends_at = time.perf_counter() + min_seconds
        result: Result | None = None
        while True:
            given = own_copy(problem) if own_copy else problem
            cpu_before = time.thread_time() - untimed_cpu.own
            result = None  # two huge answers need not fit at once
            result = solver.solve(given, budget, seed)
            cpu_seconds = time.thread_time() - untimed_cpu.own - cpu_before
            if not solver.built_in:  # looking through its answer for lazy parts is the lab's work
                cpu_seconds = min(cpu_seconds, result.seconds)
            seconds += result.seconds
            own_seconds += cpu_seconds
            off_core_seconds += max(0.0, result.seconds - cpu_seconds)
            iterations += 1
            is_over = time.perf_counter() >= ends_at or len(earlier) >= MOST_ANSWERS
            if is_over or result.status not in ANSWERED:
                break
            if not last_only:
                _keep(result, earlier)
        others_seconds = time.process_time() - time.thread_time() - others_before
        queued_seconds = usage.queued_seconds() - queued_before
        paused_seconds = clock.current().paused_seconds - paused_before
        children_seconds = usage.children_cpu_seconds() - untimed_cpu.of_children - children_before
    cpu_seconds = own_seconds + max(0.0, others_seconds) + max(0.0, children_seconds)
    threaded = own_seconds < 0.8 * cpu_seconds
    if not threaded:  # else it may have queued behind its own threads and children
        seconds -= min(queued_seconds, off_core_seconds)
    outcome = Outcome(
        status=result.status,
        seconds=seconds / iterations,
        cpu_seconds=cpu_seconds / iterations,
        setup_seconds=paused_seconds / iterations,
        iterations=iterations,
        threaded=threaded,
        cpu_tick=usage.cpu_tick(),
    )
    return outcome, _results(earlier, result)


def _keep(result: Result, earlier: dict[object, bytes | Result]) -> None:
    """A pickle tells equal answers, and holds one still that the next solve would overwrite."""
    try:
        frozen = pickle.dumps((result.status, result.answer), pickle.HIGHEST_PROTOCOL)
    except Exception:
        earlier[len(earlier)] = result
    else:
        earlier[frozen] = frozen


def _results(earlier: dict[object, bytes | Result], last: Result) -> Iterator[Result]:
    if earlier:
        _keep(last, known := dict[object, bytes | Result]())
        if last.status in ANSWERED and isinstance(frozen := known.popitem()[1], bytes):
            earlier.pop(frozen, None)
    for kept in earlier.values():
        try:
            yield Result(*pickle.loads(kept)) if isinstance(kept, bytes) else kept
        except Exception:  # not every class that can be pickled can be read back
            continue
    yield last
