"""The checker of a position's value and move. It shares no code with the solvers.

It knows the published values of empty boards, and has a small search of its own, which gives up
after a fixed amount of work.
"""

import functools
from collections import Counter

from ...errors import WrongAnswer
from ...interface import Keys, Verified
from ..problems.game import VALUES, Game, Verdict, keys_of

# (short side, long side, k), for the first player.
PUBLISHED = {
    # Friedman 2020, and the classical results on three in a row
    **dict.fromkeys([(2, 5, 3), (3, 3, 3)], "draw"),
    **dict.fromkeys([(3, 3, 2), (3, 4, 3), (4, 4, 3), (5, 5, 3)], "win"),
    # Uiterwijk 2019
    **dict.fromkeys([(3, 6, 4), (4, 4, 4), (4, 5, 4), (4, 6, 4), (5, 5, 4)], "draw"),
    **dict.fromkeys([(5, 6, 4), (6, 6, 4), (7, 7, 4), (8, 8, 4)], "win"),
    # Charatsidis 2017
    **dict.fromkeys([(4, 7, 4), (4, 8, 4)], "draw"),
    **dict.fromkeys([(4, 9, 4), (4, 10, 4)], "win"),
    # Hsu et al. 2020
    **dict.fromkeys([(7, 7, 5), (8, 8, 5)], "draw"),
}
_WORK = 150_000  # lines looked at in one search

Edges = frozenset[int]  # for each line that a side can still make, the cells it lacks, as bits


def check_verdict(game: Game, verdict: Verdict) -> Verified:
    value, move = verdict
    if not game.moves:
        result = "loss" if game.winner else "draw"
        if verdict != (result, None):
            raise WrongAnswer(f"the game is over: its value is {result} and it has no move")
        return "certificate"
    if move is None or move not in game.moves:
        raise WrongAnswer("no move is given" if move is None else f"cell {move} is not free")
    published = None
    if is_empty(game):
        published = PUBLISHED.get((min(game.rows, game.cols), max(game.rows, game.cols), game.k))
        if value == "loss":
            raise WrongAnswer("the first player never loses, since an extra mark cannot hurt")
    known = published or settled(game)
    if known and known != value:
        raise WrongAnswer(f"the value is {known}, not {value}")
    if move_is_free(game, value):
        return "published" if published else "agreement" if known else "none"
    reply = settled(game.after(move))
    if reply and opposite(reply) != value:
        raise WrongAnswer(f"cell {move} leads to a {opposite(reply)}, not a {value}")
    return "published" if published else "agreement" if reply and known else "none"


def move_question(game: Game, verdict: Verdict) -> tuple[Keys, str] | None:
    """Where the move could not be checked: the position after it, and the value it must have."""
    if verdict.move is None or move_is_free(game, verdict.value):
        return None
    following = game.after(verdict.move)
    return None if settled(following) else (keys_of(following), opposite(verdict.value))


def is_empty(game: Game) -> bool:
    return len(game.moves) == game.size


def move_is_free(game: Game, value: str) -> bool:
    """Does every move keep this value? On an empty board no first move loses a drawn game."""
    return value == "loss" or (value == "draw" and is_empty(game))


def opposite(value: str) -> str:
    return VALUES[2 - VALUES.index(value)]


@functools.lru_cache(maxsize=1024)
def settled(game: Game) -> str | None:
    """The value for the side to move, or None where that is too much work."""
    if game.winner:
        return "loss"
    other = "o" if game.to_move == "x" else "x"
    try:
        return VALUES[1 + _Search().value(_edges(game, game.to_move), _edges(game, other), -1, 1)]
    except _TooMuchWork:
        return None


@functools.lru_cache(maxsize=64)
def runs(rows: int, cols: int, k: int) -> list[list[int]]:
    """The cells of every line."""
    candidates = (
        [(row + i * down, col + i * right) for i in range(k)]
        for row in range(rows)
        for col in range(cols)
        for down, right in ((0, 1), (1, -1), (1, 0), (1, 1))
    )
    inside = (run for run in candidates if run[-1][0] < rows and 0 <= run[-1][1] < cols)
    return [[row * cols + col for row, col in run] for run in inside]


def _edges(game: Game, side: str) -> Edges:
    cells = game.cells
    return frozenset(
        sum(1 << cell for cell in run if cells[cell] == ".")
        for run in runs(game.rows, game.cols, game.k)
        if all(cells[cell] in (side, ".") for cell in run)
    )


class _TooMuchWork(Exception):
    pass


class _Search:
    """Alpha-beta on what each side still lacks, with a memo. It blocks where it must."""

    def __init__(self) -> None:
        self.work = 0
        self.memo: dict[tuple[Edges, Edges, int, int], int] = {}

    def value(self, mine: Edges, theirs: Edges, alpha: int, beta: int) -> int:
        self.work += 10 + len(mine) + len(theirs)
        if self.work > _WORK:
            raise _TooMuchWork
        if any(edge.bit_count() == 1 for edge in mine):
            return 1
        if (not mine and alpha >= 0) or (not theirs and beta <= 0) or not (mine or theirs):
            return 0
        key = (mine, theirs, alpha, beta)
        if key not in self.memo:
            for move in [n for n in theirs if n.bit_count() == 1][:1] or _busiest(mine | theirs):
                unblocked = frozenset(edge for edge in theirs if not edge & move)
                nearer = frozenset(edge & ~move for edge in mine)
                alpha = max(alpha, -self.value(unblocked, nearer, -beta, -alpha))
                if alpha >= beta:
                    break
            self.memo[key] = alpha
        return self.memo[key]


def _busiest(edges: Edges) -> list[int]:
    """The cells that some line lacks, those of many short lines first."""
    urgency: Counter[int] = Counter()
    for edge in edges:
        weight = 1 << 128 - edge.bit_count()
        while edge:
            urgency[edge & -edge] += weight
            edge &= edge - 1
    return sorted(urgency, key=lambda cell: (-urgency[cell], cell))
