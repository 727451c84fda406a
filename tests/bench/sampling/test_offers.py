"""The best answer at the time limit counts, from solvers and programs, killed or not."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from solverlab.bench import plugins, programs
from solverlab.bench.sampling.one_off import Order, solve_in_worker
from solverlab.bench.sampling.pool import WorkerPool
from solverlab.bench.sampling.source import Source
from solverlab.solvers import registry
from tests.bench.runs import plugin, write

TASK = """
    import itertools, signal
    from dataclasses import dataclass, replace
    from solverlab import task

    @task("lowest")
    @dataclass(frozen=True)
    class Lowest:
        luck: bool = False
        base: int = 0
        best_known = 1

        def prepare(self, seed):
            return replace(self, base=seed * self.luck)

        def check(self, answer):
            return len(answer) == 2 and min(answer) >= 0

        def cost(self, answer):
            return sum(answer)

        def read(self, text):
            return [int(word) for word in text.split()]

    def lowest(function):
        return solver("lowest", function.__name__)(lambda _, budget, seed: function(budget))

    def wait(budget):
        while not budget.expired:
            time.sleep(0.001)

    @lowest
    def returns(budget):
        wait(budget)
        return reversed([3, 0])

    @lowest
    def overwrites(budget):
        budget.offer(answer := [9, 0])
        answer[0] = 4
        budget.offer(answer)
        answer[0] = 7
        return answer

    @lowest
    def late(budget):
        budget.offer([5, 0])
        wait(budget)
        time.sleep(0.35)
        budget.offer([2, 0])
        return [1, 0]

    @lowest
    def lies(budget):
        budget.offer([-1, 0])
        return [1, 0]

    @lowest
    def hangs(budget):
        for cost in range(9, 2, -1):
            budget.offer([cost, 0])
        sum(itertools.repeat(0))  # which holds the GIL

    @lowest
    def killed(budget):
        budget.offer([6, 0])
        os.kill(os.getpid(), signal.SIGKILL)

    @lowest
    def raises(budget):
        budget.offer([6, 0])
        1 / 0
"""
POOL = WorkerPool()


def teardown_module():
    POOL.retire()


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    file = str(plugin(tmp_path_factory.mktemp("offers") / "lowest.py", TASK))
    return Source((file,), task_files=(file,))


def sample(source, seconds, **request):
    limits = {"time_limit": seconds, "memory_bytes": 2**30, "has_cost": True}
    asked = {"task": "lowest", "keys": {}, "params": {}, "seed": 0}
    return POOL.sample(source, asked | limits | request)


def costs(outcome):
    return [cost for _, cost in outcome.curve]


@pytest.mark.parametrize(
    ("name", "seconds", "curve"),
    [("overwrites", 60, [9, 4]), ("returns", 0.1, [3]), ("late", 0.2, [5]), ("hangs", 0.2, [9, 3])],
)
def test_the_best_by_the_limit_is_the_answer(source, name, seconds, curve):
    outcome = sample(source, seconds, solver=name)
    assert (outcome.status, outcome.verified) == ("solved", "certificate"), outcome.message
    assert [costs(outcome)[0], costs(outcome)[-1]] == [curve[0], curve[-1]]
    assert outcome.figures == {"cost": curve[-1], "best_known": 1}
    assert sum(json.loads(outcome.full_answer)) == curve[-1]
    assert (outcome.seconds == seconds) == outcome.at_limit == (seconds < 60)
    assert ("killed" in outcome.message) == (name == "hangs")


@pytest.mark.skipif(sys.platform == "win32", reason="no SIGKILL")
def test_offers_outlive_a_kill_but_excuse_no_fault(source):
    assert sample(source, 60, solver="killed").figures["cost"] == 6
    assert "offered a wrong answer" in sample(source, 60, solver="lies").message
    assert sample(source, 60, solver="raises").status == "error"


def test_a_prepare_varies_the_input_only_if_it_uses_the_seed(source):
    for luck in (False, True):
        assert sample(source, 60, solver="overwrites", keys={"luck": luck}).input_varies is luck


@pytest.fixture(scope="module")
def task(source):
    plugins.load(Path(source.plugin))
    yield registry.task_named("lowest")
    del registry._tasks["lowest"]
    for key in [key for key in registry._solvers if key[0] == "lowest"]:
        del registry._solvers[key]


def test_one_solve_keeps_the_offers_of_a_solver_that_is_killed(source, task):
    result = solve_in_worker(POOL, source, Order(task.problem(), "hangs", {}, 0, 0.2, None))
    assert (result.status, result.answer, result.verified) == ("solved", [3, 0], "certificate")


def run(source, folder, script, seconds=60):
    write(folder / "main.sh", script)
    table = {"name": "mine", "task": "lowest", "run": "sh main.sh"}
    [program], _ = programs.programs_of(table, folder)
    return sample(source, seconds, program=asdict(program))


@pytest.mark.skipif(sys.platform == "win32", reason="no sh")
@pytest.mark.parametrize(
    ("script", "seconds", "status", "cost"),
    [
        ("echo 9 0; echo 5 0; echo still at it; printf '1 0'; sleep 60", 1, "solved", 5),
        ("echo thinking; sleep 60", 0.1, "timeout", None),
        ("echo 9 0; echo 5 0", 60, "solved", 5),
        ("echo 9 0; echo 5 0; echo done", 60, "solved", 5),
        ("echo 9; echo 5", 60, "solved", 14),
        ("echo 9 0; echo -5 0", 60, "wrong", None),
        ("echo 9 0; exit 3", 60, "error", None),
    ],
)
def test_a_programs_whole_lines_are_offers(source, task, tmp_path, script, seconds, status, cost):
    outcome = run(source, tmp_path, script, seconds)
    assert (outcome.status, outcome.figures.get("cost")) == (status, cost), outcome.message


@pytest.mark.skipif(sys.platform == "win32", reason="no sh")
def test_a_program_has_a_curve_a_time_limit_and_parameters(source, task, tmp_path):
    outcome = run(source, tmp_path, "echo 9 0; sleep 0.5; echo 5 0")
    assert costs(outcome) == [9, 5]
    table = {"name": "a", "task": "lowest", "run": "echo {time_limit} {width}"}
    [program], _ = programs.programs_of(table | {"params": {"width": 2}}, tmp_path)
    for params, cost in (({}, 62), ({"width": 3}, 63)):
        assert sample(source, 60.0, program=asdict(program), params=params).figures["cost"] == cost
