import time
import tracemalloc

import pytest
from hypothesis import given

from solverlab.solvers.mnk.analysis import move_values
from solverlab.solvers.mnk.problems.game import Game
from solverlab.solvers.registry import solver_named
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.solving import solve
from tests.solvers.mnk import reference
from tests.support import built_in, needs_data, reference_rows

SOLVERS = built_in("game")
MOST_FREE = {"minimax": 9, "alphabeta": 12, "table": 15}  # cells, for the reference positions


def unchecked(game, name=None, **limits):
    return solve(game, name, seed=0, check=False, **limits)


def assert_right(name, game, value, moves):
    found = solver_named("game", name).solve(game, Budget(), 0).answer
    assert found.value == value, game
    assert found.move in moves, game


@pytest.mark.parametrize(("name", "nodes"), [("minimax", 549_946), ("alphabeta", 16_811)])
def test_the_classic_node_counts(name, nodes):
    assert unchecked(Game(), name).nodes == nodes


@pytest.mark.parametrize("name", SOLVERS)
def test_every_3x3_position(name):
    games = reference.unfinished_3x3()
    assert len(games) == 4520
    for game in games:
        assert_right(name, game, *reference.solution(game))


@given(reference.positions())
def test_random_positions(game):
    for name in SOLVERS:
        assert_right(name, game, *reference.solution(game))
    assert move_values(game, Budget()) == reference.values(game)


@given(reference.positions(most_free=14))
def test_the_clever_rungs_agree_with_the_table_on_open_positions(game):
    value = unchecked(game, "table").answer.value
    for name in ("threats", "pairing", "zones", "proof-number"):
        found = unchecked(game, name).answer
        reply = unchecked(game.after(found.move), "table").answer.value
        assert (found.value, reply) == (value, {"win": "loss", "loss": "win"}.get(value, value))


@needs_data
@pytest.mark.parametrize("name", SOLVERS)
def test_reference_positions(name):
    for game, value, moves in reference.solved_positions():
        if len(game.moves) <= MOST_FREE.get(name, 64) - 2 * (game.size > 64):
            assert_right(name, game, value, moves)


@needs_data
def test_every_move_of_the_reference_positions():
    for game, value, moves in reference.solved_positions():
        best = [move for move, its in move_values(game, Budget()).items() if its == value]
        assert best == moves, game


@needs_data
def test_reference_values_of_empty_boards():
    slow = {"4x8 k=4", "4x9 k=4", "4x10 k=4", "8x8 k=5"}
    for row in reference_rows("mnk/values.csv"):
        game = Game((row["rows"], row["cols"]), row["k"])
        if game.name not in slow:
            assert unchecked(game).answer.value == row["value"], game


@pytest.mark.parametrize(
    ("board", "k", "value", "most_nodes"),
    [
        ("5x5", 4, "draw", 50_000),
        ("5x6", 4, "win", 50_000),
        ("6x6", 4, "win", 50_000),
        ("7x7", 4, "win", 50_000),
        ("8x8", 4, "win", 50_000),
        ("6x6", 5, "draw", 50_000),
        ("7x6", 5, "draw", 50_000),
        ("7x7", 5, "draw", 1_000_000),
    ],
)
def test_the_default_on_large_empty_boards(board, k, value, most_nodes):
    result = unchecked(Game(board, k))
    assert result.answer.value == value
    assert result.nodes < most_nodes


def test_the_default_finds_the_win_on_4x9():
    result = solve(Game("4x9", 4))
    assert (result.answer.value, result.verified) == ("win", "published")


def test_each_rung_needs_fewer_nodes():
    game = Game("4x4", 4, "x.../.o../..../....")
    nodes = [unchecked(game, name).nodes for name in ("alphabeta", "table", "threats", "pairing")]
    assert nodes == sorted(set(nodes), reverse=True)


@pytest.mark.parametrize("name", SOLVERS)
@pytest.mark.parametrize(
    ("position", "answer"),
    [
        ("xo./.x./...", ("loss", 8)),
        ("xxo/ox./o..", ("win", 7)),
        ("xxx/oo./...", ("loss", None)),
        ("xox/xoo/oxx", ("draw", None)),
    ],
)
def test_it_takes_a_win_blocks_when_lost_and_stops_at_the_end(name, position, answer):
    assert solve(Game(position=position), name).answer == answer


@pytest.mark.parametrize("name", SOLVERS)
def test_cell_63(name):
    rows = ["ooxxooxx", "xxooxxoo"] * 3 + ["ooxxoo.o", "xo.xxxx."]
    assert solve(Game("8x8", 5, rows).after(58), name).answer == ("win", 63)


@pytest.mark.parametrize("name", SOLVERS)
def test_cell_127(name):
    rows = ["ooxx" * 4, "xxoo" * 4] * 3 + ["ooxxooxxooxxoo.o", "xxooxxooxo.xxxx."]
    assert solve(Game("8x16", 5, rows).after(122), name).answer == ("win", 127)


def test_a_wide_search_grows_its_table_and_runs_on_threads():
    result = unchecked(Game("9x9", 6, threads=2))
    assert (result.solver, result.answer.value) == ("zones", "draw")
    assert unchecked(Game("9x9", 4)).answer.value == "win"


@pytest.mark.parametrize("name", SOLVERS)
def test_the_time_limit_stops_it(name):
    for _ in range(2):  # the first may compile
        started = time.process_time()
        assert unchecked(Game("8x8", 5), name, time_limit=0.05).status == "timeout"
    assert time.process_time() - started < 2


@pytest.mark.parametrize(
    ("name", "board"),
    [
        ("table", "4x4"),
        ("threats", "4x5"),
        ("pairing", "4x7"),
        ("zones", "4x7"),
        ("proof-number", "4x6"),
    ],
)
def test_a_full_table_keeps_to_the_limit_and_stays_right(name, board):
    game = Game(board, 4)
    first = unchecked(game, name, memory_limit="1M")
    again, peak_bytes = traced(game, name, memory_limit="1M")
    assert (first.answer.value, first.nodes) == ("draw", again.nodes)
    assert peak_bytes <= 2**20


def test_a_small_board_gets_a_small_table():
    unchecked(Game(), "pairing")
    assert traced(Game(), "pairing")[1] < 2**18


def traced(game, name, **limits):
    tracemalloc.start()
    try:
        return unchecked(game, name, **limits), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_move_values_leaves_open_what_it_had_no_time_for():
    values = move_values(Game("8x8", 5), Budget(0.05))
    assert list(values) == list(range(64))
    assert None in values.values()
