"""From a kernel's numbers to a solver's result."""

from collections.abc import Callable

from ...interface import Result
from ...runtime.budget import Budget
from ..problems.game import VALUES, Game, Verdict
from .workspace import Halted, Workspace


def answer(game: Game, value: int, move: int, nodes: int | None) -> Result:
    """The result of a search. Of equally good moves, it takes a win or blocks one first."""
    if urgent := game._urgent:
        move = (urgent & -urgent).bit_length() - 1
    return Result(answer=Verdict(VALUES[value + 1], move), nodes=nodes)


def finished(game: Game) -> Result:
    """The result where the game is over, so that there is nothing to search."""
    return Result(answer=Verdict("loss" if game.winner else "draw", None), nodes=1)


def solved_by(
    evaluate: Callable[[Workspace, Game], tuple[int, int]], game: Game, budget: Budget
) -> Result:
    """The result of a function that finds the value and the move in a fresh workspace."""
    if not game._free:
        return finished(game)
    workspace = Workspace(game, budget)
    try:
        return answer(game, *evaluate(workspace, game), workspace.nodes)
    except Halted:
        return Result("timeout", nodes=workspace.nodes)
