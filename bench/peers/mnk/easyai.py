"""easyAI's negamax, with every speed-up that its manual lists: `unmake_move`, a transposition
table and a winning score at which to stop."""

from typing import Any

from solverlab.solvers.interface import Result
from solverlab.solvers.mnk.problems.game import Game, board_of
from solverlab.solvers.mnk.search.answers import finished
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime import clock
from solverlab.solvers.runtime.budget import Budget

from ... import peers

_WIN_SCORE = 100


class _Position:
    """A game as easyAI's search wants it. The marks are bitboards, so the rules cost little."""

    ai_move: int

    def __init__(self, game: Game, budget: Budget) -> None:
        board = board_of(game)
        self.mine, self.theirs, self.lost = board.mine, board.theirs, False
        self.cells, self.flag = range(game.size), budget.flag.data
        self.through = [[line for line in board.lines if line >> i & 1] for i in self.cells]

    def possible_moves(self) -> list[int]:
        if self.flag[0]:
            raise TimeoutError
        taken = self.mine | self.theirs
        return [cell for cell in self.cells if not taken >> cell & 1]

    def make_move(self, cell: int) -> None:
        self.mine = marks = self.mine | 1 << cell
        for line in self.through[cell]:
            if line & marks == line:
                self.lost = True

    def unmake_move(self, cell: int) -> None:
        self.mine ^= 1 << cell
        self.lost = False

    def switch_player(self) -> None:
        self.mine, self.theirs = self.theirs, self.mine

    def is_over(self) -> bool:
        return self.lost  # a full board ends the search by its depth

    def scoring(self) -> int:
        return -_WIN_SCORE if self.lost else 0

    def ttentry(self) -> tuple[int, int]:
        return self.mine, self.theirs


@solver("game", "easyai:negamax", limits=lambda _: peers.missing("easyAI"))
def negamax(game: Game, budget: Budget, seed: int) -> Any:
    """easyAI's alpha-beta negamax with its transposition table, in Python."""
    board = board_of(game)
    if not board.free:
        return finished(game)
    with clock.untimed():
        from easyAI import Negamax, TranspositionTable

        position = _Position(game, budget)
    search = Negamax(len(game.moves), win_score=_WIN_SCORE, tt=TranspositionTable())
    try:
        move = search(position)
    except TimeoutError:
        return Result("timeout")
    return (search.alpha > 0) - (search.alpha < 0), move
