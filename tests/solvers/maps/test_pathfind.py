"""Every solver finds the shortest paths, on maps of every shape."""

import heapq
import json
import pickle
import sys

import numpy as np
import pytest

from solverlab import Budget, InputError, Pathfind, load, solve
from solverlab.solvers.judge import judge
from solverlab.solvers.maps.search import batch, calendar, heap, wave
from solverlab.solvers.registry import solver_named, task_named
from tests.solvers.maps.reference import distances, random_maps, walked
from tests.support import DATA, built_in, needs_data, python

TASK = task_named("pathfind")
SOLVERS = built_in("pathfind")
MAPS = ["Berlin_0_512", "maze512-32-0", "16room_000", "random512-10-0", "maze512-1-0"]

every_solver = pytest.mark.parametrize("name", SOLVERS)
both_moves = pytest.mark.parametrize("moves", [4, 8])


@every_solver
@both_moves
def test_paths_are_those_of_a_plain_search(name, moves):
    for grid, queries in random_maps(30, [1, 2, 5, 9, 14]):
        problem, rows = Pathfind(grid, queries=queries, moves=moves), grid.tolist()
        paths = solve(problem, name, check=False).answer
        for (start, goal), path, length in zip(problem.queries, paths, paths.lengths, strict=True):
            least = distances(rows, start, moves).get(goal)
            assert length == pytest.approx(least)
            assert (path is None) == (least is None)
            if path:
                assert (path[0], path[-1]) == (start, goal)
                assert walked(rows, path, moves) == pytest.approx(least)


@every_solver
@both_moves
def test_rows_and_columns_may_end_anywhere_in_a_word(name, moves):
    for index, (grid, queries) in enumerate(random_maps(40, [1, 3, 62, 63, 64, 65, 127, 128, 130])):
        some = queries[: 15 if index % 2 else 20]  # for more than 15, jps keeps a memo
        result = solve(Pathfind(grid, queries=some, moves=moves), name)
        assert result.verified == "certificate", result.message


@every_solver
@both_moves
@pytest.mark.parametrize("terrain", ["city", "maze", "rooms", "random"])
def test_every_query_on_a_terrain_has_a_path(name, moves, terrain):
    problem = Pathfind(terrain=terrain, width=150, height=90, queries=25, moves=moves)
    result = solve(problem, name, seed=3)
    assert (result.status, result.figures["paths"]) == ("solved", 25), result.message


@pytest.mark.parametrize("terrain", ["city", "maze", "rooms", "random"])
def test_a_terrain_can_have_any_size(terrain):
    for width, height, scale in [(2, 2, 50), (3, 9, 2), (4, 4, 3), (7, 6, 2), (40, 2, 9)]:
        problem = Pathfind(terrain=terrain, width=width, height=height, scale=scale)
        assert TASK.prepare(problem, 1).grid.shape == (height, width)


@needs_data
@every_solver
@pytest.mark.parametrize("map_name", MAPS)
def test_the_moving_ai_lengths_are_met(name, map_name):
    file = DATA / "movingai" / f"{map_name}.map.scen"
    stated = [float(line.split()[-1]) for line in file.read_text().splitlines()[1:]]
    count = 8 if name in ("dijkstra", "astar", "buckets", "jps-plain") else 200
    result = solve(Pathfind(file=file, queries=count), name)
    chosen = [stated[round(i * (len(stated) - 1) / (count - 1))] for i in range(count)]
    assert result.answer.lengths == pytest.approx(chosen, rel=6e-6)
    assert result.verified == "published"


@needs_data
def test_the_default_for_a_whole_maze_scenario_is_the_index():
    assert TASK.best(Pathfind(file=DATA / "movingai" / "maze512-1-0.map.scen")) == "hierarchy"


@every_solver
def test_no_path_at_all_is_impossible(name):
    result = solve(Pathfind([[0, 1], [1, 0]], (0, 0), (1, 1)), name)
    assert (result.status, result.verified) == ("impossible", "certificate")
    assert result.answer.lengths == [None]


@every_solver
def test_a_small_heap_and_small_chunks_change_no_path(name, monkeypatch):
    problem = Pathfind(terrain="random", width=40, scale=4, queries=30)
    expected = solve(problem, name, seed=1).answer.lengths
    sizes = iter([2])
    for module in (batch, wave):
        monkeypatch.setattr(module, "new_heap", lambda size: heap.new_heap(next(sizes, size)))
    monkeypatch.setattr(batch, "_CHUNK", 5)
    assert solve(problem, name, seed=1).answer.lengths == expected


