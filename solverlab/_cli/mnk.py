"""The `game` command."""

from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter
from rich.text import Text

from solverlab._cli import output
from solverlab._cli.solving import Options, finish, solve

if TYPE_CHECKING:
    from solvers.mnk.problems import Game

Board = Annotated[
    str | None, Parameter(help="Rows x columns, up to 64 cells. Default: the position's, or 3x3.")
]
K = Annotated[str, Parameter(name="--k", help="How many in a row win.", allow_leading_hyphen=True)]
Position = Annotated[
    str | None,
    Parameter(help="Rows of x, o and . with / between. Default: empty.", allow_leading_hyphen=True),
]
ToMove = Annotated[str | None, Parameter(help="x or o. Default: x when the counts are equal.")]

_STYLES = {"x": "bold blue", "o": "bold dark_orange", ".": "dim"}
_OUTCOMES = {"win": "wins", "draw": "draws", "loss": "loses"}


def game(
    board: Board = None,
    *,
    k: K = "3",
    position: Position = None,
    to_move: ToMove = None,
    options: Options = Options(),
) -> int:
    """Find the value and a best move of an m,n,k position, such as tic-tac-toe.

    Example: `solverlab game 3x3 --k 3 --position x../.o./...`
    """
    from solvers.mnk.problems import Game

    problem = Game(board, k, position, to_move)
    result = solve(problem, options)
    value, move = result.answer or (None, None)
    if not options.json:
        _draw(problem, move)
        if move is not None:
            side = problem.to_move
            output.say(f"{side} to move {_OUTCOMES[value]}; best move: {_place(problem, move)}")
        elif value:
            output.say(_ending(problem))
    return finish("game", result, options, value=value, move=move, to_move=problem.to_move)


def _draw(position: "Game", move: int | None) -> None:
    """Print the board with the move in brackets, and a winning line lit."""
    shown = position if move is None else position.after(move)
    cells, line = shown.cells, shown.winning_cells
    for start in range(0, position.size, position.cols):
        row = Text()
        for cell in range(start, start + position.cols):
            mark = cells[cell]
            style = _STYLES[mark] + (" reverse" if cell in line else "")
            row.append(f"[{mark}]" if cell == move else f" {mark} ", style)
        output.say(row)
    output.say()


def _place(position: "Game", move: int) -> str:
    return f"{move} (row {move // position.cols}, column {move % position.cols})"


def _ending(position: "Game") -> str:
    return "the game is over: " + (f"{position.winner} has won" if position.winner else "a draw")


COMMANDS = {"game": game}
