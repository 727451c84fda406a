import pytest

from solverlab.solvers.errors import WrongAnswer
from solverlab.solvers.interface import Result
from solverlab.solvers.judge import judge
from solverlab.solvers.maze.amazeing.config import read_config
from solverlab.solvers.maze.formats.reading import read_maze
from solverlab.solvers.maze.maze import Maze
from solverlab.solvers.maze.problems import Braid, Carve, Route, route_between
from solverlab.solvers.registry import task_named
from tests.support import cli

CARVE, BRAID, ROUTE = map(task_named, ("carve", "braid", "route"))
CORRIDOR = Maze.from_rows([[13, 5, 5, 7]])


def test_an_amazeing_program_answers_a_carve_through_its_config(tmp_path):
    problem = Carve(12, 9, True)
    cli("maze", CARVE.program_value("config", problem, 7, tmp_path), "--json")
    answer = CARVE.read(problem, (tmp_path / "answer").read_text())
    assert judge(problem, Result(answer=answer)).status == "solved"
    assert Maze.from_rows(CARVE.plain(answer)) == answer
    assert "set the key pattern" in judge(Carve(12, 9), Result(answer=answer)).message


def test_a_braider_is_given_its_maze_and_a_pacman_config(tmp_path):
    problem = BRAID.prepare(Braid(12, 9), 1)
    assert read_maze(BRAID.program_value("maze", problem, 1, tmp_path)).maze() == problem.maze
    settings = read_config(BRAID.program_value("config", problem, 1, tmp_path)).settings
    assert (settings.perfect, settings.seed, settings.exit) == (False, 1, (11, 8))


def test_the_ends_in_a_config_are_outside_the_42(tmp_path):
    problem = Carve(9, 7, "0,0")
    assert read_config(CARVE.program_value("config", problem, 1, tmp_path)).settings.entry == (1, 0)


def test_a_route_is_given_its_nearest_goal_and_no_path(tmp_path):
    problem = route_between(CORRIDOR, (1, 0), ((3, 0), (0, 0)))
    assert ROUTE.program_value("maze", problem, 1, tmp_path).read_text() == "D557\n\n1,0\n0,0\n\n"


@pytest.mark.parametrize(
    "text",
    ["D53\nD56", "d53\r\nd56\r\n\r\n0,0\r\n0,1\r\nEESWW\r\n", "Seed:\n123\nok\nD53\nD56\nDone"],
)
def test_a_maze_is_found_among_what_else_is_printed(text):
    assert CARVE.read(Carve(3, 2), text).rows() == [[13, 5, 3], [13, 5, 6]]


@pytest.mark.parametrize(
    ("text", "fault"), [("", "no maze"), ("oops!", "no hex"), ("D53\nD57", "disagree")]
)
def test_an_unreadable_maze_is_wrong(text, fault):
    with pytest.raises(WrongAnswer, match=fault):
        CARVE.read(Carve(3, 2), text)


@pytest.mark.parametrize(
    "text", ["EEE", "we see: EEE\n", "3 moves\nE E E", "['E', 'E', 'E']", "E->E->E", "path=eee"]
)
def test_a_route_is_the_last_letters(text):
    assert ROUTE.read(Route.through(CORRIDOR), text) == "EEE"


def test_a_route_may_be_empty_or_impossible_but_not_missing():
    assert ROUTE.read(Route.through(CORRIDOR, "1,0", "1,0"), "\n") == ""
    assert ROUTE.read(Route.through(CORRIDOR), "No path found.\n").status == "impossible"
    for text in ("", "EEE\nDONE", "42"):
        with pytest.raises(WrongAnswer, match="must end with the letters"):
            ROUTE.read(Route.through(CORRIDOR), text)
