import pytest

from solverlab.bench import peers
from solverlab.solvers.maze.maze import Maze
from solverlab.solvers.maze.problems import Carve, Route, route_between
from solverlab.solvers.registry import solvers_for
from solverlab.solvers.solving import solve

peers.load()

PROBLEMS = {
    "carve": [Carve(12, 5), Carve(1, 4), Carve(1), Carve(65, 9, pattern=True)],
    "route": [
        Route(12, 5),
        Route(1),
        Route(65, 9, True, carver="kruskal", entry="64,0", exit="3,8"),
        Route(150, braider="pacman"),
        Route.through(Maze(3)),
        route_between(Maze.from_rows([[13, 5, 5, 7]]), (1, 0), ((3, 0), (0, 0))),
    ],
}
PEERS = [(task, name) for task in PROBLEMS for name in solvers_for(task) if peers.library_of(name)]


@pytest.mark.parametrize(("task", "name"), PEERS)
def test_a_peer_passes_our_checker_and_a_twin_matches_its_kernel(task, name):
    if reason := solvers_for(task)[name].refusal(PROBLEMS[task][0]):
        pytest.skip(reason)
    library, _, ours = name.partition(":")
    for problem in PROBLEMS[task]:
        result, kernel = (solve(problem, solver, seed=2**63 + 1) for solver in (name, ours))
        if library != "mazelib" or problem is PROBLEMS[task][0]:
            assert result.status == kernel.status, result.message
        assert result.status != "wrong", result.message
        if library in ("c", "python"):
            assert (result.answer, result.nodes) == (kernel.answer, kernel.nodes)