@every_solver
def test_a_solver_stops_when_told(name):
    problem, budget = TASK.prepare(Pathfind(terrain="maze", width=200), 0), Budget()
    budget.stop()
    result = solver_named("pathfind", name).solve(problem, budget, 0)
    assert (result.status, result.nodes or 0) == ("timeout", 0)


@both_moves
def test_jps_outlasts_its_pauses_on_a_wide_plain(moves):
    grid = np.random.default_rng(1).random((1500, 1500)) < 0.002
    grid[750, :-1], grid[[700, 800], 0], grid[749:752, -2:] = True, False, False
    result = solve(Pathfind(grid, (0, 700), (0, 800), moves=moves), "jps")
    assert result.verified == "certificate", result.message
    assert result.nodes > 4096


def test_what_jps_remembers_of_other_queries_changes_no_length():
    grid = np.random.default_rng(1).random((400, 400)) < 0.001
    grid[::80, 9:-9] = True
    result = solve(Pathfind(grid, queries=300), "jps", seed=1, check=False)
    indexed = solve(Pathfind(grid, queries=300), "hierarchy", seed=1, check=False)
    assert result.answer.lengths == pytest.approx(indexed.answer.lengths)


def test_a_calendar_gives_the_least_key_wherever_it_waits():
    random, queue, spare, waiting = (
        np.random.default_rng(1),
        calendar.new_calendar(),
        heap.new_heap(10**5),
        [],
    )
    calendar.clear(queue, spare, 0)
    least = 0
    for step in range(2000):
        count = 20_000 if step == 1500 else 2  # more than it has entries
        for key in (least + random.integers(4 ** random.integers(13), size=count)).tolist():
            calendar.push(queue, spare, key, key)
            heapq.heappush(waiting, key)
        for _ in range(len(waiting) if step % 50 == 49 else 1):
            least = calendar.pop(queue, spare)
            assert least == heapq.heappop(waiting)
    assert calendar.pop(queue, spare) == calendar.NOTHING


def test_each_rival_expands_fewer_nodes_than_the_last():
    problem = Pathfind(terrain="rooms", width=200)
    nodes = [solve(problem, name, seed=1).nodes for name in ("dijkstra", "astar", "jps")]
    assert nodes[0] > 2 * nodes[1] > 40 * nodes[2]


def test_a_weight_trades_length_for_nodes_within_its_bound():
    problem = TASK.prepare(Pathfind(terrain="random", width=100, scale=4, shortest=False), 1)
    astar = solver_named("pathfind", "astar")
    plain, greedy = (
        judge(problem, astar.with_params({"weight": w}).solve(problem, Budget(), 0)) for w in (1, 2)
    )
    assert plain.figures["cost"] < greedy.figures["cost"] <= 2 * plain.figures["cost"]
    assert greedy.nodes < plain.nodes / 2
    strict = Pathfind([[0, 0]], (0, 0), (1, 0))
    assert astar.with_params({"weight": 2}).solve(strict, Budget(), 0).status == "unsupported"


def test_the_default_builds_an_index_only_where_it_pays():
    assert TASK.best(Pathfind(terrain="maze", width=200, queries=1)) == "jps"
    assert TASK.best(Pathfind(terrain="maze", width=200, queries=500)) == "hierarchy"
    assert TASK.best(Pathfind(terrain="city", width=200, queries=500)) == "jps"


def test_near_keeps_each_goal_close_to_its_start():
    problem = TASK.prepare(Pathfind(terrain="rooms", queries=200, near=3), 1)
    assert np.abs(np.diff(problem.queries, axis=1)).max() == 3
    assert solve(problem).figures["paths"] == 200


@pytest.mark.parametrize(
    ("keys", "old", "new"),
    [
        (
            {"terrain": "city"},
            "64x64 city 40 10 queries",
            "64x64 city, 40-tile buildings, 10 queries",
        ),
        (
            {"terrain": "random", "queries": 1, "moves": 4, "shortest": False},
            "64x64 random 10 1 query 4-way any path",
            "64x64 random, 1 wall in 10 tiles, 1 query, 4-way moves, any path",
        ),
        (
            {"grid": ["S.", "#E"], "moves": 4},
            "2x2 #096991f9 1 query 4-way",
            "2x2 #096991f9 1 query, 4-way moves",
        ),
    ],
)
def test_a_name_has_its_words_and_stored_results_get_them(tmp_path, keys, old, new):
    rows = "".join(f'pathfind,"{name}",jps,solved,1\n' for name in (old, new))
    (tmp_path / "old.csv").write_text("task,instance,solver,status,seconds\n" + rows)
    assert {*load(tmp_path / "old.csv")["instance"]} == {Pathfind(**keys).name} == {new}


