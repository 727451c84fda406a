import functools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solverlab import InputError, Tour, solve
from solverlab.solvers.registry import task_named
from tests.solvers.knight import reference
from tests.support import built_in, needs_data, reference_rows

TASK = task_named("tour")
HEURISTICS = ["warnsdorff", "warnsdorff-pohl", "warnsdorff-roth"]


def assert_outcome(solver, problem, exists):
    result = solve(problem, solver)
    allowed = {"solved" if exists else "impossible"}
    if solver in HEURISTICS:
        allowed = allowed - {"impossible"} | {"gave-up"}
    assert result.status in allowed, (problem, result)
    if result.status == "solved":
        assert reference.is_tour(result.answer, problem.rows, problem.cols, problem.closed)
        assert result.answer[: len(problem.played)] == problem.played


@functools.cache
def reference_starts():
    found = []
    for line in reference_rows("knight/starts.csv"):
        rows, cols, row, col, exists = map(int, line.values())
        found += [
            (Tour((rows, cols), (row, col)), exists),
            (Tour((cols, rows), (col, row)), exists),
        ]
    return found


@needs_data
@pytest.mark.parametrize("solver", built_in("tour"))
def test_reference_starts(solver):
    most = {"recursive": 25, "iterative": 25, "warnsdorff-backtrack": 36}.get(solver, 400)
    for problem, exists in reference_starts():
        if problem.size <= most:
            assert_outcome(solver, problem, exists)


@pytest.mark.parametrize("solver", built_in("tour"))
@given(st.integers(1, 4), st.integers(1, 5), st.integers(0, 19), st.booleans())
def test_small_boards_against_plain_search(solver, rows, cols, square, closed):
    start = divmod(square % (rows * cols), cols)
    exists = reference.count(rows, cols, start, closed) > 0
    assert_outcome(solver, Tour((rows, cols), start, closed), exists)


@pytest.mark.parametrize("solver", ["recursive", "iterative"])
def test_backtrackers_follow_the_move_order(solver):
    assert solve(Tour("8x8"), solver).nodes == 8_250_733
    assert solve(Tour("8x8", "3,2"), solver).nodes == 2_252_173
    assert solve(Tour("5x5"), solver).answer == next(reference.tours(5, 5, [(0, 0)]))


@pytest.mark.parametrize(("board", "closed"), [("5x6", True), ("4x4", False), ("3x10", True)])
def test_backtrackers_visit_the_same_nodes(board, closed):
    one, other = (solve(Tour(board, closed=closed), name) for name in ("recursive", "iterative"))
    assert (one.status, one.answer, one.nodes) == (other.status, other.answer, other.nodes)


@pytest.mark.parametrize("rule", HEURISTICS)
@given(st.integers(1, 14), st.integers(1, 14), st.integers(0, 195))
def test_heuristics_follow_their_rule(rule, rows, cols, square):
    start = divmod(square % (rows * cols), cols)
    path, result = (
        reference.warnsdorff(rows, cols, start, rule),
        solve(Tour((rows, cols), start), rule),
    )
    assert result.nodes == len(path)
    assert result.answer == (path if len(path) == rows * cols else None)


def test_where_warnsdorff_is_known_to_stick():
    def sticks(board, start=None, rule="warnsdorff"):
        return solve(Tour(board, start), rule).status == "gave-up"

    assert [start for start in reference.squares(8, 8) if sticks(8, start)] == [(2, 4)]
    assert sum(sticks(side) for side in range(5, 201)) == 56
    assert sum(sticks("3x50", s, "warnsdorff-roth") for s in reference.squares(3, 50)) == 148


@functools.cache
def openings(board):
    """Real tours that are cut short and stray for a few moves, and whether each can be ended."""
    chance, squares, found = random.Random(1), reference.squares(*board), []
    for trial in range(80):
        closed = trial % 2 == 1
        whole = (
            solve(Tour(board, chance.choice(squares), closed)).answer or solve(Tour(board)).answer
        )
        played = list(whole[: len(whole) - chance.randrange(20)])
        for _ in range(chance.randrange(3)):
            onward = [s for s in reference.jumps(played[-1]) if s in squares and s not in played]
            played += chance.sample(onward, min(1, len(onward)))
        exists = any(reference.tours(*board, played, closed))
        found.append((Tour(board, closed=closed, played=played), exists))
    return found


@pytest.mark.parametrize("solver", [name for name in built_in("tour") if name != "construct"])
@pytest.mark.parametrize("board", [(8, 8), (5, 6), (3, 10), (7, 7), (4, 8)])
def test_continuing_against_plain_search(solver, board):
    for problem, exists in openings(board):
        assert_outcome(solver, problem, exists)
    assert {exists for _, exists in openings(board)} == {True, False}


def test_the_default_settles_any_chessboard_opening():
    chance, squares = random.Random(2), reference.squares(8, 8)
    for trial in range(200):
        played = [chance.choice(squares)]
        for _ in range(chance.randrange(1, 30)):
            onward = [s for s in reference.jumps(played[-1]) if s in squares and s not in played]
            played += chance.sample(onward, min(1, len(onward)))
        result = solve(Tour(closed=trial % 2, played=played))
        assert result.status in ("solved", "impossible")
        assert (result.nodes or 0) < 10_000


@pytest.mark.parametrize(
    ("solver", "problem"),
    [
        ("recursive", Tour("8x8", "4,4", closed=True)),
        ("iterative", Tour("8x8", "4,4", closed=True)),
        ("warnsdorff-backtrack", Tour("4x500")),
    ],
)
def test_a_long_search_times_out(solver, problem):
    assert solve(problem, solver, time_limit=0.05).status == "timeout"


def test_limits():
    assert solve(Tour("5x13"), "recursive").status == "unsupported"
    assert solve(Tour(played="a1 b3"), "construct").status == "unsupported"
    assert solve(Tour("5000x5000"), memory_limit="16M").status == "memory"


def test_an_answer_reads_as_a_list_or_an_array():
    tour = solve(Tour("5x7")).answer
    assert tour[0] == (0, 0)
    assert tour[-2:] == list(tour)[-2:]
    assert np.asarray(tour).tolist() == [list(square) for square in tour]
    assert repr(tour) == repr(list(tour))


@pytest.mark.parametrize(
    "played",
    ["a1 b3", "A1, B3", "a1-b3", "7,0 5,1", "(7, 0), (5, 1)", [(7, 0), [5, 1]], ["a1", "5,1"]],
)
def test_ways_to_give_played_squares(played):
    problem = Tour(played=played)
    assert (problem.start, problem.played) == ((7, 0), ((7, 0), (5, 1)))
    assert Tour(**TASK.keys(problem)) == problem != Tour(played="a1 c2")


def test_all_starts_in_a_suite():
    cases = [Tour(**keys) for keys in TASK.variants({"board": "3x4", "start": "all"})]
    assert [TASK.keys(case)["start"] for case in cases] == [
        f"{r},{c}" for r, c in reference.squares(3, 4)
    ]


values = (
    st.none() | st.integers() | st.text() | st.text("0123456789abx,- ") | st.lists(st.integers())
)


@given(st.just("8x8") | values, values, values)
def test_any_keys_give_a_problem_or_a_refusal(board, start, played):
    try:
        problem = Tour(board, start, played=played)
    except InputError:
        return
    assert Tour(**TASK.keys(problem)) == problem
