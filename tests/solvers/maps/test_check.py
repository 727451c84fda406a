"""The checker takes every right answer, and names what is wrong with any other."""

import pytest

from solverlab import Pathfind, Result
from solverlab.solvers.judge import judge
from solverlab.solvers.maps.check.shorter import ShorterSearch
from solverlab.solvers.maps.problems import scenario_of
from solverlab.solvers.registry import task_named
from tests.solvers.maps.reference import distances, random_maps

GRID = ["S...", ".#..", "...E"]
SHORTEST = [(0, 0), (1, 0), (2, 0), (3, 1), (3, 2)]
DETOUR = [(0, 0), (3, 0), (3, 2)]


def judged(answer, **keys):
    return judge(Pathfind(GRID, **keys), Result(answer=answer))


@pytest.mark.parametrize(
    "answer", [SHORTEST, [SHORTEST], [iter(SHORTEST)], [(0, 0), (2, 0), (2, 1), (3, 2)]]
)
def test_a_shortest_path_is_taken_in_any_form(answer):
    result = judged(answer)
    assert (result.verified, result.figures["length"]) == ("certificate", 4.4142)


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (DETOUR, "the path is 5 long; the shortest is 4.414213562"),
        (SHORTEST[1:], "starts at 1,0, not at 0,0"),
        (SHORTEST[:-1], "ends at 3,1, not at 3,2"),
        ([(0, 0), (3, 2)], "jumps"),
        ([(0, 0), (2, 2), (3, 2)], "runs into a wall"),
        ([(0, 0), (1, 0), (3, 2)], "cuts a wall's corner on its way from 1,0 to 3,2"),
        ([(0, 0), (9, 0), (3, 0), (3, 2)], "leaves the map"),
        ([(0, 0), (65538, 0), (3, 1), (3, 2)], "leaves the map"),
        ([(0, 0), (2.5, 0), (3, 1), (3, 2)], "a path is a list"),
        ([None], "there is one"),
        ([SHORTEST, SHORTEST], "2 paths for 1"),
    ],
)
def test_a_wrong_path_is_named(answer, fault):
    result = judged(answer)
    assert result.status == "wrong"
    assert fault in result.message


def test_a_right_answer_does_not_vouch_for_a_later_wrong_one():
    problem = Pathfind(GRID)
    statuses = [judge(problem, Result(answer=path)).status for path in (SHORTEST, DETOUR)]
    assert statuses == ["solved", "wrong"]


def test_the_rules_follow_the_keys():
    assert "diagonally" in judged(SHORTEST, moves=4).message
    assert judged(DETOUR, moves=4).status == "solved"
    assert judged(DETOUR, shortest=False).figures["cost"] == 5


@pytest.mark.parametrize("moves", [4, 8])
def test_the_checkers_search_agrees_with_a_plain_one(moves):
    for grid, queries in random_maps(30, [1, 4, 9, 16], seed=2):
        problem = Pathfind(grid, queries=queries, moves=moves)
        search = ShorterSearch(scenario_of(problem), moves)
        for query, (start, goal) in enumerate(problem.queries):
            least = distances(grid.tolist(), start, moves).get(goal)
            assert search.below(query, 1000) == pytest.approx(least)
            if least:
                assert search.below(query, least + 1e-6) == pytest.approx(least)
                assert search.below(query, least - 1e-6) is None


@pytest.mark.parametrize(
    ("stated", "moves", "path", "outcome"),
    [
        ("4.41421", 8, SHORTEST, "published"),
        ("4.41", 8, SHORTEST, "certificate"),
        ("0", 8, SHORTEST, "certificate"),
        ("4.41421", 4, DETOUR, "certificate"),
        ("4.41421", 8, DETOUR, "the shortest is"),
        ("5", 4, DETOUR, "certificate"),
        ("4", 8, SHORTEST, "certificatethe scenario's length is not the shortest"),
        ("5", 8, SHORTEST, "it says 5, and the solver and the checker both find 4.414"),
    ],
)
def test_a_scenarios_length_is_for_8_way_moves(tmp_path, stated, moves, path, outcome):
    (tmp_path / "a.map").write_text("type octile\nheight 3\nwidth 4\nmap\n....\n.@..\n....\n")
    (tmp_path / "a.scen").write_text(f"version 1\n0 a.map 4 3 0 0 3 2 {stated}\n")
    result = judge(Pathfind(file=tmp_path / "a.scen", moves=moves), Result(answer=path))
    assert outcome in result.verified + result.message


def test_a_program_gets_files_without_lengths_and_prints_a_line_a_query(tmp_path):
    task = task_named("pathfind")
    problem = Pathfind(["..#.", "..#."], queries=[(0, 0, 1, 1), (0, 0, 3, 0)])
    given = Pathfind(file=task.program_value("scenario", problem, 0, tmp_path))
    assert (given.grid.tolist(), given.queries) == (problem.grid.tolist(), problem.queries)
    answer = task.read(problem, "searching 2 queries\npath 1: (0, 0) -> (1, 1)\nnone\n")
    assert task.plain(judge(problem, Result(answer=answer)).answer) == [[[0, 0], [1, 1]], None]
