"""The checker of a match: the games keep the rules, and the opponent's moves are its own."""

from ...errors import WrongAnswer
from ...runtime.budget import Budget
from ..problems.match import Match, Played
from .verdicts import runs


def check_games(match: Match, games: list[Played]) -> None:
    if len(games) != match.games:
        raise WrongAnswer(f"{len(games)} games were played, not {match.games}")
    every_run = [set(run) for run in runs(match.rows, match.cols, match.k)]
    for number, game in enumerate(games):
        if game.first != (number % 2 == 0) or _result(match, every_run, game) != game.result:
            raise WrongAnswer(f"game {number + 1} is not a finished game with the result given")
    # The opponent's play follows from the seed, so the level's moves must give the same games.
    own_moves = (move for game in games for move in game.moves[not game.first :: 2])
    if match.play(lambda _: next(own_moves, None), Budget()).answer != games:
        raise WrongAnswer(f"these are not the moves that {match.opponent} plays")


def _result(match: Match, every_run: list[set[int]], game: Played) -> str | None:
    """The level's result, or None unless the moves are legal and stop where the game ends."""
    moves = game.moves
    if len(set(moves)) != len(moves) or not set(moves) <= set(range(match.size)):
        return None
    marks: tuple[set[int], set[int]] = (set(), set())
    for ply, move in enumerate(moves):
        marks[ply % 2].add(move)
        if any(run <= marks[ply % 2] for run in every_run):
            by_level = (ply % 2 == 0) == game.first
            return None if ply + 1 < len(moves) else "win" if by_level else "loss"
    return "draw" if len(moves) == match.size else None
