"""A wrong zone proves a false draw without a sign, so `zones` is held to the rungs below it.

For a longer run: python tests/solvers/mnk/game/test_zones.py 100000
"""

import sys
from collections import Counter
from random import Random

import numpy as np
import pytest

from solverlab.solvers.core.bits import ALL
from solverlab.solvers.mnk.game import pairing, zones
from solverlab.solvers.mnk.problems.board import Board, cells_of, lines
from solverlab.solvers.mnk.problems.game import VALUES, Game, board_of
from solverlab.solvers.mnk.search import sharing
from solverlab.solvers.mnk.search.board import line_array
from solverlab.solvers.mnk.search.sharing import SharedWorkspace
from solverlab.solvers.mnk.search.workspace import Halted, Workspace
from solverlab.solvers.registry import solver_named
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.solving import solve

# Rows, columns, k, and the least and most free cells. `table` can follow on the first kind.
LATE = [(4, 4, 3, 9, 14), (4, 4, 4, 11, 13), (4, 5, 4, 11, 14), (5, 5, 4, 11, 14), (3, 7, 3, 9, 13)]
LATE += [(4, 7, 4, 11, 14), (6, 6, 4, 11, 14), (7, 7, 5, 11, 14), (8, 8, 5, 11, 14)]
EARLY = [(5, 5, 4, 16, 22), (4, 7, 4, 18, 24), (5, 6, 4, 16, 24), (4, 10, 4, 18, 24)]
EARLY += [(6, 7, 5, 32, 40), (7, 7, 5, 30, 41), (8, 8, 5, 30, 44), (5, 12, 5, 36, 50)]
EARLY += [(8, 8, 6, 48, 60)]


def quiet_position(rng, shapes):
    """Random play in which nobody comes within one move of a line. Of a few cells, each side
    takes the one that leaves most lines alive, or few positions would need a search."""
    while True:
        rows, cols, k, least, most = rng.choice(shapes)
        every_line, marks, choices = lines(rows, cols, k), [0, 0], rng.choice([1, 2, 4])
        for ply in range(rows * cols - rng.randint(least, most)):
            mine, theirs = marks[ply % 2], marks[~ply % 2]
            free = cells_of((1 << rows * cols) - 1 & ~(mine | theirs))
            near = 0
            for line in every_line:
                if not line & theirs and (line & ~mine).bit_count() <= 2:
                    near |= line
            if not (quiet := [cell for cell in free if not near >> cell & 1]):
                break
            alive = [line for line in every_line if not line & mine]
            options = rng.choices(quiet, k=choices)
            marks[ply % 2] |= 1 << min(options, key=lambda c: sum(a >> c & 1 for a in alive))
        else:
            cells = [
                ".xo"[(marks[0] >> c & 1) + 2 * (marks[1] >> c & 1)] for c in range(rows * cols)
            ]
            return Game((rows, cols), k, "".join(cells))


def answer(game, name):
    return solver_named("game", name).solve(game, Budget(), 0).answer


def limited(board):
    """`pairing` is far slower than `zones` on some positions, and is not waited for."""
    workspace = Workspace(board, Budget())
    workspace.allow(10_000)
    return workspace


def compare(game, late=False):
    """The value, once the lower rungs have confirmed it and the move."""
    expected, _ = pairing.evaluate(limited(board_of(game)), board_of(game))
    value, move = answer(game, "zones")
    assert value == VALUES[expected + 1], game
    assert not late or answer(game, "table").value == value, game
    if (following := board_of(game.after(move))).free:
        assert pairing.evaluate(limited(following), following)[0] == -expected, game
    return value


def check_zone(board: Board, making: bool) -> str:
    """Give the loser every free cell outside the zone, and ask the plainer search."""
    every_line = line_array(board.rows, board.cols, board.k)
    maker, breaker = board.mine, board.theirs

    def plainly(maker, breaker, making):
        return limited(board).run(
            pairing.maker_wins,
            every_line,
            len(every_line),
            np.uint64(maker),
            np.uint64(breaker),
            making,
        )[0]

    workspace = SharedWorkspace(board, Budget(), None, 1)
    sides = np.uint64(maker), np.uint64(breaker)
    verdict, zone, move = workspace.run(
        zones.prove, every_line, len(every_line), *sides, making, ALL, False
    )
    outside = board.free & ~zone
    if verdict == zones.MAKER_WINS:
        assert plainly(maker, breaker | outside, making), board
    else:
        gifted = maker | outside
        assert all(line & ~gifted for line in board.lines), board
        assert not plainly(gifted, breaker | move, True), board
    live = 0
    for line in board.lines:
        live |= 0 if line & breaker else line
    cut = workspace.nodes > 10 and outside & live
    return ("holds", "maker wins")[verdict] + " with a searched zone that cuts" * bool(cut)


def survey(seed, late, early):
    rng, seen = Random(seed), Counter()
    for shapes in [LATE] * late + [EARLY] * early:
        game = quiet_position(rng, shapes)
        try:
            seen[compare(game, shapes is LATE)] += 1
            seen[check_zone(board_of(game), making=rng.random() < 0.5)] += 1
        except Halted:
            seen["too hard to confirm"] += 1
    return seen


def test_values_moves_and_zones_on_random_positions():
    seen = survey(seed=1, late=400, early=800)
    assert seen.pop("too hard to confirm", 0) < 200
    assert len(seen) == 7
    assert min(seen.values()) >= 10, seen


@pytest.mark.parametrize(("board", "most_nodes"), [("7x7", 15_000), ("7x8", 10**6), ("8x7", 10**6)])
def test_five_in_a_row(board, most_nodes):
    result = solve(Game(board, 5))
    assert (result.solver, result.answer.value) == ("zones", "draw")
    assert result.nodes <= most_nodes


@pytest.mark.parametrize("table", ["64K", "64M"])
@pytest.mark.parametrize(
    ("board", "k", "value"), [("7x7", 5, "draw"), ("4x7", 4, "draw"), ("5x5", 4, "draw")]
)
def test_threads_share_one_table(board, k, value, table):
    solver = solver_named("game", "zones").with_params({"table": table})
    assert solver.solve(Game(board, k, threads=3), Budget(), 0).answer.value == value


def test_threads_agree_on_wins_and_losses(monkeypatch):
    monkeypatch.setattr(sharing, "_SOLO_NODES", 1)
    rng = Random(2)
    games = [quiet_position(rng, EARLY[:3]) for _ in range(150)]
    values = [answer(game, "pairing").value for game in games]
    assert set(values) == set(VALUES)
    shared = [Game(None, game.k, game.position, threads=2) for game in games]
    assert [answer(game, "zones").value for game in shared] == values


def test_a_long_search_reports_its_progress_and_stops_on_time(monkeypatch):
    reports = []

    def report(budget, done, total):
        reports.append(done / total)
        if done:
            budget.stop()

    monkeypatch.setattr(sharing, "report_progress", report)
    result = solver_named("game", "zones").solve(Game("8x8", 5, threads=2), Budget(), 0)
    assert result.status == "timeout"
    assert 0 < reports[-1] < 1


if __name__ == "__main__":
    print(survey(seed=0, late=int(sys.argv[1]), early=int(sys.argv[1]) // 4))
