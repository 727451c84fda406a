"""One benchmark for each solver in the registry, on its cases in the gate suite."""

import pytest

from bench import suite
from bench.run import lineup
from solvers.budget import Budget
from solvers.judge import judge
from solvers.registry import solver_named, task_named

GATE = suite.load("gate")
ENTRIES = {
    heat.name_of(entrant): (heat, entrant)
    for heat in lineup.line_up(GATE, lineup.own_entrants(GATE))
    for entrant in heat.entrants
}


@pytest.mark.parametrize("name", ENTRIES)
def test_solver(name, benchmark, keep, request):
    if not lineup.matches(request.config.getoption("only"), name):
        pytest.skip("left out by --only")
    heat, entrant = ENTRIES[name]
    task, solver, seed = task_named(entrant.task), solver_named(entrant.task, entrant.name), 0
    problem = task.problem._from_keys(heat.case.keys)._prepared(seed)
    first = solver.solve(problem, Budget(), seed)  # compiles
    benchmark.group = entrant.task
    result = judge(problem, benchmark(solver.solve, problem, Budget(), seed))
    assert result.status == "solved", result.message
    assert result.nodes == (first.nodes or None)  # nothing is remembered from solve to solve
    keep(benchmark, heat, result, task.summary(result.answer))
