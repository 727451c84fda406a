"""One solver's turn in a race. The page asks for them one by one, so they never share a core."""

from collections.abc import Callable
from typing import Any

from solverlab._play.forms import Form, Reply, describe, time_limit
from solverlab._play.jobs import Job
from solverlab.bench.sampling.turns import FINISHED, take_turns
from solverlab.solvers.problem import Problem
from solverlab.solvers.solving import choose

_SECONDS = 1.0
_REPEAT_SECONDS = 0.1
_MAX_REPEATS = 9


def run_lap(
    problem: Problem, form: Form, job: Job, words: Callable[[Any], str], seed: int = 0
) -> Reply:
    """The checked result of the form's solver, with its answer in `words`."""
    seconds, solver = time_limit(form, _SECONDS), choose(problem, form.get("solver"))
    result = job.solve(problem, solver.name, seconds, seed)
    if result.status in FINISHED:
        # One short run measures cold caches and a busy browser more than the algorithm.
        repeats = int(min(_MAX_REPEATS, _REPEAT_SECONDS / max(result.seconds, 1e-9)))
        [again] = take_turns(
            [solver],
            lambda rival: rival.solve(problem, job.budget(seconds), seed),
            lambda rival, taken: len(taken[rival]) < repeats,
        ).values()
        result.seconds = min(each.seconds for each in [result, *again])
    return describe(result) | {"answer": words(result.answer) if result.status == "solved" else ""}
