"""From a kernel's numbers to a solver's result."""

from solvers.interface import Result
from solvers.mnk.problems import VALUES, Game, Verdict


def answer(game: Game, value: int, move: int, nodes: int | None) -> Result:
    """The result of a search. Of equally good moves, it takes a win or blocks one first."""
    if urgent := game._urgent:
        move = (urgent & -urgent).bit_length() - 1
    return Result(answer=Verdict(VALUES[value + 1], move), nodes=nodes)


def finished(game: Game) -> Result:
    """The result where the game is over, so that there is nothing to search."""
    return Result(answer=Verdict("loss" if game.winner else "draw", None), nodes=1)