def test_a_problem_keeps_its_own_copy_and_is_named_by_its_content():
    grid = np.zeros((3, 4), np.uint8)
    problem = Pathfind(grid, start=(0, 0), goal=(3, 0))
    grid[0, 1] = 1
    assert not problem.grid.any()
    assert problem != Pathfind(grid, start=(0, 0), goal=(3, 0))
    assert problem == Pathfind(["S..E", "....", "...."]) == pickle.loads(pickle.dumps(problem))
    assert solve(problem).answer[0] == [(0, 0), (1, 0), (2, 0), (3, 0)]
    assert "<polyline" in solve(problem).answer._repr_svg_()
    assert "<circle" in problem._repr_svg_()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"grid": [[0, 1]], "start": (0, 0), "goal": (1, 0)}, "goal 1,0 is a wall"),
        ({"grid": [[0, 0]], "start": (0, 0), "goal": (0, 1)}, "outside the 2x1 map"),
        ({"grid": [[0, 0]], "start": (0, 0), "goal": (65536, 0)}, "outside the 2x1 map"),
        ({"grid": [[0, 0]], "queries": [((0, 0), (1, 0)), ((-1, 0), (1, 0))]}, "query 2"),
        ({"grid": [[0, 0]], "queries": [((0, 0), (0.5, 0))]}, "pairs of x,y"),
        ({"grid": [[0, 0]], "queries": []}, "no queries"),
        ({"grid": [[0, 0]], "start": (0, 0)}, "no goal"),
        ({"grid": [[0, 255]], "queries": 1}, "1,0 holds 255"),
        ({"grid": [[0, np.nan]], "queries": 1}, "holds nan"),
        ({"grid": [[0, 0], [0]], "queries": 1}, "equally long"),
        ({"grid": np.zeros((2, 2, 3)), "queries": 1}, "shape"),
        ({"grid": np.broadcast_to(0, (9000, 9000)), "queries": 1}, "past the limit"),
        ({"grid": [[0]], "queries": 1, "moves": 6}, "4 or 8"),
        ({"terrain": "room"}, "did you mean 'rooms'"),
        ({"terrain": "city", "width": 32_001}, "32,000"),
        ({"terrain": "city", "queries": 1_000_001}, "1,000,000"),
        ({"terrain": "city", "start": (0, 0), "goal": (1, 1)}, "queries are a number"),
        ({"grid": ["SE"], "near": 3}, "near is for random queries"),
        ({}, "one map"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Pathfind(**arguments)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak from /proc")
def test_a_map_of_4096_by_4096_fits_in_a_gibibyte():
    ran = python("""if True:
        import numpy as np, solverlab
        grid = np.zeros((4096, 4096), bool)
        grid[7::16, :-1] = grid[15::16, 1:] = True
        result = solverlab.solve(solverlab.Pathfind(grid, (0, 0), (0, 4094)))
        peak_kib = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
        print(result.status, result.answer.lengths[0] > 511 * 4095, peak_kib < 2**20)
    """)
    assert ran.out.split() == ["solved", "True", "True"], ran.err


def test_a_trace_has_an_event_for_each_node():
    ran = python(
        """if True:
        import json, solverlab
        from solverlab.solvers.runtime import trace
        problem = solverlab.Pathfind(["S.#...", "..#.#.", "....#E"])
        for name in ("dijkstra", "astar", "jps", "hierarchy"):
            trace.start()
            print(json.dumps([solverlab.solve(problem, name).nodes, trace.collect()[0]]))
        """,
        SOLVERLAB_TRACED=1,
    )
    traces = [json.loads(line) for line in ran.out.splitlines()]
    assert len(traces) == 4, ran.err
    assert all(nodes == len(events) > 0 for nodes, events in traces)
    for _, events in traces[:3]:
        assert (events[0], events[-1]["at"]) == ({"kind": "node", "at": 0}, 17)
