"""One sample, inside a worker: build the input, time a batch of solves, check every answer."""

import functools
import gc
import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from solverlab.solvers.errors import TaskError, describe
from solverlab.solvers.interface import ANSWERED, Result, Solver
from solverlab.solvers.judge import judge
from solverlab.solvers.registry import solver_named, task_named, task_of
from solverlab.solvers.runtime.budget import Budget

from .. import peers
from ..sampling import cores
from . import peak, usage
from .batch import time_batch
from .gauge import checking, timed
from .protocol import RESIDENT_SLOWDOWN, Message, Outcome

__all__ = ["sample", "timed"]


def sample(request: Message) -> Outcome:
    solver = solver_named(request["task"], request.get("name") or request["solver"])
    if request.get("params"):
        solver = solver.with_params(request["params"])
    question = request["task"], json.dumps(request["keys"])
    _problem(*question)  # a refusal is no crash
    try:
        return _sample(solver, _prepared(*question, request["seed"]), request)
    except MemoryError as error:
        return Outcome(status="memory", message=str(error) or "out of memory")
    except TaskError as error:
        return Outcome(status="error", message=str(error))
    except BaseException as error:  # SystemExit too: a solver may call exit()
        return Outcome(status="error", message=describe(error, solver.plugin))


@functools.lru_cache(maxsize=1)
def _problem(task: str, keys: str) -> Any:
    return task_named(task).from_keys(json.loads(keys))


@functools.lru_cache(maxsize=1)
def _prepared(task: str, keys: str, seed: int) -> Any:
    return task_named(task).prepare(_problem(task, keys), seed)


def _sample(solver: Solver, problem: Any, request: Message) -> Outcome:
    gc.collect()  # no solve pays for what was left before it
    if request.get("trace"):
        return _peak(solver, problem, request)
    if request.get("cold"):
        usage.release_free_memory()
    cores.start_on(request.get("core"))
    budget = Budget(request["time_limit"], request["memory_bytes"])
    min_seconds = request.get("min_seconds", 0.0)
    outcome, results = time_batch(
        solver, problem, budget, request["seed"], min_seconds, bool(request.get("last_only"))
    )
    with checking():
        _judge_all(outcome, problem, results, bool(request.get("picture")))
    if not min_seconds:  # a warm-up: what it imported and compiled need never be walked again
        del results
        gc.collect()
        gc.freeze()
    return outcome


def _peak(solver: Solver, problem: Any, request: Message) -> Outcome:
    bare = replace(solver, own_copy=None)
    given = solver.own_copy(problem) if solver.own_copy else problem
    is_resident = request["trace"] == "resident"
    seconds = request["time_limit"] * (RESIDENT_SLOWDOWN if is_resident else 1)
    budget = Budget(seconds, request["memory_bytes"])
    solve = functools.partial(bare.solve, given, budget, request["seed"])
    if is_resident:
        return peak.resident(solve, not (solver.built_in or peers.is_peer(solver)))
    return peak.traced(solve)


def _judge_all(outcome: Outcome, problem: Any, results: Iterable[Result], picture: bool) -> None:
    """The first fault stands for the batch; without one, its last answer does."""
    task, unchecked = task_of(problem), set()
    for result in results:
        if isinstance(result.figures, dict) and "cost" in result.figures:  # only the task's ranks
            result.figures = {
                "solver_" * (k == "cost") + str(k): v for k, v in result.figures.items()
            }
        judge(problem, result)
        outcome.status, outcome.message = result.status, result.message
        outcome.nodes, outcome.verified = result.nodes, result.verified
        outcome.figures = result.figures
        outcome.answer = task.summary(result.answer) if result.status == "solved" else ""
        if result.status not in ANSWERED:
            return
        if result.verified == "none" and "cost" not in result.figures:
            unchecked.add(outcome.answer or result.status)
    if len(unchecked) > 1:
        both = " and ".join(sorted(unchecked)[:2])
        outcome.status, outcome.answer = "wrong", ""
        outcome.message = f"it answers both {both} to one question"
    elif result.status == "solved":
        if result.verified == "none":
            outcome.follow_up = task.follow_up(problem, result.answer)
        if picture:
            outcome.picture = task.picture(problem, result.answer)
