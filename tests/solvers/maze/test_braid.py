import pytest
from hypothesis import given
from hypothesis import strategies as st

from solverlab.solvers.errors import InputError
from solverlab.solvers.interface import Result
from solverlab.solvers.judge import judge
from solverlab.solvers.maze.problems import Braid
from solverlab.solvers.registry import task_named
from solverlab.solvers.solving import solve
from tests.solvers.maze import reference
from tests.support import built_in

BRAIDERS = built_in("braid")
CARVERS = st.sampled_from(["dfs", "kruskal", "binary-tree", "division"])
prepare = task_named("braid").prepare


def assert_pacman(problem, braider, seed):
    result = solve(problem, braider, seed=seed)
    assert result.status == "solved", result.message
    graph = reference.assert_connected_around(result.answer)
    assert result.figures["loops"] == reference.loops(graph) >= 2
    assert not reference.avoidable_dead_ends(graph)
    assert not reference.has_open_3x3(graph)
    return graph


@pytest.mark.parametrize("braider", BRAIDERS)
@given(reference.WIDTHS, st.integers(3, 9), st.booleans(), CARVERS, reference.SEEDS)
def test_a_pacman_board_keeps_every_rule(braider, width, height, pattern, carver, seed):
    problem = Braid(width + 1, height, pattern, carver)
    graph = assert_pacman(problem, braider, seed)
    assert len(reference.dead_ends(graph)) == (2 if problem.pattern else 0)


@pytest.mark.parametrize("braider", BRAIDERS)
@pytest.mark.parametrize("size", [(2, 3), (3, 2), (3, 3), (4, 3), (4, 4)])
def test_small_boards_where_opening_alone_sticks(braider, size):
    for seed in range(150):
        assert_pacman(Braid(*size, carver="wilson"), braider, seed)


def test_a_wall_is_closed_where_the_last_dead_end_would_open_a_room():
    def closes_a_wall(seed):
        problem = prepare(Braid(3, carver="wilson"), seed)
        before, after = problem.maze, solve(problem, "pacman", seed=seed).answer
        return any(before.is_open((1, 1), s) and not after.is_open((1, 1), s) for s in "NESW")

    assert any(map(closes_a_wall, range(150)))


@pytest.mark.parametrize("braider", BRAIDERS)
@pytest.mark.parametrize("size", [(1, 1), (1, 9), (9, 1), (2, 2)])
def test_a_board_with_no_room_for_two_loops_says_so(braider, size):
    result = solve(Braid(*size), braider)
    assert (result.status, result.verified) == ("impossible", "certificate")
    assert "2 loops" in result.message


@given(reference.WIDTHS, st.integers(1, 9), st.floats(0, 0.99), CARVERS, reference.SEEDS)
def test_partial_removes_the_share(width, height, share, carver, seed):
    problem = prepare(Braid(width, height, True, carver, share), seed)
    result = solve(problem, "partial", seed=seed)
    before = reference.avoidable_dead_ends(reference.graph_of(problem.maze.rows()))
    after = reference.avoidable_dead_ends(reference.assert_connected_around(result.answer))
    assert set(after) <= set(before)
    assert -0.5 <= len(before) - len(after) - share * len(before) <= 1.5


def test_no_solver_can_change_the_maze_that_its_rivals_get():
    problem = prepare(Braid(8), 1)
    rows = problem.maze.rows()
    with pytest.raises(InputError, match="copy"):
        problem.maze.close_wall((0, 0), "E")
    for braider in BRAIDERS:
        solve(problem, braider, seed=1)
    problem.maze.copy().close_wall((0, 0), "E")
    assert problem.maze.rows() == rows == prepare(Braid(8), 1).maze.rows()


@pytest.mark.usefixtures("each_checker")
def test_the_checker_rejects():
    def fault(problem, answer):
        return judge(prepare(problem, 1), Result(answer=answer)).message

    assert "dead ends are left" in fault(Braid(9), prepare(Braid(9), 1).maze)
    assert "dead ends are left" in fault(Braid(9, share=0.5), prepare(Braid(9), 1).maze)
    assert "another maze" in fault(Braid(30), solve(Braid(30), seed=2).answer)
    assert "3x3" in fault(Braid(3), [[9, 1, 3], [8, 0, 2], [12, 4, 6]])
    assert "2 loops" in fault(Braid(3, 2), [[9, 5, 3], [12, 5, 6]])
    assert "2 parts" in fault(Braid(3), [[9, 5, 3], [10, 15, 10], [12, 5, 6]])
    assert judge(Braid(3, 2), Result("impossible")).status == "wrong"
