import pytest
from hypothesis import given
from hypothesis import strategies as st

from solverlab.solvers.errors import InputError
from solverlab.solvers.mnk.problems import Game
from solverlab.solvers.solving import solve
from tests.solvers.mnk import reference
from tests.support import DATA, needs_data

TYPED = [
    "X| | \nX|O| \n |O| \n",
    "X| |\r\nX|O|\r\n |O|\r\n",
    "X|_|_\nX|O|_\n_|O|_",
    "x|.|./x|o|./.|o|.",
    "x..|xo.|.o.",
    "X  |XO | O ",
    "X  \nXO \n O \n",
    "x..,xo.,.o.",
    "x,,\nx,o,\n,o,\n",
    "x\t\t\nx\to\t\n\to\t\n",
    "x\t.\t.\nx\to\t.\n.\to\t.\n",
    " X |   |   \n---+---+---\n X | O |   \n---+---+---\n   | O |   \n",
    " X |   |\n-----------\n X | O |\n-----------\n   | O |\n",
    "X |   |  \n--|---|--\nX | O |  \n--|---|--\n  | O |  \n",
    "X| | \n-+-+-\nX|O| \n-+-+-\n |O| ",
    "X| | \n-|-|-\nX|O| \n-|-|-\n |O| ",
    "X|-|-\n-----\nX|O|-\n-----\n-|O|-",
    "x . .\n-----\nx o .\n-----\n. o .",
    "| X |   |   |\n| X | O |   |\n|   | O |   |",
    "|x|.|.|\n|---|---|---|\n|x|o|.|\n|.|o|.|",
    "---------\n| X _ _ |\n| X O _ |\n| _ O _ |\n---------",
    "\n  +-+-+-+\n  |X| | |\n  +-+-+-+\n  |X|O| |\n  +-+-+-+\n  | |O| |\n  +-+-+-+\n  ",
    "┌───┬───┬───┐\n│ X │   │   │\n├───┼───┼───┤\n│ X │ O │   │\n├───┼───┼───┤\n"
    "│   │ O │   │\n└───┴───┴───┘",
    "_X_|___|___\n_X_|_O_|___\n   | O |   ",
    "   |   |\n X |   |\n___|___|___\n   |   |\n X | O |\n___|___|___\n"
    "   |   |\n   | O |\n   |   |",
    "[X][ ][ ]\n[X][O][ ]\n[ ][O][ ]",
    "[['X', ' ', ' '], ['X', 'O', ' '], [' ', 'O', ' ']]",
    '[\n  ["x", "", ""],\n  ["x", "o", ""],\n  ["", "o", ""]\n]\n',
    " X | 2 | 3\n---+---+---\n X | O | 6\n---+---+---\n 7 | O | 9",
    " x  .  . \n x [o] . \n .  o  . \n\n",
    "x..\n\nxo.\n\n.o.",
    "x..\nxo.\n.o.\n   \n",
    "| X ||   ||   |\n| X || O ||   |\n|   || O ||   |\n",
    "|X|| || |\n|X||O|| |\n| ||O|| |",
    " X ||   ||\n===========\n X || O ||\n===========\n   || O ||",
    "|| X |   |   ||\n|| X | O |   ||\n||   | O |   ||",
    "|x||.||.|\n|x||o||.|\n|.||o||.|",
    '["X  ", "XO ", " O "]\n',
    "board = (\n    'X  ',  # top\n    'XO ',\n    ' O ',\n)",
    '"X  "\r\n"XO "\r\n" O "',
    '"X  ", "XO ", " O "',
    '"x","",""\n"x","o",""\n"","o",""',
    '{"k": 3, "board": [["X", null, null], ["X", "O", null], [null, "O", null]]}',
    "['X', ' ', ' ']\n['X', 'O', ' ']\n[' ', 'O', ' ']\n",
    "[['X' ' ' ' ']\n ['X' 'O' ' ']\n [' ' 'O' ' ']]",
    "[['X' '' '']\n ['X' 'O' '']\n ['' 'O' '']]",
    "['X', '', '', 'X', 'O', '', '', 'O', '']",
    "['X', 2, 3, 'X', 'O', 6, 7, 'O', 9]",
    "[[X,  ,  ], [X, O,  ], [ , O,  ]]",
    [["X", " ", ""], ["X", "O", None], [" ", "O", " "]],
    ["X  ", "XO ", " O "],
]


