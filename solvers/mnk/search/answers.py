"""From a kernel's numbers to a solver's result."""

from collections.abc import Callable

from ...interface import Result
from ...runtime.budget import Budget
from ..problems.board import Board, Cell, cells_of
from ..problems.game import VALUES, Game, Verdict, board_of
from .workspace import Halted, Workspace


def answer(board: Board, value: int, move: Cell, nodes: int | None) -> Result:
    """The result of a search. Of equally good moves, it takes a win or blocks one first."""
    move = next(cells_of(board.urgent), move)
    return Result(answer=Verdict(VALUES[value + 1], move), nodes=nodes)


def finished(game: Game) -> Result:
    """The result where the game is over, so that there is nothing to search."""
    return Result(answer=Verdict("loss" if game.winner else "draw", None), nodes=1)


def solved_by(
    evaluate: Callable[[Workspace, Board], tuple[int, Cell]], game: Game, budget: Budget
) -> Result:
    """The result of a function that finds the value and the move in a fresh workspace."""
    board = board_of(game)
    if not board.free:
        return finished(game)
    workspace = Workspace(board, budget)
    try:
        return answer(board, *evaluate(workspace, board), workspace.nodes)
    except Halted:
        return Result("timeout", nodes=workspace.nodes)
