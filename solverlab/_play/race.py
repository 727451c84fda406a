"""One solver's turn in a race. The page asks for them one by one, so they never share a core."""

from collections.abc import Callable
from typing import Any

from solverlab._play.forms import Form, Reply, describe, time_limit
from solverlab._play.jobs import Job
from solverlab.solvers.interface import ANSWERED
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
    if result.status in (*ANSWERED, "gave-up"):
        # One short run measures cold caches and a busy browser more than the algorithm.
        for _ in range(int(min(_MAX_REPEATS, _REPEAT_SECONDS / max(result.seconds, 1e-9)))):
            again = solver.solve(problem, job.budget(seconds), seed)
            result.seconds = min(result.seconds, again.seconds)
    return describe(result) | {"answer": words(result.answer) if result.status == "solved" else ""}
