import json

import pytest

from solverlab.solvers.errors import InputError, WrongAnswer
from solverlab.solvers.mnk.problems import Game
from solverlab.solvers.mnk.problems.match import Match
from solverlab.solvers.registry import solver_named, task_named
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.solving import solve

GAME = task_named("game")


@pytest.mark.parametrize(
    ("printed", "answer"),
    [
        ("draw 4\n", ("draw", 4)),
        ("0 4", ("draw", 4)),
        ("-1\r\n8\r\n", ("loss", 8)),
        ("searched 549946 nodes\n1 0\n", ("win", 0)),
        ("searched 549946 nodes: 1 5\n", ("win", 5)),
        ("depth 1: draw\nValue: WIN\nMove: 6\n", ("win", 6)),
        ("x wins; best move (2, 1)", ("win", 7)),
        ("0 1 1", ("draw", 4)),
        ('{"value": "loss", "move": 2}', ("loss", 2)),
    ],
)
def test_a_programs_answer(printed, answer):
    assert GAME.accept(Game(), GAME.read(Game(), printed)) == answer


@pytest.mark.parametrize("printed", ["", "draw", "4", "7 4", "win -3", "Segmentation fault"])
def test_an_unreadable_answer(printed):
    with pytest.raises(WrongAnswer, match="must end with the value and the move"):
        GAME.read(Game(), printed)


@pytest.mark.parametrize("printed", ["loss", "loss -1", "-1 none"])
def test_a_finished_game_needs_no_move(printed):
    assert GAME.read(Game(position="xxx/oo./..."), printed) == ("loss", None)


def test_what_a_program_is_given(tmp_path):
    game = Game("2x3", 3, "x../...")
    given = [GAME.program_value(name, game, 0, tmp_path) for name in GAME.program_names]
    assert given == [2, 3, "x../...", "o"]


def test_answers_as_json():
    assert GAME.plain(solve(Game(position="xx./oo./...")).answer) == {"value": "win", "move": 2}
    games = task_named("match").plain(solve(Match(games=2), "random").answer)
    assert json.loads(json.dumps(games)) == games


def test_a_position_prints_and_draws_itself():
    game = Game(position="x../.o./...")
    assert str(game) == "x . .\n. o .\n. . .\nx to move, 3 in a row win"
    assert game._repr_svg_().count("<circle") == 1


@pytest.mark.parametrize("name", ["table", "threats", "pairing", "zones", "proof-number"])
def test_a_smaller_table_changes_the_nodes_and_not_the_value(name):
    game = (
        Game("4x4", 4, "x.../.o../..x./....")
        if name == "table"
        else Game("4x6" if name == "zones" else "4x5", 4)
    )
    small, large = (
        solver_named("game", name).with_params({"table": size}).solve(game, Budget(), 0)
        for size in ("2K" if name != "threats" else "64K", "64M")
    )
    assert small.answer.value == large.answer.value == "draw"
    assert small.nodes != large.nodes
    with pytest.raises(InputError, match="at least 1K"):
        solver_named("game", name).with_params({"table": 0})
