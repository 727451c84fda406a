import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solverlab.solvers.errors import InputError
from solverlab.solvers.interface import Result
from solverlab.solvers.judge import judge
from solverlab.solvers.maze.maze import Maze
from solverlab.solvers.maze.problems import Braid, Carve, Route, route_between
from solverlab.solvers.maze.tasks import fewest_moves
from solverlab.solvers.registry import solver_named, task_named, task_of
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.solving import solve
from tests.solvers.maze import reference
from tests.support import DATA, built_in, needs_data, reference_rows

TASK = task_named("route")
SOLVERS = built_in("route")
ONLY_PERFECT = {"dfs", "wall-follower", "dead-end-fill"}
RING = [[9, 5, 3], [12, 5, 6]]


def assert_all_find_the_shortest(problem):
    graph = reference.graph_of(problem.maze.rows())
    distances = reference.distances(graph, problem.entry)
    moves = min((distances[goal] for goal in problem.goals if goal in distances), default=None)
    has_choices = reference.loops(graph) or len(problem.goals) > 1
    for name in SOLVERS:
        result = solve(problem, name)
        if name in ONLY_PERFECT and has_choices:
            assert result.status == "unsupported", name
        elif moves is None:
            assert result.status == "impossible", (name, result.message)
        else:
            assert result.status == "solved", (name, result.message)
            assert len(result.answer) == moves, name
            assert reference.walk(graph, problem.entry, result.answer) in problem.goals, name


@given(reference.any_mazes(), st.data())
def test_any_maze_with_any_goals(maze, data):
    cells = st.sampled_from(list(maze.cells()))
    goals = data.draw(st.lists(cells, min_size=1, max_size=4, unique=True))
    assert_all_find_the_shortest(route_between(maze, data.draw(cells), tuple(goals)))


@given(reference.WIDTHS, st.integers(1, 9), reference.SEEDS, st.data())
def test_a_perfect_maze_whole_or_with_a_passage_closed(width, height, seed, data):
    maze = solve(Carve(width, height, True), "wilson", seed=seed).answer
    cells = st.sampled_from(list(maze.cells()))
    if data.draw(st.booleans()):
        maze.close_wall(data.draw(cells), "E")
    assert_all_find_the_shortest(Route.through(maze, data.draw(cells), data.draw(cells)))


@pytest.mark.parametrize("name", SOLVERS)
@pytest.mark.parametrize("keys", [{}, {"braider": "pacman"}, {"share": 0.3, "carver": "prim"}])
def test_large_made_mazes(name, keys):
    result = solve(Route(500, 400, True, **keys), name, seed=3)
    assert result.status == ("unsupported" if keys and name in ONLY_PERFECT else "solved")


@pytest.mark.parametrize("name", sorted(set(SOLVERS) - ONLY_PERFECT))
def test_an_open_hall_whose_wave_outgrows_the_first_queue(name, monkeypatch):
    monkeypatch.setattr("solverlab.solvers.maze.route.bfs._CAPACITY", 64)
    walls = np.zeros((300, 300), np.uint8)
    for side, edge in zip(
        (1, 2, 4, 8), (walls[0], walls[:, -1], walls[-1], walls[:, 0]), strict=True
    ):
        edge |= side
    assert len(solve(Route.through(Maze.from_rows(walls), (150, 150), (0, 0)), name).answer) == 300


@pytest.mark.parametrize("name", SOLVERS)
def test_a_time_limit_stops_it(name):
    assert (
        solve(Route(2000, carver="sidewinder"), name, seed=1, time_limit=1e-4).status == "timeout"
    )


@needs_data
@pytest.mark.parametrize("kind", ["hex", "micromouse"])
def test_other_peoples_files(kind):
    for row in reference_rows(f"maze/{kind}/expected.csv"):
        if row.get("entry") or row.get("start"):
            problem = Route(file=DATA / "maze" / kind / row["file"])
            assert_all_find_the_shortest(problem)
            assert (fewest_moves(problem) or -1) == int(row["shortest_moves"])


@pytest.mark.parametrize(
    "answer", ["EE", ["E", "E"], [(0, 0), (1, 0), (2, 0)], np.array([[0, 0], [1, 0], [2, 0]])]
)
def test_a_path_may_be_letters_or_cells(answer):
    result = judge(Route.through(Maze.from_rows(RING), "0,0", "2,0"), Result(answer=answer))
    assert (result.status, result.answer) == ("solved", "EE")


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("SEEN", "4 moves"),
        ("ESEN", "move 2 goes through the south wall of 1,0"),
        ("N", "north wall"),
        ("W", "west wall"),
        ("EEE", "east wall"),
        ("E", "ends at 1,0"),
        ("E→", "move 2"),
        ([(0, 0), (2, 0)], "jumps"),
        ([(1, 0), (2, 0)], "starts"),
        ([(0, 0), ("a", 0)], "letters or"),
        (7, "letters or"),
    ],
)
@pytest.mark.usefixtures("each_checker")
def test_the_checker_rejects(answer, fault):
    result = judge(Route.through(Maze.from_rows(RING), "0,0", "2,0"), Result(answer=answer))
    assert result.status == "wrong"
    assert fault in result.message


def test_a_false_claim_of_no_route_is_wrong():
    assert judge(TASK.prepare(Route(5), 1), Result("impossible")).status == "wrong"


