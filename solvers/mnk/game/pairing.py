"""The threat search with ways to prove a draw without playing it out.

Dead and dominated cells are never tried. Before an attack is searched, `maker_breaker` asks whether
the defender could stop it by blocking alone, which the Erdős–Selfridge bound or a pairing of the
free cells often shows many moves before the end. The search is in `prover`.
"""

from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems.board import Board
from ..problems.game import Game, board_of
from ..search.answers import solved_by
from ..search.board import POSITION
from ..search.prover import succeeds, value_from
from ..search.tactics import UNLIMITED
from ..search.workspace import TableSize, Workspace


def evaluate(workspace: Workspace, board: Board) -> tuple[int, int]:
    def ask(attacking: bool) -> tuple[bool, int]:
        return workspace.run(succeeds, board.mine, board.theirs, attacking, UNLIMITED, True)

    return value_from(board, ask)


@solver("game", "pairing", unit=POSITION)
def pairing(game: Game, budget: Budget, seed: int, *, table: TableSize = None) -> Result:
    """Threat search that proves draws early, by pairing cells to block every line."""
    return solved_by(evaluate, game, Workspace(board_of(game), budget, table))
