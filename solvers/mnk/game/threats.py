"""The table search with forced moves, symmetry and move ordering.

It asks "can I force a win?" and, if not, "can they?". A threat leaves one reply, a sequence of
threats ends the search at once, all images of a position share one entry, and the cell on the
most nearly finished lines is tried first. The search is in `prover`, which says what a node is.
"""

from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems.board import Board
from ..problems.game import Game
from ..search.answers import solved_by
from ..search.prover import succeeds, value_from
from ..search.tactics import UNLIMITED
from ..search.workspace import Workspace


def _evaluate(workspace: Workspace, board: Board) -> tuple[int, int]:
    def ask(attacking: bool) -> tuple[bool, int]:
        return workspace.run(succeeds, board.mine, board.theirs, attacking, UNLIMITED, False)

    return value_from(board, ask)


@solver("game", "threats")
def threats(game: Game, budget: Budget, seed: int) -> Result:
    """Adds forced moves, symmetry and move ordering to the table."""
    return solved_by(_evaluate, game, budget)
