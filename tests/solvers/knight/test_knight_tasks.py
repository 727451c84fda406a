"""What programs and notebooks get from the two tasks."""

import json
from xml.etree import ElementTree

import pytest

from solverlab import Count, Tour, solve
from solverlab.solvers.errors import WrongAnswer
from solverlab.solvers.registry import task_named

TOUR, COUNT = task_named("tour"), task_named("count")


@pytest.mark.parametrize(
    ("task", "problem", "values"),
    [(TOUR, Tour("5x6", "1,2"), [5, 6, 1, 2]), (COUNT, Count("3x4"), [3, 4, -1, -1])],
)
def test_what_a_program_is_given(task, problem, values, tmp_path):
    assert [task.program_value(name, problem, 0, tmp_path) for name in task.program_names] == values


@pytest.mark.parametrize(
    "text", ["1728\n", "5x5: 1,728 tours.\n", "start 1 of 25\ntotal=1_728", "count: 1728."]
)
def test_a_printed_count(text):
    assert COUNT.read(Count("5x5"), text) == 1728


@pytest.mark.parametrize("text", ["", "none", "1728 in 0.5 s", "1.728e+03", "1728 on 5x5", "17,28"])
def test_no_count_is_guessed(text):
    with pytest.raises(WrongAnswer, match="must end with the count"):
        COUNT.read(Count("5x5"), text)


def test_a_tour_prints_as_its_board_and_reads_back():
    tour = solve(problem := Tour("3x4")).answer
    assert [len(line.split()) for line in str(tour).splitlines()] == [4, 4, 4]
    assert TOUR.read(problem, str(tour)) == tour == TOUR.read(problem, json.dumps(TOUR.plain(tour)))
    assert str(tour[:5]) == str(list(tour)[:5])
    assert str(solve(Tour("40x40")).answer).startswith("a tour of the 40x40 board from 0,0")
    with pytest.raises(WrongAnswer, match="no tour"):
        TOUR.read(problem, "sorry")


def test_tours_draw_themselves():
    problem = Tour("5x6", played="a1 b3")
    for drawn, discs in ((problem, 2), (solve(problem).answer, 30)):
        assert len(ElementTree.fromstring(drawn._repr_svg_()).findall(".//{*}circle")) == discs
    assert solve(Tour("40x40")).answer._repr_svg_() is None
