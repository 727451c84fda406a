"""One sample, inside a worker: build the input, time a batch of solves, check the answer."""

import contextlib
import functools
import json
import time
import tracemalloc
from collections.abc import Iterator

from solverlab.solvers.interface import ANSWERED, Result, Solver
from solverlab.solvers.judge import judge
from solverlab.solvers.problem import Problem
from solverlab.solvers.registry import solver_named, task_named, task_of
from solverlab.solvers.runtime import clock
from solverlab.solvers.runtime.budget import Budget

from ..plugins import describe
from ..sampling import cores
from .protocol import Message, Outcome


@contextlib.contextmanager
def timed() -> Iterator[None]:
    """Run the worker's clock, and with it the parent's limits on time and memory."""
    clock.current().resume()
    try:
        yield
    finally:
        clock.current().pause()


def sample(request: Message) -> Outcome:
    solver = solver_named(request["task"], request.get("name") or request["solver"])
    solver = solver.with_params(request.get("params", {}))
    budget, seed = Budget(request["time_limit"], request["memory_bytes"]), request["seed"]
    question = _problem(request["task"], json.dumps(request["keys"]))  # a refusal is no crash
    try:
        problem = _prepared(question, seed)
        cores.start_on(request.get("core"))
        if request.get("trace"):
            return _trace(solver, problem, budget, seed)
        result, outcome = _batch(solver, problem, budget, seed, request.get("min_seconds", 0.0))
        _record(outcome, problem, judge(problem, result), bool(request.get("picture")))
    except MemoryError as error:
        return Outcome(status="memory", message=str(error) or "out of memory")
    except BaseException as error:  # SystemExit too: a solver may call exit()
        return Outcome(status="error", message=describe(error, solver.plugin))
    return outcome


@functools.lru_cache(maxsize=1)
def _problem(task: str, keys: str) -> Problem:
    return task_named(task).from_keys(json.loads(keys))


@functools.lru_cache(maxsize=1)
def _prepared(problem: Problem, seed: int) -> Problem:
    return task_of(problem).prepare(problem, seed)


def _batch(
    solver: Solver, problem: Problem, budget: Budget, seed: int, min_seconds: float
) -> tuple[Result, Outcome]:
    """Solve at least once, and again until `min_seconds` have passed: the batch fits itself."""
    seconds, iterations = 0.0, 0
    with timed():
        paused_before = clock.current().paused_seconds
        ends_at = time.perf_counter() + min_seconds
        own_before, cpu_before = time.thread_time(), time.process_time()
        while True:
            result = solver.solve(problem, budget, seed)
            seconds += result.seconds
            iterations += 1
            if result.status not in ANSWERED or time.perf_counter() >= ends_at:
                break
            del result  # two huge answers need not fit at once
        cpu_seconds, own_seconds = time.process_time() - cpu_before, time.thread_time() - own_before
        paused_seconds = clock.current().paused_seconds - paused_before
    return result, Outcome(
        status=result.status,
        seconds=seconds / iterations,
        cpu_seconds=cpu_seconds / iterations,
        setup_seconds=paused_seconds / iterations,
        iterations=iterations,
        threaded=own_seconds < 0.8 * cpu_seconds,
    )


def _record(outcome: Outcome, problem: Problem, result: Result, with_picture: bool) -> None:
    outcome.status, outcome.message, outcome.nodes = result.status, result.message, result.nodes
    outcome.verified, outcome.figures = result.verified, result.figures
    if result.status == "solved":
        task = task_of(problem)
        outcome.answer = task.summary(result.answer)
        if result.verified == "none":
            outcome.follow_up = task.follow_up(problem, result.answer)
        if with_picture:
            outcome.picture = task.picture(problem, result.answer)


def _trace(solver: Solver, problem: Problem, budget: Budget, seed: int) -> Outcome:
    """Peak memory, in a solve of its own because tracing slows it."""
    with timed():
        tracemalloc.start()
        try:
            status = solver.solve(problem, budget, seed).status
            peak_bytes = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    return Outcome(status=status, peak_bytes=peak_bytes)
