"""What holds for every solver in the registry, from the moment it exists."""

import json
import signal
import subprocess
import sys

import pytest

import solverlab
from solverlab.solvers.interface import Result, Solver
from solverlab.solvers.judge import judge
from solverlab.solvers.registry import solver_named, task_named, task_names
from solverlab.solvers.runtime.budget import Budget
from tests.support import ENVIRONMENT, built_in, python

EVERY = [(task, name) for task in task_names() for name in built_in(task)]

SOLVE_ALL = """
import json
from numba.core import event
from solverlab.bench import suite
from solverlab.bench.run import rivals
from solverlab.solvers.registry import task_named
from solverlab.solvers.solving import solve

gate, found = suite.load("gate"), {}
with event.install_recorder("numba:compile") as compiles:
    for contest in rivals.contests_of(gate, rivals.own_rivals(gate)):
        task = task_named(contest.case.settings.task)
        for rival in contest.rivals:
            result = solve(task.from_keys(contest.case.keys), rival.name, seed=2**64 - 1)
            found[contest.name_of(rival)] = result.status, task.summary(result.answer), result.nodes
print(json.dumps({"found": found, "compiled": len(compiles.buffer)}))
"""


@pytest.mark.parametrize(("task", "name"), EVERY)
def test_a_solver_is_described_and_repeats_itself_for_a_seed(task, name):
    assert 10 < len(solver_named(task, name).description) <= 80
    kind = task_named(task)
    for keys in kind.examples:
        first, second = (solverlab.solve(kind.problem(**keys), name, seed=5) for _ in range(2))
        assert first.status in ("solved", "impossible", "gave-up", "unsupported"), first.message
        assert (first.status, first.nodes) == (second.status, second.nodes)
        if first.status == "solved":
            assert kind.summary(first.answer) == kind.summary(second.answer)


def test_every_solver_runs_from_a_warm_cache_in_a_second_process():
    first, second = (json.loads(python(SOLVE_ALL).out) for _ in range(2))
    assert second == {"found": first["found"], "compiled": 0}
    assert {status for status, _, _ in second["found"].values()} == {"solved"}


@pytest.mark.parametrize("task", task_names())
@pytest.mark.parametrize(
    "junk", [object(), "junk", -1, 1.5, b"", [[]], [None], {"a": 1}, [("a", "b")], [[1, 2], [3]]]
)
def test_no_checker_accepts_or_trips_over_junk(task, junk):
    kind = task_named(task)
    problem = kind.prepare(kind.from_keys(kind.examples[0]), 0)
    assert judge(problem, Result(answer=junk)).status == "wrong"


@pytest.mark.parametrize("task", task_names())
def test_a_false_claim_of_impossible_is_caught(task):
    kind = task_named(task)
    problem = kind.prepare(kind.from_keys(kind.examples[0]), 0)
    assert judge(problem, Result("impossible")).status == "wrong"


@pytest.mark.parametrize("task", task_names())
def test_a_problem_is_an_immutable_value_that_its_keys_rebuild(task):
    kind = task_named(task)
    one, other = (kind.problem(**keys) for keys in kind.examples)
    assert kind.problem(**json.loads(json.dumps(kind.keys(one)))) == one != other
    with pytest.raises(AttributeError):
        one.size = 1


@pytest.mark.parametrize("result", [Result("done"), Result(answer=16, nodes="many")])
def test_a_malformed_result_is_wrong(result):
    assert judge(solverlab.Count("3x4"), result).status == "wrong"


def test_nothing_counts_once_the_flag_is_up():
    def late(problem, budget, seed):
        budget.stop()
        return 16

    result = Solver("count", "late", "", late).solve(solverlab.Count("3x4"), Budget(), 0)
    assert (result.status, result.answer) == ("timeout", None)


def test_ctrl_c_reaches_a_kernel_in_a_script():
    code = """if True:
        import threading, solverlab
        solverlab.solve(solverlab.Count("3x4"), "iterative")
        threading.Timer(0.5, print, ["counting"], {"flush": True}).start()
        solverlab.solve(solverlab.Count("8x8"), "iterative")
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], env=ENVIRONMENT, **pipes) as script:
        try:
            script.stdout.readline()
            script.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in script.communicate(timeout=20)[1]
        finally:
            script.kill()
