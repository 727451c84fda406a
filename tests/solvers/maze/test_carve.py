import random
import threading
from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solverlab.solvers.core.planes import new_plane
from solverlab.solvers.errors import InputError
from solverlab.solvers.interface import Result
from solverlab.solvers.judge import judge
from solverlab.solvers.maze.carve.dfs_recursive import MAX_CELLS
from solverlab.solvers.maze.maze import Maze, from_planes, walls_of
from solverlab.solvers.maze.problems import Carve
from solverlab.solvers.registry import solver_named
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.solving import solve
from tests.solvers.maze import reference, textbook
from tests.support import built_in

CARVERS = built_in("carve")
DEAD_END_SHARES = {
    "dfs": 0.0996,
    "binary-tree": 0.250,
    "sidewinder": 0.279,
    "wilson": 0.2945,
    "aldous-broder": 0.2945,
    "kruskal": 0.3066,
    "prim": 0.358,
}


def assert_perfect(problem, carver, seed):
    result = solve(problem, carver, seed=seed)
    assert result.status == "solved", (carver, result.message)
    assert result.answer.pattern == problem.pattern
    assert reference.loops(reference.assert_connected_around(result.answer)) == 0


@settings(max_examples=40)
@given(reference.WIDTHS, st.integers(1, 10), st.booleans(), reference.SEEDS)
def test_every_maze_is_perfect(width, height, pattern, seed):
    for carver in CARVERS:
        assert_perfect(Carve(width, height, pattern), carver, seed)


@pytest.mark.parametrize("carver", CARVERS)
def test_it_is_perfect_around_the_42_wherever_that_stands(carver):
    tried = 0
    for seed, place in enumerate(product(range(5), range(5))):
        try:
            problem = Carve(11, 9, place)
        except InputError:
            continue
        assert_perfect(problem, carver, seed)
        tried += 1
    assert tried >= 16


@pytest.mark.parametrize("carver", CARVERS)
def test_the_seed_decides_the_maze(carver):
    problem = Carve(60, pattern=True)
    first, again, other = (solve(problem, carver, seed=seed) for seed in (1, 1, 2))
    assert (first.answer, first.nodes) == (again.answer, again.nodes)
    assert first.answer != other.answer


@pytest.mark.parametrize("carver", ["binary-tree", "sidewinder", "eller", "division"])
def test_regions_are_joined_in_a_maze_that_takes_many_turns_to_walk(carver):
    for seed in range(5):
        assert solve(Carve(400, pattern=True), carver, seed=seed).status == "solved"


@given(st.integers(1, 64), st.integers(1, 64), st.booleans(), reference.SEEDS)
def test_recursion_makes_the_same_maze(width, height, pattern, seed):
    problem = Carve(width, height, pattern)
    first, second = (solve(problem, name, seed=seed) for name in ("dfs", "dfs-recursive"))
    assert (first.answer, first.nodes) == (second.answer, second.nodes)


def test_recursion_fits_a_small_stack_at_its_limit_and_refuses_more():
    solve(Carve(2), "dfs-recursive")
    results = []
    thread = threading.Thread(
        target=lambda: results.extend(
            solve(Carve(MAX_CELLS, 1), "dfs-recursive", seed=seed, check=False)
            for seed in range(99)
        )
    )
    usual = threading.stack_size(512 * 1024)
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert {result.status for result in results} == {"solved"}
    assert solve(Carve(MAX_CELLS + 1, 1), "dfs-recursive").status == "unsupported"


@pytest.mark.parametrize(("carver", "share"), DEAD_END_SHARES.items())
def test_texture_matches_the_published_share(carver, share):
    figures = solve(Carve(1000), carver, seed=1).figures
    assert figures["dead_end_share"] == pytest.approx(share, abs=0.002)