@pytest.mark.parametrize("board", [None, "3x3"])
@pytest.mark.parametrize("typed", TYPED)
def test_one_position_in_many_hands(typed, board):
    assert Game(board, 3, typed).position == "x../xo./.o."


@pytest.mark.parametrize(
    ("typed", "position"),
    [
        ("x|.|o", "x/./o"),
        ("x--\n---\n-o-", "x--/---/-o-"),
        ("---\nxox\n---", ".../xox/..."),
        ("-|-|-\n-|x|-\n-|-|-", ".../.x./..."),
        (" |X| \n |O| \n | | ", ".x./.o./..."),
        (" | | \n-+-+-\n | | \n-+-+-\n | | ", ".../.../..."),
        ("   \n X \n   ", ".../.x./..."),
        ("x o x\nx o o\no x x", "xox/xoo/oxx"),
        ("X   O    ", "x../.o./..."),
        ("xox oxo oxo", "xox/oxo/oxo"),
    ],
)
def test_what_only_looks_like_a_rule_a_frame_or_a_space(typed, position):
    assert Game(None, 3, typed).position == position.replace("-", ".")


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("X|O|X\n-|-|-\nO|X|O\n-|-|-\nO|X|O", {"3x3": "xox/oxo/oxo", "5x3": "xox/.../oxo/.../oxo"}),
        ("X   O\n  X  \nO    ", {"3x3": "x.o/.x./o..", "3x5": "x...o/..x../o...."}),
        ("-----\n| X     |\n| X O   |\n-----", {"2x3": "x../xo.", "2x5": "x..../x.o.."}),
        ("X| | |\n |O| |", {"2x3": "x../.o.", "2x4": "x.../.o.."}),
        ("| X | | O | |   |\n| O | |   | | X |", {"2x3": "xo./o.x", "2x5": "x.o../o...x"}),
        ("|X||O|\n|O||X|", {"2x2": "xo/ox", "2x3": "x.o/o.x"}),
        ("X O\nO X\nX O", {"3x2": "xo/ox/xo", "3x3": "x.o/o.x/x.o"}),
        (" |X|O| \n | | | ", {"2x2": "xo/..", "2x4": ".xo./...."}),
    ],
)
def test_two_readings_get_a_message_until_the_board_is_given(typed, readings):
    with pytest.raises(InputError, match=r"could be .* or give the board"):
        Game(None, 3, typed)
    assert {board: Game(board, 3, typed).position for board in readings} == readings


@pytest.mark.parametrize(
    "typed",
    ["X\nXO\n O", "x--\n----\n-o-", "x|.|.\n.|o\n.|.|.", "0xo/xox/xox", '["X  ", "XO ", " O "'],
)
def test_a_slip_is_not_read_as_another_board(typed):
    with pytest.raises(InputError):
        Game(None, 3, typed)


@given(
    reference.positions(),
    st.sampled_from(["|", " | ", ","]),
    st.sampled_from(" ._-"),
    st.sampled_from(["", "-+-", "====="]),
    st.booleans(),
)
def test_a_printed_board_is_read_right_or_not_at_all(game, bar, empty, rule, given_board):
    rows = [bar.join(row).replace(".", empty) for row in game.position.split("/")]
    if min(game.rows, game.cols) > 1:
        board = (game.rows, game.cols) if given_board else None
        try:
            read = Game(board, game.k, (f"\n{rule}\n" if rule else "\n").join(rows), game.to_move)
        except InputError as error:
            read = game if "could be" in str(error) and not given_board else error
        assert read == game


@needs_data
@pytest.mark.parametrize("board", [None, "3x3"])
def test_the_typed_samples(board):
    files = sorted((DATA / "typed/positions").iterdir())
    assert files
    for file in files:
        assert solve(Game(board, 3, file.read_text())).answer == ("win", 6)
