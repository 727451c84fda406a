"""Tiles with costs: the solvers and the checker against scipy, and costs as people save them."""

import io
import sys
from pathlib import Path

import numpy as np
import pytest

from solverlab import InputError, Pathfind, Result, solve
from solverlab.solvers.judge import judge
from solverlab.solvers.maps.check.cheaper import CheaperSearch
from solverlab.solvers.maps.problems import scenario_of
from tests.solvers.maps.reference import field, random_costs, random_maps
from tests.support import ROOT, built_in, spawn

TAKE_COSTS = ["dijkstra", "astar", "buckets"]
COSTS = [[1, 9, 1], [0.5, 1.25, np.inf]]


@pytest.mark.parametrize("moves", [4, 8])
def test_solvers_and_checker_agree_with_scipy(moves):
    random = np.random.default_rng(1)
    for index, (grid, queries) in enumerate(random_maps(24, [1, 2, 7, 15])):
        queries[:, 0] = queries[0, 0]
        costs = random_costs(grid.shape, index, random)
        problem = Pathfind(grid, queries=queries, moves=moves, costs=costs)
        least = field(problem.costs, queries[0, 0], moves)[queries[:, 1, 1], queries[:, 1, 0]]
        expected = [cost if cost < np.inf else None for cost in least]
        for name in TAKE_COSTS:
            result = solve(problem, name)
            assert result.verified == "certificate", result.message
            lengths = [np.inf if cost is None else cost for cost in result.answer.lengths]
            assert lengths == pytest.approx(least, rel=1e-10)
        search = CheaperSearch(scenario_of(problem).prices, scenario_of(problem).ends, moves)
        for query, cost in enumerate(expected):
            assert search.below(query, 1e9) == pytest.approx(cost)
            if cost:
                assert search.below(query, cost * (1 + 1e-8)) == pytest.approx(cost)
                assert search.below(query, cost * (1 - 1e-8)) is None


@pytest.mark.parametrize("moves", [4, 8])
def test_buckets_go_round_their_ring(moves):
    for scale in (1, 10, 1000):
        problem = Pathfind(terrain="rough", width=150, height=20, scale=scale, moves=moves)
        result = solve(problem, seed=1)
        assert (result.solver, result.verified) == ("buckets", "certificate"), result.message


def test_the_default_takes_a_heap_for_costs_far_apart():
    problem = Pathfind(["S..", "..E"], costs=[[1, 1e12, 1], [1e-9, 2, 3]], moves=4)
    result = solve(problem)
    assert (result.solver, result.answer.lengths) == ("astar", [5 + 1e-9])
    assert solve(problem, "buckets").status == "unsupported"


def test_the_other_solvers_say_unsupported():
    for name in {*built_in("pathfind")} - {*TAKE_COSTS}:
        result = solve(Pathfind(["SE"], costs=[[1, 2]]), name)
        assert (result.status, "costs" in result.message) == ("unsupported", True)


def test_a_short_path_that_is_not_the_cheapest_is_wrong():
    problem = Pathfind(["S.E", "..."], costs=[[0.1, 0.9, 0.1], [0.1, 0.1, 0.1]], moves=4)
    result = judge(problem, Result(answer=[(0, 0), (2, 0)]))
    assert (result.status, result.message) == (
        "wrong",
        "from 0,0 to 2,0: the path costs 1; the cheapest costs 0.4",
    )


def test_costs_are_copied_and_name_the_problem():
    costs = np.array(COSTS)
    problem = Pathfind(costs=costs, start=(0, 0), goal=(2, 0))
    costs[0, 1] = 2
    assert (problem.costs.tolist(), problem.grid[1, 2]) == (COSTS, True)
    assert problem != Pathfind(costs=costs, start=(0, 0), goal=(2, 0))


@pytest.mark.parametrize(
    ("costs", "cause"),
    [
        ([[1, 0]], "1,0 is 0"),
        ([[1, -2]], "-2, which is negative"),
        ([[1, -np.inf]], "negative"),
        ([[np.nan, 1]], "0,0 is NaN"),
        ([[1, 1e300]], "1e\\+100"),
        ([[1], [1]], r"shape \(2, 1\) and the map \(1, 2\)"),
        ([1, 1], "rows of numbers"),
    ],
)
def test_bad_costs_are_refused_with_the_cause(costs, cause):
    with pytest.raises(InputError, match=cause):
        Pathfind(["SE"], costs=costs)


def saved(save, array, **options):
    file = io.BytesIO()
    save(file, array, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        saved(np.save, np.asfortranarray(COSTS, ">f4")),
        saved(np.savetxt, COSTS, header="my costs"),
        b"1,9,1\r\n0.5,1.25,inf\r\n,,\r\n",
        "1;9;1\n0,5;1,25;Inf\n".encode("utf-8-sig"),
        "1\t9\t1\n0,5\t1,25\t∞\n".encode("utf-16"),
        b'{"costs": [[1, 9, 1], [0.5, 1.25, Infinity]]}',
    ],
)
def test_one_table_of_costs_in_many_spellings(tmp_path, data):
    (tmp_path / "costs").write_bytes(data)
    assert Pathfind(["S.E", "..."], costs=tmp_path / "costs").costs.tolist() == COSTS


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"1,,1\n1,1,1", "line 1: an empty cell"),
        (b"1,1,1\n1,1", "line 2 has 2 costs"),
        (b"a,b,c\n1,1,1\n1,1,1", "line 1: 'a' is not a cost"),
        (b'1,"1,250",1\n1,1,1', "could be 1.250 or 1250"),
        (b"", "no costs"),
        (saved(np.save, np.array([{}])), "no array of numbers"),
        (saved(np.save, COSTS)[:-3], "no array of numbers"),
    ],
)
def test_a_doubtful_table_gets_a_message(tmp_path, data, cause):
    (tmp_path / "costs").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        Pathfind(["S.E", "..."], costs=tmp_path / "costs")


def test_a_suite_gives_the_costs_to_a_plugin_and_a_program(tmp_path):
    (tmp_path / "costs.csv").write_text("1,9,1\n0.5,0.5,0.5\n")
    (tmp_path / "suite.toml").write_text(
        """
        [[case]]
        task = "pathfind"
        grid = "S.E\\n..."
        costs = "costs.csv"
        moves = 4
        solvers = ["plain", "reads"]
        samples = 1

        [[program]]
        task = "pathfind"
        name = "reads"
        run = '"PYTHON" reads.py {costs}'
    """.replace("PYTHON", Path(sys.executable).as_posix())
    )
    (tmp_path / "reads.py").write_text(
        "import sys\nprint('0,0 0,1 2,1 2,0' * open(sys.argv[1]).read().startswith('1,9,1\\n0.5'))"
    )
    plugin = ROOT / "examples/pathfind_plain_dijkstra.py"
    ran = spawn("bench", "suite.toml", "--plugin", plugin, "--json", cwd=tmp_path)
    assert ran.status == 0, ran.err
    assert [line["success"] for line in ran.json["standings"]] == [1, 1], ran.out
