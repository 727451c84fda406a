"""One solver's turn in a race. The page asks for them one by one, so they never share a core."""

import statistics
from collections.abc import Sequence

from solverlab._play.forms import Form, Reply, describe, time_limit
from solverlab._play.jobs import Job
from solverlab._replay.boards import in_words
from solverlab.bench.sampling.outcome import FINISHED
from solverlab.solvers.interface import Result
from solverlab.solvers.problem import Problem

_SECONDS = 1.0
_REPEAT_SECONDS = 0.1
_MAX_REPEATS = 9


def run_lap(problem: Problem, form: Form, job: Job, seeds: Sequence[int] = (0,)) -> Reply:
    """The checked result of the form's solver: its first failure, or its median over the seeds."""
    seconds, name = time_limit(form, _SECONDS), form.get("solver")
    results: dict[int, Result] = {}
    for seed in seeds:
        results[seed] = job.solve(problem, name, seconds, seed)
        if results[seed].status not in FINISHED:
            return describe(results[seed]) | {"answer": ""}
    # One short run measures cold caches and a busy browser more than the algorithm.
    round_seconds = max(sum(result.seconds for result in results.values()), 1e-9)
    repeats = int(min(_MAX_REPEATS, _REPEAT_SECONDS / round_seconds))
    again: dict[int, list[Result]] = {seed: [] for seed in seeds}
    for seed in [*seeds] * repeats:
        if all(each.status in FINISHED for each in again[seed]):
            again[seed].append(job.solve(problem, name, seconds, seed, check=False))
    times = [
        min(each.seconds for each in [results[seed], *again[seed]] if each.status in FINISHED)
        for seed in seeds
    ]
    ranked = sorted(results.values(), key=lambda result: result.nodes or 0)
    failed = [result for result in ranked if result.status == "gave-up"]
    result = failed[0] if failed else ranked[len(ranked) // 2]
    answer = in_words(problem, result.answer) if result.status == "solved" else ""
    return describe(result) | {
        "seconds": statistics.median(times),
        "answer": answer,
        "seeds": len(seeds),
    }
