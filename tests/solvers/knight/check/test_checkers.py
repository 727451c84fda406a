import itertools

import numpy as np
import pytest

from solverlab import Count, Result, Tour, solve
from solverlab.solvers.judge import judge
from solverlab.solvers.knight import existence
from solverlab.solvers.knight.check.published import has_tour
from solverlab.solvers.knight.existence import obstacle
from solverlab.solvers.knight.squares import Squares
from tests.solvers.knight import reference

TOUR = next(reference.tours(5, 5, [(0, 0)]))


@pytest.mark.parametrize(
    "answer", [TOUR, tuple(TOUR), np.array(TOUR, np.uint8), iter(TOUR), [list(s) for s in TOUR]]
)
def test_natural_forms_of_a_tour(answer):
    assert judge(Tour("5x5"), Result(answer=answer)).verified == "certificate"


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (TOUR[:-1], "is missing"),
        ([*TOUR[:-1], TOUR[-3]], "is repeated"),
        ([*TOUR, TOUR[-2]], "is repeated"),
        ([*TOUR[:5], *TOUR[:4:-1]], "illegal jump from number 5"),
        (TOUR[::-1], "instead of 0,0"),
        ([*TOUR[:-1], (-1, 2)], "off the 5x5 board"),
        ([*TOUR[:-1], (2**32, 2)], "off the 5x5 board"),
        (Squares(np.array([0, 99], np.int32), 5), "off the 5x5 board"),
        (Squares(np.array([0, 7, 14, 21], np.int32), 5), "illegal jump"),  # round the edge
        *((junk, "a tour is a list") for junk in (7, "a1", [], [(0.5, 1)], [(0, 0), (1,)], {1: 2})),
    ],
)
def test_faults_are_named(answer, fault):
    result = judge(Tour("5x5"), Result(answer=answer))
    assert result.status == "wrong"
    assert fault in result.message


def test_a_tour_must_close_and_keep_to_the_played_squares():
    assert "not closed" in judge(Tour("5x5", closed=True), Result(answer=TOUR)).message
    assert "instead of 1,2" in judge(Tour("5x5", played="0,0 1,2"), Result(answer=TOUR)).message


@pytest.mark.parametrize(
    ("problem", "true"),
    [
        (Tour("7x7", "0,1"), True),
        (Tour("8x8"), False),
        (Tour("8x8", played="a1 b3 c5"), False),
        (Tour("8x8", closed=True, played="b3 d4 c2 e1"), True),  # a1 is cut off
    ],
)
def test_claims_of_impossible_are_checked(problem, true):
    result = judge(problem, Result("impossible"))
    assert (result.status == "impossible") == true == (result.verified != "none")


@pytest.mark.parametrize("rows", range(1, 6))
def test_the_rules_of_existence_against_counting(rows):
    for cols in range(1, 11 if rows < 5 else 7):
        for start in [None, *reference.squares(rows, cols)]:
            count = solve(Count((rows, cols), start, closed=not start), check=False).answer
            assert bool(obstacle(rows, cols, start, not start)) == (count == 0)
            assert has_tour(Count((rows, cols), start, closed=not start)) == (count > 0)


def test_the_checker_and_the_solvers_state_the_same_rules_apart():
    for board in itertools.product(range(1, 13), repeat=2):
        for start, closed in itertools.product([None, *reference.squares(*board)], (False, True)):
            assert has_tour(Count(board, start, closed)) != bool(obstacle(*board, start, closed))


def test_a_slip_in_the_solvers_rules_is_caught(monkeypatch):
    monkeypatch.setattr(existence, "_NO_OPEN_TOUR", {(5, 5)})
    assert solve(Tour("5x5")).status == "wrong"


@pytest.mark.parametrize("place", [2**15 - 1, 2**15, 2**15 + 1, 39_999])
def test_faults_far_into_a_long_tour(place):
    problem = Tour("200x200")
    tour = solve(problem).answer.indexes
    for wrong, fault in ((tour[place - 2], "repeated"), (-1, "off the"), (tour[-1] ^ 1, "")):
        spoilt = tour.copy()
        spoilt[place] = wrong
        result = judge(problem, Result(answer=Squares(spoilt, 200)))
        assert (result.status, fault in result.message) == ("wrong", True)
        assert wrong < 0 or f"number {place + 1}" in result.message


@pytest.mark.parametrize(
    ("problem", "result", "status", "verified"),
    [
        (Count("5x5"), Result(answer=np.int64(1728)), "solved", "published"),
        (Count("5x5"), Result(answer=1727), "wrong", "none"),
        (Count("5x5"), Result(answer=1728.0), "wrong", "none"),
        (Count("8x5", closed=True), Result(answer=44_202), "solved", "published"),
        (Count("4x4"), Result(answer=2), "wrong", "none"),
        (Count("4x4"), Result("impossible"), "wrong", "none"),
        (Count("5x40"), Result(answer=0), "wrong", "none"),
        (Count("5x40"), Result(answer=12), "solved", "none"),
    ],
)
def test_counts_are_checked(problem, result, status, verified):
    result = judge(problem, result)
    assert (result.status, result.verified) == (status, verified)
