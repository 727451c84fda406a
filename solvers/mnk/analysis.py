"""Questions about single moves, which the playing levels and `game --all-moves` ask."""

import contextlib

from ..runtime.budget import Budget
from .game.pairing import succeeds
from .problems.board import Cell
from .problems.game import Game, board_of
from .search.tactics import UNLIMITED
from .search.workspace import Halted, Workspace

_FIRST_NODES = 2**12


def wins(workspace: Workspace, game: Game, move: Cell, within: int = UNLIMITED) -> bool:
    """Does this move force a win, within so many further moves of the same side?"""
    return _reply_fails(workspace, game, move, False, within)


def holds(workspace: Workspace, game: Game, move: Cell, within: int = UNLIMITED) -> bool:
    """Does this move keep the other side from forcing a win within so many of its moves?"""
    return _reply_fails(workspace, game, move, True, within)


def _reply_fails(
    workspace: Workspace, game: Game, move: Cell, attacking: bool, within: int
) -> bool:
    board = board_of(game)
    mine = board.mine | 1 << move
    for line in board.lines:
        if line & mine == line:
            return True
    return not workspace.run(succeeds, board.theirs, mine, attacking, within)[0]


def move_values(game: Game, budget: Budget) -> dict[int, str | None]:
    """Each move's value for the side that makes it; None where the budget ran out first.

    The moves take turns with more and more nodes, so that a hard one does not hold up the rest.
    """
    values: dict[int, str | None] = dict.fromkeys(game.moves)
    workspace, nodes = Workspace(board_of(game), budget), _FIRST_NODES
    with budget:
        while None in values.values() and not budget.expired:
            for move in [move for move, value in values.items() if value is None]:
                values[move] = _value(workspace, game, move, nodes)
            nodes *= 4
    return values


def _value(workspace: Workspace, game: Game, move: Cell, nodes: int) -> str | None:
    won = held = None
    with contextlib.suppress(Halted):
        workspace.allow(nodes)
        held = holds(workspace, game, move)
    if held is False:
        return "loss"
    with contextlib.suppress(Halted):
        workspace.allow(nodes)
        won = wins(workspace, game, move)
    return "win" if won else "draw" if held and won is False else None
