"""The table search with forced moves, symmetry and move ordering.

It asks "can I force a win?" and, if not, "can they?". A threat leaves one reply, a sequence of
threats ends the search at once, all images of a position share one entry, and the cell on the
most nearly finished lines is tried first. The search is in `prover`, which says what a node is.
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


def _evaluate(workspace: Workspace, board: Board) -> tuple[int, int]:
    def ask(attacking: bool) -> tuple[bool, int]:
        return workspace.run(succeeds, board.mine, board.theirs, attacking, UNLIMITED, False)

    return value_from(board, ask)


@solver("game", "threats", unit=POSITION)
def threats(game: Game, budget: Budget, seed: int, *, table: TableSize = None) -> Result:
    """Search with a table, forced moves, symmetry, and the likeliest move first."""
    return solved_by(_evaluate, game, Workspace(board_of(game), budget, table))
