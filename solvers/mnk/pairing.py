"""The threat search with ways to prove a draw without playing it out.

Dead and dominated cells are never tried. Before an attack is searched, `blocking` asks whether
the defender could stop it by blocking alone, which the Erdős–Selfridge bound or a pairing of the
free cells often shows many moves before the end. The search is in `prover`.
"""

from solvers.budget import Budget
from solvers.interface import Result
from solvers.mnk.answers import solved_by
from solvers.mnk.game import Game
from solvers.mnk.prover import succeeds, value_from
from solvers.mnk.tactics import UNLIMITED
from solvers.mnk.workspace import Workspace
from solvers.registry import solver


def evaluate(workspace: Workspace, game: Game) -> tuple[int, int]:
    def ask(attacking: bool) -> tuple[bool, int]:
        return workspace.run(succeeds, game._mine, game._theirs, attacking, UNLIMITED, True)

    return value_from(game, ask)


@solver("game", "pairing")
def pairing(game: Game, budget: Budget, seed: int) -> Result:
    """Adds dead cells, the Erdős–Selfridge bound and pairing strategies."""
    return solved_by(evaluate, game, budget)
