"""With SOLVERLAB_SWEEP=1 every board up to 30x30 is tried from every start, not from a sample."""

import os
import random

import pytest

from solverlab import Tour, solve
from solverlab.solvers.knight.tour import construct
from solverlab.solvers.knight.tour.construct import cut
from tests.solvers.knight import reference


def assert_answers(rows, cols, start):
    for closed in (False, True):
        result = solve(Tour((rows, cols), start, closed), "construct")
        assert result.status in ("solved", "impossible"), (rows, cols, start, closed, result)
        assert result.status == "solved" or result.message


@pytest.mark.parametrize("rows", range(1, 31))
def test_boards_up_to_30x30(rows):
    chance = random.Random(rows)
    for cols in range(1, 31):
        starts = reference.squares(rows, cols)
        if not os.environ.get("SOLVERLAB_SWEEP"):
            starts = chance.sample(starts, min(8, len(starts)))
        for start in starts:
            assert_answers(rows, cols, start)


@pytest.mark.parametrize("board", [(3, 1001), (3, 1002), (4, 500), (4, 501), (5, 999), (333, 777)])
def test_long_boards(board):
    chance = random.Random(0)
    for rows, cols in (board, board[::-1]):
        for _ in range(10):
            assert_answers(rows, cols, (chance.randrange(rows), chance.randrange(cols)))
        assert reference.is_tour(solve(Tour((rows, cols))).answer, rows, cols)


def test_every_solve_searches_its_own_blocks(monkeypatch):
    nodes, search = [], construct.find_links

    def counted(roles, flag):
        nodes.append((found := search(roles, flag))[2])
        return found

    monkeypatch.setattr(construct, "find_links", counted)
    for _ in range(2):
        nodes.clear()
        assert solve(Tour("50x50", closed=True)).nodes == 2500 + sum(nodes)
        assert len(nodes) == 5  # the home block, and pieces of four shapes


@pytest.mark.parametrize("other_side", [3, 4, 5, 6, 7])
def test_longer_sides_bring_no_new_blocks(other_side):
    """So the sweep of small boards has met every block that any board needs."""

    def blocks(sides):
        found = set()
        for side in sides:
            for place in range(side):
                home, runs = cut(side, place, other_side)
                assert home.size + sum(run.size * run.times for run in runs) == side
                pieces = {(run.first < home.first, run.size) for run in runs}
                found |= {(home.size, place - home.first, frozenset(b for b, _ in pieces))} | pieces
        return found

    assert blocks(range(31, 80)) <= blocks(range(3, 31))
