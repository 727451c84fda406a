import time

import pytest

from solverlab import Budget, Count, Result, Tour, solve
from solverlab.bench import peers
from solverlab.bench.peers import native
from solverlab.solvers.registry import solver_named

COUNTS = [Count("4x5"), Count("3x10", closed=True), Count("3x7", "1,1"), Count("4x4")]
TOURS = [
    Tour("8x8", "7,7"),
    Tour("6x6", "2,3", closed=True),
    Tour("8x8", "2,4"),
    Tour("8x8", played="a1 b3 c5"),
    Tour("4x4"),
    Tour("3x3"),
]


def by_peer(problem, name):
    peers.load()
    tiny = type(problem)("3x4")
    if reason := solver_named(problem.task, name).refusal(tiny):
        pytest.skip(reason)
    return solve(problem, name, seed=1)


@pytest.mark.parametrize(
    ("name", "problem"),
    [(name, p) for name in ("c:recursive", "c:iterative", "python:recursive") for p in COUNTS]
    + [("c:warnsdorff", problem) for problem in [*TOURS, Tour("100x120")]],
    ids=str,
)
def test_twins_match_their_kernels(name, problem):
    twin, ours = by_peer(problem, name), solve(problem, name.partition(":")[2])
    assert (twin.status, twin.answer, twin.nodes) == (ours.status, ours.answer, ours.nodes)


@pytest.mark.parametrize("order", [1, -1])
def test_a_twin_keeps_its_fastest_build(monkeypatch, order):
    monkeypatch.setattr(native, "compilers", lambda: ["slow", "broken", "quick"][::order])
    now = [0]
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])

    @native.fastest_on("count", board="3x4")
    def twin(problem, budget, seed):
        if native._compiler.get() == "broken":
            raise native.BuildError
        now[0] += 1 + (native._compiler.get() == "slow")
        return Result(answer=16)

    assert twin(Count("3x4"), Budget(), 0).message == "built with quick"


@pytest.mark.parametrize("problem", TOURS, ids=str)
def test_cp_sat(problem):
    assert by_peer(problem, "ortools:cp-sat").status == solve(problem).status


@pytest.mark.parametrize("problem", COUNTS, ids=str)
def test_graphillion(problem):
    assert by_peer(problem, "graphillion:cycles").answer == solve(problem).answer