@pytest.mark.parametrize("carver", textbook.CARVERS)
def test_texture_matches_the_textbook_version(carver):
    side, kinds = 200, ("dead_end_share", "straight_share", "turn_share")
    maze, sides = Maze(side), {step: side for side, step in reference.STEPS.items()}
    for cell, other in textbook.CARVERS[carver](side, random.Random(1)):
        maze.open_wall(cell, sides[other[0] - cell[0], other[1] - cell[1]])
    expected = judge(Carve(side), Result(answer=maze)).figures
    figures = solve(Carve(side), carver, seed=1).figures
    assert [figures[k] for k in kinds] == pytest.approx([expected[k] for k in kinds], abs=0.01)


def test_every_carver_has_its_texture_tested():
    assert {*DEAD_END_SHARES, *textbook.CARVERS, "dfs-recursive"} == set(CARVERS)


@pytest.mark.parametrize(
    ("carver", "uniform"), [("wilson", True), ("aldous-broder", True), ("kruskal", False)]
)
def test_uniformity_over_the_192_trees_of_a_3x3_grid(carver, uniform):
    problem, each = Carve(3), 100
    mazes = (solve(problem, carver, seed=seed, check=False).answer for seed in range(192 * each))
    counts = Counter(walls_of(maze).tobytes() for maze in mazes)
    chi_square = sum((count - each) ** 2 / each for count in counts.values())
    assert len(counts) == 192
    assert (chi_square < 257) == uniform  # the 99.9% point, for 191 degrees of freedom


@pytest.mark.parametrize("carver", sorted(set(CARVERS) - {"dfs-recursive", "binary-tree"}))
def test_a_time_limit_stops_it(carver):
    result = solve(Carve(3000, pattern=True), carver, seed=1, time_limit=0.001)
    assert (result.status, result.answer) == ("timeout", None)


def test_a_memory_limit_stops_it():
    assert solve(Carve(3000), "kruskal", memory_limit="20M").status == "memory"


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ([[9, 3], [12, 6]], "loop"),
        ([[13, 7], [13, 7]], "2 parts"),
        ([[9, 7], [14, 15]], "2 parts"),
        ([[13, 7]], "2x1, not 2x2"),
        ([[1, 3], [14, 14]], "border"),
        ("maze", "rows"),
        ({1: 2}, "rows"),
        ([[10**30, 1], [1, 1]], "rows"),
    ],
)
@pytest.mark.usefixtures("each_checker")
def test_the_checker_rejects(answer, fault):
    result = judge(Carve(2), Result(answer=answer))
    assert result.status == "wrong"
    assert fault in result.message


def test_the_checker_wants_the_42_and_knows_that_a_maze_exists():
    without = solve(Carve(9, 7), seed=1).answer
    assert "42" in judge(Carve(9, 7, True), Result(answer=without)).message
    assert judge(Carve(2), Result("impossible")).status == "wrong"


@pytest.mark.parametrize(
    ("width", "which", "x", "y"), [(64, 0, 63, 0), (5, 0, 4, 1), (5, 1, 2, 1), (5, 1, 5, 0)]
)
def test_a_kernel_cannot_open_the_border(width, which, x, y):
    planes = new_plane(width, 2), new_plane(width, 2)
    planes[which][y, 0] = 1 << x
    assert "border" in judge(Carve(width, 2), Result(answer=from_planes(width, *planes))).message


def test_newest_takes_the_growing_tree_from_many_dead_ends_to_as_few_as_dfs():
    def grown(**params):
        solver = solver_named("carve", "growing-tree").with_params(params)
        return judge(Carve(300), solver.solve(Carve(300), Budget(), 1))

    shares = [grown(newest=newest).figures["dead_end_share"] for newest in (0.5, 0.8, 0.95, 1)]
    assert shares == sorted(shares, reverse=True)
    assert shares[-1] == pytest.approx(DEAD_END_SHARES["dfs"], abs=0.005)
    assert grown(newest=0).figures["dead_end_share"] > 0.25
    assert grown(newest="0.5").answer == grown().answer
    with pytest.raises(InputError, match="newest must be from 0 to 1"):
        grown(newest=50)
