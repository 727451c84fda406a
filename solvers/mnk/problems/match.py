"""A match between a playing level and an opponent, and the referee who runs it."""

import copy
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from ...errors import InputError, WrongAnswer, unknown
from ...interface import Result
from ...io import parse
from ...problem import Problem
from ...runtime import clock
from ...runtime.budget import Budget, report_progress
from ...runtime.trace import unnoted
from ..match.levels import LEVELS, Choice, Effort
from .game import Game, board_of, cell_of

MAX_GAMES = 100_000
Chooser = Callable[[Game], Any]


class Played(NamedTuple):
    """One game of a match: did the level move first, both sides' moves, and the level's result."""

    first: bool
    moves: tuple[int, ...]
    result: str


class Match(Problem):
    """How a playing level fares against an `opponent`, which is one of the built-in levels.

    The level is x, and moves first in every other game. A solver returns `play(choose, budget)`.
    """

    task = "match"

    rows: int
    cols: int
    k: int
    opponent: str
    games: int
    _seed: int = 0  # of the opponent

    def __init__(
        self, board: object = "3x3", k: object = 3, opponent: object = "random", games: object = 100
    ) -> None:
        empty = Game(board, k)
        if not isinstance(opponent, str) or opponent not in LEVELS:
            raise unknown("opponent", opponent, LEVELS)
        self._set(rows=empty.rows, cols=empty.cols, k=empty.k, opponent=opponent)
        self._set(games=parse.integer("games", games, 1, MAX_GAMES))

    @property
    def name(self) -> str:
        return f"{self.rows}x{self.cols} k={self.k} against {self.opponent} games={self.games}"

    @property
    def size(self) -> int:
        return self.rows * self.cols

    def play(self, choose: Chooser, budget: Budget) -> Result:
        """Play the games. `choose(game)` is given each position in which the level is to move,
        and returns a free cell's number or its (row, col)."""
        starts = [Game((self.rows, self.cols), self.k, to_move=side) for side in "xo"]
        # The opponent shares the stop flag but not the memory limit, which would alter its play.
        its_effort = Effort(Budget())
        its_effort.budget.flag = budget.flag
        opponent, its_rng = unnoted(LEVELS[self.opponent]), Random(f"opponent {self._seed}")
        now, played = clock.current().now, []
        nodes, own_moves, own_seconds = 0, 0, 0.0
        for number in range(self.games):
            report_progress(budget, number, self.games)
            game, moves = starts[number % 2], []
            while board_of(game).free:
                if budget.expired:
                    return Result("timeout", nodes=nodes)
                if game.to_move == "x":
                    started = now()
                    given = choose(game)
                    own_seconds += now() - started
                    try:
                        choice = _legal(game, given)
                    except WrongAnswer as fault:
                        return Result("wrong", message=str(fault))
                    nodes, own_moves = nodes + choice.nodes, own_moves + 1
                else:
                    choice = opponent(game, its_rng, its_effort)
                moves.append(choice.move)
                game = game.after(choice.move)
            result = {"x": "win", "o": "loss", None: "draw"}[game.winner]
            played.append(Played(number % 2 == 0, tuple(moves), result))
        figures = {"seconds_per_move": own_seconds / own_moves}
        return Result(answer=played, nodes=nodes, figures=figures)


class Turn(Match):
    """A match cut down to one move, so that any solver of `match` can be asked for one."""

    game: Game
    seconds: float  # for a built-in level to think

    def __init__(self, game: Game, seconds: float) -> None:
        if not board_of(game).free:
            ending = f"{game.winner} has won" if game.winner else "the board is full"
            raise InputError(f"there is no move to make: {ending}")
        super().__init__((game.rows, game.cols), game.k, games=1)
        self._set(game=game, seconds=seconds)

    @property
    def name(self) -> str:
        return f"{self.game.name} one move"

    def play(self, choose: Chooser, budget: Budget) -> Result:
        try:
            choice = _legal(self.game, choose(self.game))
        except WrongAnswer as fault:
            return Result("wrong", message=str(fault))
        return Result(answer=choice, nodes=choice.nodes)

    def time_limit_for(self, level: str) -> float | None:
        """A built-in level minds the time itself and always answers. Any other is held to it."""
        return None if level in LEVELS else self.seconds


def seeded(match: Match, seed: int) -> Match:
    """The match with its opponent's play decided."""
    prepared = copy.copy(match)
    vars(prepared).update(_seed=seed)
    return prepared


def _legal(game: Game, given: object) -> Choice:
    choice = given if isinstance(given, Choice) else Choice(cell_of(game, given))
    if not board_of(game).free >> choice.move & 1:
        raise WrongAnswer(f"cell {choice.move} is not free in {game.position}")
    return choice
