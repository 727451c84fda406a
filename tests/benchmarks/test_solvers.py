"""One benchmark for each solver in the registry, on its cases in the gate suite."""

import pytest

from solverlab.bench import suite
from solverlab.bench.run import rivals
from solverlab.solvers.judge import judge
from solverlab.solvers.registry import solver_named, task_named
from solverlab.solvers.runtime.budget import Budget

GATE = suite.load("gate")
ENTRIES = {
    contest.name_of(rival): (contest, rival)
    for contest in rivals.contests_of(GATE, rivals.own_rivals(GATE))
    for rival in contest.rivals
}


@pytest.mark.parametrize("name", ENTRIES)
def test_solver(name, benchmark, keep, request):
    if not rivals.matches(request.config.getoption("only"), name):
        pytest.skip("left out by --only")
    contest, rival = ENTRIES[name]
    task, solver, seed = task_named(rival.task), solver_named(rival.task, rival.name), 0
    problem = task.prepare(task.from_keys(contest.case.keys), seed)
    first = solver.solve(problem, Budget(), seed)  # compiles
    benchmark.group = rival.task
    result = judge(problem, benchmark(solver.solve, problem, Budget(), seed))
    assert result.status == "solved", result.message
    assert result.nodes == (first.nodes or None)  # nothing is remembered from solve to solve
    keep(benchmark, contest, result, task.summary(result.answer))
