"""One solver's turn in a race. The page asks for them one by one, so they never share a core."""

import statistics
from collections.abc import Callable
from typing import Any

from solverlab._play.forms import Form, Reply, describe, time_limit
from solverlab._play.jobs import Job
from solvers.interface import ANSWERED, Problem
from solvers.solving import choose

_SECONDS = 1.0
_REPEATED_BELOW_SECONDS = 0.005
_REPEATS = 9


def run_lap(
    problem: Problem, form: Form, job: Job, words: Callable[[Any], str], seed: int = 0
) -> Reply:
    """The checked result of the form's solver, with its answer in `words`."""
    seconds, solver = time_limit(form, _SECONDS), choose(problem, form.get("solver"))
    result = job.solve(problem, solver.name, seconds, seed)
    if result.status in (*ANSWERED, "gave-up") and result.seconds < _REPEATED_BELOW_SECONDS:
        # One run this short measures cold caches more than the algorithm.
        runs = (solver.solve(problem, job.budget(seconds), seed) for _ in range(_REPEATS))
        result.seconds = statistics.median(run.seconds for run in runs)
    return describe(result) | {"answer": words(result.answer) if result.status == "solved" else ""}
