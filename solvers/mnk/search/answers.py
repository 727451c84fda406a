"""From a kernel's numbers to a solver's result."""

from collections.abc import Callable
from typing import TypeVar

from ...core.trace import note
from ...interface import Result
from ..problems.board import Board, Cell, Move, cells_of
from ..problems.game import VALUES, Game, Verdict, board_of
from .board import DRAW, LOSS, WIN
from .workspace import Halted, Workspace

W = TypeVar("W", bound=Workspace)


def answer(board: Board, value: int, move: Cell, nodes: int | None) -> Result:
    """The result of a search. Of equally good moves, it takes a win or blocks one first."""
    if urgent := board.urgent:
        move = cells_of(urgent)[0]
    return Result(answer=Verdict(VALUES[value + 1], move), nodes=nodes)


def finished(game: Game) -> Result:
    """The result where the game is over, so that there is nothing to search."""
    value = LOSS if game.winner else DRAW
    note("node", depth=0)
    note("backtrack", depth=0, value=value)
    return Result(answer=Verdict(VALUES[value + 1], None), nodes=1)


def solved_by(evaluate: Callable[[W, Board], tuple[int, Cell]], game: Game, workspace: W) -> Result:
    """The result of a function that finds the value and the move in a fresh workspace."""
    board = board_of(game)
    if not board.free:
        return finished(game)
    try:
        return answer(board, *evaluate(workspace, board), workspace.nodes)
    except Halted:
        return Result("timeout", nodes=workspace.nodes)


def value_from(board: Board, ask: Callable[[bool], tuple[bool, Move]]) -> tuple[int, Cell]:
    """The value and a best move, from `ask(attacking)`: can I win, and if not, can I hold?"""
    won, move = ask(True)
    value = WIN if won else DRAW
    note("backtrack", depth=0, value=value)
    # An extra mark never hurts, so whoever moves first on an empty board cannot lose.
    if not won and board.mine | board.theirs:
        held, move = ask(False)
        value = DRAW if held else LOSS
        note("backtrack", depth=0, value=value)
    return value, move.bit_length() - 1 if move else board.busiest(cells_of(board.free))
