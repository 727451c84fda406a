"""The calibration's cases as pytest-benchmark runs them. SUITE names the file."""

import os
from pathlib import Path
from typing import Any

import pytest

from solverlab.bench import plugins, suite
from solverlab.solvers.registry import solver_named, task_named
from solverlab.solvers.runtime.budget import Budget

plugins.load(Path(__file__).with_name("repeated.py"))
CASES = {
    f"{case.number}-{name}": (case, name)
    for case in suite.load(os.environ["SUITE"]).cases
    for name in case.settings.solvers or ()
}


@pytest.mark.parametrize("label", CASES)
def test_case(benchmark: Any, label: str) -> None:
    case, name = CASES[label]
    solver = solver_named(case.settings.task, name)
    task = task_named(solver.task)
    problem = task.prepare(task.from_keys(case.keys), 0)
    solver.solve(problem, Budget(), 0)  # compiles
    assert benchmark(solver.solve, problem, Budget(), 0).status == "solved"
