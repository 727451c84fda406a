"""The four playing levels: each picks one move of an unfinished game."""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from ...runtime import clock
from ...runtime.budget import Budget
from ...runtime.trace import note
from ..analysis import holds, wins
from ..game import pairing
from ..problems.board import Cell, cells_of
from ..problems.game import Game, board_of
from ..search.board import DRAW, LOSS, WIN
from ..search.transposition import DEFAULT_TABLE_BYTES
from ..search.workspace import Halted, Workspace

MATCH_NODES = 50_000  # a move, where there is no time limit: a match must be the same everywhere
_TABLE_BYTES_A_SECOND = 2**25  # a table can be built in a small part of this time
_OPENINGS = (0, 2, 4, 6, 8)


class Choice(NamedTuple):
    """A level's move. It is `proved` where search has shown that no move has a better value."""

    move: Cell
    nodes: int = 0
    proved: bool = False


class Effort(NamedTuple):
    """What one move may take: so many seconds or, without them, MATCH_NODES within the budget."""

    budget: Budget
    seconds: float | None = None


Level = Callable[[Game, Random, Effort], Choice]


def any_cell(game: Game, rng: Random, effort: Effort) -> Choice:
    return Choice(rng.choice(game.moves))


def own_line(game: Game, rng: Random, effort: Effort) -> Choice:
    won = board_of(game).wins
    return Choice(rng.choice(cells_of(won) or game.moves), proved=won != 0)


def perfect(game: Game, rng: Random, effort: Effort, trapping: bool = False) -> Choice:
    board = board_of(game)
    if (urgent := board.urgent) and (urgent.bit_count() == 1 or board.wins):
        note("node", depth=0)
        note("backtrack", depth=0, value=WIN if board.wins else None)
        return Choice(rng.choice(cells_of(urgent)), nodes=1, proved=True)
    opening = (game.rows, game.cols) == (3, 3) and not board.mine | board.theirs
    moves = list(_OPENINGS) if opening else game.moves
    rng.shuffle(moves)  # so the first move that passes a test is drawn evenly from all that do
    return _Thinking(game, moves, effort).decide(trapping)


def trapping(game: Game, rng: Random, effort: Effort) -> Choice:
    return perfect(game, rng, effort, trapping=True)


LEVELS: dict[str, Level] = {
    "random": any_cell,
    "max": own_line,
    "minimax": perfect,
    "trapper": trapping,
}


class _Thinking:
    """The search for one perfect move. It may be halted at any point, and has a move ready."""

    def __init__(self, game: Game, moves: list[int], effort: Effort) -> None:
        self.game, self.board, self.effort = game, board_of(game), effort
        self.moves = moves  # those not yet known to lose sooner than another
        self.proved: int | None = None  # the best move so far of those that keep the value
        self.workspace = Workspace(self.board, effort.budget)
        self.started = clock.current().now()
        self.hopeless: set[tuple[int, int]] = set()

    def decide(self, trapping: bool) -> Choice:
        value = None
        with self._until(0.5):
            value, move = pairing.evaluate(self.workspace, self.board)
            self.proved = None if value == LOSS else move
        with self._until(0.9):
            if value == DRAW:
                self._pick_draw(trapping)
            else:
                self._deepen(value)
        if self.proved is None:
            return Choice(self.board.busiest(self.moves), self.workspace.nodes, value == LOSS)
        return Choice(self.proved, self.workspace.nodes, True)

    @contextlib.contextmanager
    def _until(self, share: float) -> Iterator[None]:
        """Think until this share of the effort is spent."""
        seconds, workspace = self.effort.seconds, self.workspace
        with contextlib.suppress(Halted):
            if seconds is None:
                workspace.allow(int(share * MATCH_NODES) - workspace.nodes)
                yield
            else:
                left = share * seconds - (clock.current().now() - self.started)
                most = self.effort.budget.memory_bytes or DEFAULT_TABLE_BYTES
                memory_bytes = min(most, int(seconds * _TABLE_BYTES_A_SECOND) + 2**20)
                with Budget(max(left, 0.0), memory_bytes) as budget:
                    workspace.go_on_with(budget)
                    yield

    def _deepen(self, value: int | None) -> None:
        """Look one move further each round, for the shortest win or the longest defence."""
        game, workspace = self.game, self.workspace
        for within in range(1, self.board.free.bit_count() // 2 + 1):
            for move in self.moves if value != LOSS else []:
                if wins(workspace, game, move, within):
                    self.proved = move
                    return
            if value != WIN and not self._drop_losing(within):
                break
        self.proved = self.moves[0]

    def _drop_losing(self, within: int) -> bool:
        """Drop the moves that lose this soon, but never the last. Is a choice still left?"""
        for move in reversed(self.moves.copy()):
            if len(self.moves) > 1 and not holds(self.workspace, self.game, move, within):
                self.moves.remove(move)
        return len(self.moves) > 1

    def _pick_draw(self, trapping: bool) -> None:
        drawing = (move for move in self.moves if holds(self.workspace, self.game, move))
        self.proved = next(drawing)
        for move in itertools.chain([self.proved], drawing) if trapping else ():
            if self._may_still_win(self.game.after(move)):
                self.proved = move
                return

    def _may_still_win(self, drawn: Game) -> bool:
        """With the other side to move: can it err, now or after more drawing moves of mine?"""
        board = board_of(drawn)
        mine, theirs, moves_left = board.theirs, board.mine, board.free.bit_count() // 2
        lacking = (line & ~mine for line in board.lines if not line & theirs)
        if (mine, theirs) in self.hopeless or all(n.bit_count() > moves_left for n in lacking):
            return False
        if not all(holds(self.workspace, drawn, reply) for reply in drawn.moves):
            return True
        for game in map(drawn.after, drawn.moves):
            for move in game.moves:
                if holds(self.workspace, game, move) and self._may_still_win(game.after(move)):
                    return True
        self.hopeless.add((mine, theirs))
        return False