@pytest.mark.parametrize(
    ("problem", "name"),
    [
        (Carve(8, 6, True), "8x6"),
        (Carve("20", pattern="yes"), "20x20 with 42"),
        (Braid(9, carver="Prim's", share=0.25), "9x9 prim share 0.25"),
        (Route(9, braider="pacman"), "9x9 dfs pacman"),
        (Route(9, shortest="no"), "9x9 dfs any path"),
        (Route(9, braider="partial"), "9x9 dfs partial share 0.5"),
        (Route(20, 15, True, entry=[7, 5]), "20x15 with 42 at 6,5 dfs 7,5 to 19,14"),
    ],
)
def test_names_and_keys_are_stable(problem, name):
    assert problem.name == name
    keys = task_of(problem).keys(problem)
    assert type(problem)(**keys) == problem == pickle.loads(pickle.dumps(problem))


def test_a_files_name_follows_its_content_and_not_its_folder(tmp_path):
    paths = [tmp_path / folder / "=my maze.txt" for folder in "abc"]
    for path, text in zip(paths, ("D7", "D7", "FF"), strict=True):
        path.parent.mkdir()
        path.write_text(f"{text}\n\n0,0\n1,0\n")
    first, same, other = (Route(file=path).name for path in paths)
    assert first == same != other
    assert first.startswith("my_maze.txt ")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"width": 5, "exit": "5,0"}, "outside"),
        ({"width": 2, "braider": "pacman"}, "2 loops"),
        ({"carver": "kruksal"}, "did you mean 'kruskal'"),
        ({"width": 100, "carver": "dfs-recursive"}, "stack"),
        ({"shortest": "mostly"}, "true or false"),
        ({"share": 2}, "share"),
        ({"file": "maze.txt", "width": 3}, "only"),
        ({"file": 3}, "path"),
        ({"width": 9, "pattern": "2,1"}, "in two"),
    ],
)
def test_bad_keys_are_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        TASK.from_keys(keys)


@pytest.mark.parametrize("kind", [Braid, Route])
def test_a_carver_that_cannot_make_the_maze_is_refused_however_it_is_asked(kind):
    keys = {"width": 100, "carver": "dfs-recursive"}
    with pytest.raises(InputError, match="cannot make this maze"):
        task_named(kind.task).from_keys(keys)
    with pytest.raises(InputError, match="cannot make this maze"):
        solve(kind(**keys))


def test_each_seeds_maze_has_its_own_fewest_moves():
    problems = [TASK.prepare(Route(9), seed) for seed in range(5)]
    moves = [len(solve(problem).answer) for problem in problems]
    assert list(map(fewest_moves, problems)) == moves != [moves[0]] * 5


@pytest.mark.usefixtures("each_checker")
@given(reference.any_mazes(), st.sampled_from([0, 0.3, 1, 1.5, 1000]), st.data())
def test_a_weight_keeps_astar_within_its_bound(maze, weight, data):
    cells = st.sampled_from(list(maze.cells()))
    entry, goals = data.draw(cells), data.draw(st.lists(cells, min_size=1, max_size=3, unique=True))
    problem = route_between(maze, entry, tuple(goals), shortest=False)
    distances = reference.distances(reference.graph_of(maze.rows()), entry)
    fewest = min((distances[goal] for goal in goals if goal in distances), default=None)
    assert fewest_moves(problem) == fewest
    weighted, depth_first = weighted_astar(problem, weight), solve(problem, "dfs")
    assert weighted.status == depth_first.status == ("impossible" if fewest is None else "solved")
    if fewest is not None:
        assert fewest <= weighted.figures["cost"] <= max(1, weight) * fewest


def weighted_astar(problem, weight):
    solver = solver_named("route", "astar").with_params({"weight": weight})
    return judge(problem, solver.solve(problem, Budget(), 0))


def test_a_weight_above_1_trades_moves_for_nodes_only_where_the_case_allows():
    keys = {"width": 100, "carver": "kruskal", "braider": "pacman"}
    exact, loose = (TASK.prepare(Route(**keys, shortest=asked), 1) for asked in (True, False))
    assert "shortest = false" in weighted_astar(exact, 2).message
    assert weighted_astar(TASK.prepare(Route(9), 1), 2).status == "solved"
    dijkstra, plain, greedy = (weighted_astar(loose, weight) for weight in (0, 1, 3))
    assert dijkstra.nodes > plain.nodes > 4 * greedy.nodes
    assert dijkstra.figures["cost"] == plain.figures["cost"] < greedy.figures["cost"]
    with pytest.raises(InputError, match="weight must be from 0"):
        weighted_astar(loose, -1)


def test_any_legal_path_will_do_at_the_cost_of_its_moves():
    problem = Route.through(Maze.from_rows(RING), "0,0", "2,0", shortest=False)
    assert judge(problem, Result(answer="SEEN")).figures == {"moves": 4, "cost": 4}
    assert judge(problem, Result(answer="SEE")).status == "wrong"
    assert judge(problem, Result("impossible")).status == "wrong"
    assert "cost" not in solve(Route(3)).figures


@given(reference.any_mazes(), st.data())
def test_the_plain_rungs_expand_the_cells_that_the_textbook_says(maze, data):
    entry, goal = (data.draw(st.sampled_from(list(maze.cells()))) for _ in range(2))
    g = reference.distances(reference.graph_of(maze.rows()), entry)
    f = {(x, y): g[x, y] + abs(x - goal[0]) + abs(y - goal[1]) for x, y in g}
    for name, order in [("bfs-plain", g), ("astar-plain", f), ("astar", f)]:
        nodes, last = solve(Route.through(maze, entry, goal), name).nodes, order.get(goal, np.inf)
        before = sum(value < last for value in order.values()) + (goal in order)
        assert before <= nodes <= sum(value <= last for value in order.values()), name
