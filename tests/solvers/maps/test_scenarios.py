"""Scenarios with water, walls at a query's end, several maps, and lengths that are off."""

import pytest

from solverlab import InputError, Pathfind, Result, solve
from solverlab.solvers.judge import judge
from solverlab.solvers.registry import task_named
from tests.support import DATA, built_in, cli, needs_data

TASK = task_named("pathfind")
MAPS = {"lake": ["WWWW", ".WW@", "...."], "yard": [".E", "@S"]}


@pytest.fixture
def scenario(tmp_path):
    sizes = {name: (len(rows[0]), len(rows)) for name, rows in MAPS.items()}
    for name, rows in MAPS.items():
        header = "type octile\nwidth {}\nheight {}\nmap\n".format(*sizes[name])
        (tmp_path / f"{name}.map").write_text(header + "\n".join(rows))

    def write(*queries):
        lines = ["0 {}.map {} {} {}".format(q[:4], *sizes[q[:4]], q[5:]) for q in queries]
        (tmp_path / "a.scen").write_text("\n".join(["version 1", *lines]))
        return tmp_path / "a.scen"

    return write


MIXED = ("yard 0 0 1 1 2", "lake 0 0 3 0 3", "lake 3 1 0 2 4", "lake 0 1 3 2 4", "lake 0 0 0 1 1")


@pytest.mark.parametrize("name", built_in("pathfind"))
def test_each_query_is_answered_on_its_own_map_and_element(scenario, name):
    problem = Pathfind(file=scenario(*MIXED))
    result = solve(problem, name)
    assert (result.status, result.answer.lengths) == ("solved", [2, 3, None, 4, None])
    for path, ends in zip(result.answer, problem.queries, strict=True):
        assert path is None or (path[0], path[-1]) == ends
    assert result.message == (
        "no path for query 3, from 3,1 to 0,2: an end is on a wall; "
        "no path for query 5, from 0,0 to 0,1: no move joins water and land"
    )


def test_a_plugin_or_program_sees_one_plain_map_with_open_ends(scenario, tmp_path):
    posed = TASK.prepare(Pathfind(file=scenario(*MIXED)), 0)
    (tmp_path / "given").mkdir()
    given = Pathfind(file=TASK.program_value("scenario", posed, 0, tmp_path / "given"))
    assert (given.grid.tolist(), given.queries) == (posed.grid.tolist(), posed.queries)
    assert posed.grid.shape == (posed.height, posed.width)
    answer = judge(posed, Result(answer=list(solve(given).answer))).answer
    assert TASK.plain(answer)[:3] == [[[0, 0], [1, 0], [1, 1]], [[0, 0], [3, 0]], None]


def test_water_takes_costs_too(scenario):
    file = scenario("lake 0 0 3 0 3", "lake 0 2 3 2 3")
    result = solve(Pathfind(file=file, costs=[[2] * 4, [9] * 4, [0.5] * 4]))
    assert (result.answer.lengths, result.verified, result.message) == ([6, 1.5], "certificate", "")


@pytest.mark.parametrize("name", built_in("pathfind"))
def test_a_batch_may_have_no_query_but_on_a_wall(name):
    result = solve(Pathfind([[0, 1]], queries=[((0, 0), (1, 0)), ((1, 0), (1, 0))]), name)
    assert (result.status, result.answer.lengths) == ("impossible", [None, None])
    assert "and 1 more: an end is on a wall" in result.message


@pytest.mark.parametrize(
    ("second", "moves", "verified"),
    [
        ("2", 8, "published"),
        ("2", 4, "certificate"),
        ("0", 8, "certificate"),
        ("1.5", 8, "certificate"),
    ],
)
def test_published_needs_every_length_to_match(scenario, second, moves, verified):
    file = scenario("yard 0 0 1 0 1", f"yard 0 0 1 1 {second}", "yard 0 0 0 0 0")
    result = solve(Pathfind(file=file, moves=moves))
    assert (result.status, result.verified) == ("solved", verified)
    assert ("query 2, from 0,0 to 1,1: it says 1.5" in result.message) == (second == "1.5")


def test_several_maps_take_no_other_queries(scenario):
    with pytest.raises(InputError, match="several maps"):
        Pathfind(file=scenario(*MIXED), start=(0, 0), goal=(1, 0))
    with pytest.raises(InputError, match="query 2: the goal 3,0 is outside the 2x2 map"):
        Pathfind(file=scenario("lake 0 0 3 0 3", "yard 0 0 3 0 3"))


@needs_data
@pytest.mark.parametrize(
    ("arguments", "lengths"),
    [
        ("keyed.json --moves 4 --start 0,2 --goal 2,2", [6]),
        ("water.map.scen", [3, 5]),
        ("warehouse.map --moves 4 --start 1,2 --goal 3,2", [6]),
    ],
)
def test_the_samples_that_are_easily_misread(arguments, lengths):
    name, *flags = arguments.split()
    assert cli("pathfind", DATA / "misread" / name, *flags, "--json").json["lengths"] == lengths
