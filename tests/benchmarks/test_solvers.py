"""One benchmark for each solver in the registry, on its cases in the gate suite."""

import pytest

from solverlab.bench import suite
from solverlab.bench.run import rivals
from solverlab.solvers.judge import judge
from solverlab.solvers.registry import solver_named, task_named
from solverlab.solvers.runtime.budget import Budget

GATE = suite.load("gate")
ENTRIES = {
    contest.name_of(entrant): (contest, entrant)
    for contest in rivals.line_up(GATE, rivals.own_entrants(GATE))
    for entrant in contest.entrants
}


@pytest.mark.parametrize("name", ENTRIES)
def test_solver(name, benchmark, keep, request):
    if not rivals.matches(request.config.getoption("only"), name):
        pytest.skip("left out by --only")
    contest, entrant = ENTRIES[name]
    task, solver, seed = task_named(entrant.task), solver_named(entrant.task, entrant.name), 0
    problem = task.prepare(task.from_keys(contest.case.keys), seed)
    first = solver.solve(problem, Budget(), seed)  # compiles
    benchmark.group = entrant.task
    result = judge(problem, benchmark(solver.solve, problem, Budget(), seed))
    assert result.status == "solved", result.message
    assert result.nodes == (first.nodes or None)  # nothing is remembered from solve to solve
    keep(benchmark, contest, result, task.summary(result.answer))
