from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solverlab.solvers.errors import InputError
from solverlab.solvers.interface import Result
from solverlab.solvers.judge import judge
from solverlab.solvers.mnk.check import verdicts
from solverlab.solvers.mnk.problems import Game
from solverlab.solvers.mnk.problems.board import cells_of, lines
from solverlab.solvers.mnk.problems.game import board_of, keys_of
from solverlab.solvers.mnk.problems.match import Match
from solverlab.solvers.mnk.search.width import width_of
from solverlab.solvers.registry import task_named
from tests.solvers.mnk import reference
from tests.support import needs_data, reference_rows

anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary(),
    lambda inner: st.lists(inner, max_size=4) | st.tuples(inner, inner),
    max_leaves=6,
)


@pytest.mark.parametrize(
    "typed",
    [
        "X--|-O-|---",
        "x__\r\n_o_\r\n___\r\n",
        "\ufeff x . . / . o . / . . . /",
        "x...o....",
        "x|.|.\n.|o|.\n.|.|.",
        "|x..|\n|.o.|\n|...|",
        r"x..\n.o.\n...",
        ["x..", ".o.", "..."],
        [list("x.."), list(".o."), list("...")],
    ],
)
def test_positions_as_people_type_them(typed):
    assert Game("3x3", 3, typed).position == "x../.o./..."


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"position": "xxx/ooo/..."}, "both sides have won"),
        ({"position": "xx./.../..."}, "x has 2 marks and o has 0"),
        ({"position": "xxx/oo./oo."}, "went on after x had won"),
        ({"position": "xxx.xxx/oo.oo.o"}, "no one move"),
        ({"position": "x../.../...", "to_move": "x"}, "cannot be x's turn"),
        ({"position": "x../.0./..."}, "'0'"),
        ({"position": "x../.o/..."}, "row 2"),
        ({"board": "3x3", "position": "x../.o."}, "2 rows"),
        ({"board": "3x3", "position": "x...o"}, "9 cells"),
        ({"position": "." * 10**6}, "at most 1,000"),
        ({"board": "3x43"}, "limit of 128"),
        ({"board": "1000000000x1000000000"}, "limit of 128"),
        ({"board": "0x5"}, "at least 1"),
        ({"k": 0}, "k must be"),
        ({"to_move": "y"}, "x or o"),
    ],
)
def test_refusals_name_the_cause(keys, cause):
    with pytest.raises(InputError, match=cause):
        Game(**keys)


@settings(max_examples=400)
@given(
    st.none() | st.text("0123x -", max_size=5) | anything,
    st.integers(0, 5) | anything,
    st.none() | st.text("xoXO.-_/|\n ", max_size=14) | anything,
    st.sampled_from([None, "x", "O"]) | anything,
)
def test_any_input_gives_a_game_or_our_error(board, k, position, to_move):
    for keys in ((board, k, position, to_move), (board, 3), (None, 2, position)):
        try:
            game = Game(*keys)
        except InputError:
            continue
        assert Game(**keys_of(game)) == game


@given(anything, anything)
def test_any_input_gives_a_match_or_our_error(opponent, games):
    for keys in ({"opponent": opponent}, {"games": games}):
        try:
            match = Match(**keys)
        except InputError:
            continue
        assert Match(**task_named("match").keys(match)) == match


def test_who_moves():
    assert Game(position="o../.../...").to_move == "x"
    assert Game(position="ox./.../...", to_move="O").to_move == "o"
    assert board_of(Game(position="xxx/oo./o..")).winning_cells == [0, 1, 2]
    assert len({Game().name, Game(to_move="o").name, Game(k=2).name}) == 3


def test_the_lines_of_every_board():
    narrow = [(rows, cols) for rows in range(1, 65) for cols in range(1, 64 // rows + 1)]
    for rows, cols in [*narrow, (1, 65), (1, 128), (64, 2), (8, 16), (11, 11)]:
        for k in {1, 2, 3, 5, (max(rows, cols) + 1) // 2}:
            found = [frozenset(cells_of(line)) for line in lines(rows, cols, k)]
            assert set(found) == set(map(frozenset, reference.runs(rows, cols, k)))
            crossing = Counter(cell for line in found for cell in line)
            assert max(crossing.values(), default=0) < width_of(rows * cols).row


def judged(game, answer):
    return judge(game, Result(answer=answer))


@given(reference.positions())
def test_the_checker_passes_exactly_the_right_answers(game):
    right, moves = reference.solution(game)
    for value in ("win", "draw", "loss"):
        for move in game.moves:
            expected = "solved" if value == right and move in moves else "wrong"
            assert judged(game, (value, move)).status == expected


@pytest.mark.parametrize("answer", [("draw", 4), [0, (1, 1)], (0.0, np.int8(4))])
def test_natural_answers(answer):
    result = judged(Game(), answer)
    assert (result.answer, result.verified) == (("draw", 4), "published")


@given(anything)
def test_no_answer_breaks_the_checker(answer):
    assert judged(Game(position="xxo/oox/xo."), (answer, answer)).status == "wrong"
    assert judged(Match(), answer).status == "wrong"


def test_what_the_checker_cannot_settle_is_left_to_the_rivals():
    assert judged(Game("7x7", 5), ("win", 24)).status == "wrong"
    assert judged(Game("6x7", 5), ("loss", 24)).status == "wrong"
    assert judge(Game(), Result("impossible")).status == "wrong"
    game = Game("7x7", 5).after(24)
    result = judged(game, ("draw", 16))
    assert (result.status, result.verified) == ("solved", "none")
    assert task_named("game").follow_up(game, result.answer) == (keys_of(game.after(16)), "draw")


@needs_data
def test_the_published_values():
    rows = [row for row in reference_rows("mnk/values.csv") if "one program" not in row["source"]]
    assert {
        (*sorted((int(row["rows"]), int(row["cols"]))), int(row["k"])): row["value"] for row in rows
    } == verdicts.PUBLISHED
