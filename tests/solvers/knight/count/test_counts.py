import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solverlab import Count, Tour, solve
from solverlab.solvers.knight.check.published import published_count
from solverlab.solvers.knight.count import frontier, pruned
from tests.solvers.knight import reference
from tests.support import built_in, needs_data, reference_rows


def reference_counts():
    for line in reference_rows("knight/counts.csv"):
        board, closed = (line["rows"], line["cols"]), line["kind"].startswith("closed")
        yield Count(board, line["start"] or None, closed), int(line["count"]), line["source"]


def quick(solver, problem):
    if solver != "frontier":
        return problem.size <= (36 if solver == "pruned" else 25)
    if problem.start:
        return problem.size <= 30 or problem.start[0] == 1
    return problem.rows <= 5 or problem.size <= 42 or (problem.closed and problem.rows == 6)


@needs_data
@pytest.mark.parametrize("solver", built_in("count"))
def test_reference_counts(solver):
    for problem, count, _ in reference_counts():
        if quick(solver, problem):
            assert solve(problem, solver).answer == count, problem


@needs_data
def test_the_checker_holds_the_published_counts():
    for problem, count, source in reference_counts():
        if count and "OEIS" in source:
            assert published_count(problem) == count


@pytest.mark.parametrize("solver", built_in("count"))
@given(st.integers(1, 5), st.integers(1, 4), st.none() | st.integers(0, 19), st.booleans())
def test_small_boards_against_plain_search(solver, rows, cols, square, closed):
    start = None if square is None else divmod(square % (rows * cols), cols)
    expected = reference.count(rows, cols, start, closed)
    assert solve(Count((rows, cols), start, closed), solver).answer == expected
    assert solve(Count((cols, rows), start and start[::-1], closed), solver).answer == expected


@pytest.mark.parametrize("problem", [Count("4x5"), Count("3x10", closed=True), Count("5x5", "2,2")])
def test_backtrackers_visit_the_same_nodes(problem):
    one, other = solve(problem, "recursive"), solve(problem, "iterative")
    assert (one.answer, one.nodes) == (other.answer, other.nodes)


@pytest.mark.parametrize("board", ["4x8", "7x5", "3x12", "11x3"])
@pytest.mark.parametrize("start", ["0,0", "2,1", "1,1"])
def test_pruned_and_frontier_agree_from_a_start(board, start):
    problem = Count(board, start)
    assert solve(problem, "pruned").answer == solve(problem, "frontier").answer


def test_pruned_on_square_63():
    board = pruned._board(8, 8)
    for start in ("0,0", "7,7", "3,3", "7,6"):
        tour = list(solve(Tour("8x8", start), "propagate").answer)
        tour = tour if tour.index((7, 7)) > 40 else tour[::-1]
        free = np.uint64(sum(1 << (row * 8 + col) for row, col in tour[36:]))
        scratch = np.empty(192, np.uint64), np.zeros(1, np.int64)
        found, _ = pruned._count(
            board, tour[35][0] * 8 + tour[35][1], free, free, np.uint64(0), *scratch
        )
        assert found == len(list(reference.tours(8, 8, tour[:36]))) > 0


@pytest.mark.parametrize("solver", ["pruned", "frontier"])
def test_threads_change_nothing(solver, monkeypatch):
    monkeypatch.setattr(frontier, "_BATCH_WORDS", 2000)
    one, three = (solve(Count("5x6", threads=threads), solver) for threads in (1, 3))
    assert (one.answer, one.nodes) == (three.answer, three.nodes)
    assert one.answer == 37_568


def test_counts_past_64_bits():
    assert solve(Count("5x20", closed=True)).answer == 53_034_853_662_012_222_798
    # Many limbs: each pair of mirrored starts is swept from opposite ends of the board.
    one, other = (solve(Count("3x400", start)).answer for start in ("0,0", "2,399"))
    assert one == other > 2**600


def test_seven_by_eight_closed():
    result = solve(Count("7x8", closed=True), memory_limit="512M")
    assert (result.answer, result.verified) == (34_524_432_316, "published")


@pytest.mark.parametrize("limit", ["2M", "40M"])
def test_frontier_stops_at_the_memory_limit(limit):
    assert solve(Count("7x8", closed=True), memory_limit=limit).status == "memory"


@pytest.mark.parametrize("solver", built_in("count"))
def test_a_long_count_times_out(solver):
    problem = Count("8x8", closed=True, threads=2)
    assert solve(problem, solver, time_limit=0.05).status == "timeout"


@pytest.mark.parametrize(
    "problem", [Count("8x9"), Count("10x10", closed=True), Count("6x100000"), Count("3x100000000")]
)
def test_out_of_reach_is_said_at_once(problem):
    result = solve(problem)
    assert result.status == "unsupported"
    assert "out of reach" in result.message


def test_colours_settle_a_large_odd_board():
    assert solve(Count("99x99", closed=True)).answer == solve(Count("9x9", "0,1")).answer == 0
