"""Plain Python rules and minimax on strings of cells, which share nothing with the solvers."""

import functools

from hypothesis import strategies as st

from solverlab.solvers.mnk.problems.game import Game, board_of
from tests.support import reference_rows

OTHER = {"x": "o", "o": "x"}


@functools.cache
def runs(rows, cols, k):
    inside = {(r, c) for r in range(rows) for c in range(cols)}
    steps = [(0, 1), (1, 0), (1, 1), (-1, 1)]
    found = [[(r + i * dr, c + i * dc) for i in range(k)] for r, c in inside for dr, dc in steps]
    return [[r * cols + c for r, c in run] for run in found if set(run) <= inside]


def has_won(shape, cells, side):
    return any(all(cells[cell] == side for cell in run) for run in runs(*shape))


def put(cells, cell, side):
    return cells[:cell] + side + cells[cell + 1 :]


@functools.lru_cache(maxsize=2**18)
def _scores(shape, cells, side):
    scores = {}
    for cell in [cell for cell, mark in enumerate(cells) if mark == "."]:
        after = put(cells, cell, side)
        if has_won(shape, after, side):
            scores[cell] = cells.count(".")
        else:
            scores[cell] = -max(_scores(shape, after, OTHER[side]).values(), default=0)
    return scores


def scores(game):
    """Each move's score: above 0 for a win and below for a loss, further from 0 the sooner."""
    return _scores((game.rows, game.cols, game.k), game.cells, game.to_move)


def values(game):
    names = {1: "win", 0: "draw", -1: "loss"}
    return {move: names[(score > 0) - (score < 0)] for move, score in scores(game).items()}


def solution(game):
    """The value and every move that keeps it."""
    by_move = values(game)
    value = max(by_move.values(), key=["loss", "draw", "win"].index)
    return value, {move for move, its in by_move.items() if its == value}


@functools.cache
def unfinished_3x3():
    """Every unfinished position of a game that x began."""
    found, level = [], {Game()}
    while level:
        found += sorted(level, key=lambda game: game.cells)
        following = {game.after(move) for game in level for move in game.moves}
        level = {game for game in following if game.moves}
    return found


@functools.cache
def solved_positions():
    """The reference positions of both widths, each with its value and the moves that keep it."""
    return [
        (
            Game((row["rows"], row["cols"]), row["k"], row["board"], row["to_move"]),
            row["value"],
            list(map(int, row["best_moves"].split())),
        )
        for row in reference_rows("mnk/positions.csv") + reference_rows("mnk/wide.csv")
    ]


SHAPES = [(1, 9, 2), (2, 5, 3), (3, 3, 3), (3, 4, 3), (4, 4, 3), (4, 4, 4), (5, 4, 4), (5, 5, 4)]
SHAPES += [(3, 3, 1), (3, 3, 4), (6, 6, 5), (8, 8, 5), (8, 8, 6), (4, 16, 5), (64, 1, 4)]


@st.composite
def positions(draw, most_free=7):
    """Unfinished positions from random play, which puts off wins and threats where it can."""
    rows, cols, k = draw(st.sampled_from(SHAPES))
    rng = draw(st.randoms(use_true_random=True))
    free = draw(st.integers(most_free - 3, most_free))
    while True:
        game = Game((rows, cols), k, to_move=rng.choice("xo"))
        while len(game.moves) > free:
            options = [game.after(move) for move in rng.sample(game.moves, len(game.moves))]
            going_on = [option for option in options if option.moves]
            if not going_on:
                break
            game = next((option for option in going_on if not board_of(option).urgent), going_on[0])
        if len(game.moves) <= free or (k == 1 and len(game.moves) <= most_free):
            return game
        if k == 1:
            rows = cols = 2
        free = min(free + 1, most_free)
