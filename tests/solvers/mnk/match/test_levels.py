import functools
from random import Random

import pytest
from hypothesis import given

from solverlab.solvers.interface import Result
from solverlab.solvers.judge import judge
from solverlab.solvers.mnk.match.levels import LEVELS, Effort
from solverlab.solvers.mnk.match.players import one_move
from solverlab.solvers.mnk.problems import Game
from solverlab.solvers.mnk.problems.match import Match, Played, seeded
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.solving import solve
from tests.solvers.mnk import reference

PERFECT = ["minimax", "trapper"]


class Favouring:
    """Stands in for chance, and puts one move first wherever it is on offer."""

    def __init__(self, favourite):
        self.favourite = favourite

    def shuffle(self, moves):
        moves.sort(key=lambda move: move != self.favourite)

    def choice(self, moves):
        return self.favourite if self.favourite in moves else moves[0]


@functools.cache
def choices(level, game):
    """Every move that a level can make here."""
    return {LEVELS[level](game, Favouring(move), Effort(Budget())).move for move in game.moves}


@functools.cache
def chances(level, game):
    """Of a win and of a loss for x, over every line of play against a random o."""
    if not game.moves:
        return float(game.winner == "x"), float(game.winner == "o")
    moves = choices(level, game) if game.to_move == "x" else game.moves
    outcomes = [chances(level, game.after(move)) for move in moves]
    return tuple(sum(column) / len(moves) for column in zip(*outcomes, strict=True))


@pytest.mark.parametrize(
    ("level", "first", "percent"),
    [
        ("minimax", "x", 98.73),
        ("minimax", "o", 77.75),
        ("trapper", "x", 98.88),
        ("trapper", "o", 80.99),
    ],
)
def test_they_never_lose_and_win_at_the_exact_rates(level, first, percent):
    won, lost = chances(level, Game(to_move=first))
    assert (round(100 * won, 2), lost) == (percent, 0)


@pytest.mark.parametrize(
    ("level", "position", "moves"),
    [
        ("random", "xx./oo./...", {2, 5, 6, 7, 8}),
        ("max", "xx./oo./...", {2}),
        ("max", "xx./o../...", {2, 4, 5, 6, 7, 8}),
        *[(level, "xxo/ox./o..", {7, 8}) for level in PERFECT],
        *[(level, "xo./.x./...", {8}) for level in PERFECT],
        *[(level, ".../.../...", {0, 2, 4, 6, 8}) for level in PERFECT],
    ],
)
def test_what_each_level_may_play(level, position, moves):
    game = Game(position=position)
    assert {one_move(game, level, 60, seed).answer.move for seed in range(80)} == moves


@given(reference.positions())
def test_minimax_picks_among_the_shortest_wins_and_longest_losses(game):
    scores = reference.scores(game)
    best = {move for move, score in scores.items() if score == max(scores.values())}
    assert choices("minimax", game) == best
    assert choices("trapper", game) <= best


@pytest.mark.parametrize("level", PERFECT)
def test_on_a_large_board_they_answer_and_say_what_is_proved(level):
    hard = one_move(Game("8x8", 5), level, 0.1, 0)
    assert (hard.status, hard.answer.proved) == ("solved", False)
    assert hard.answer.move in {27, 28, 35, 36}
    assert one_move(Game("5x5", 3), level, 60, 0).answer.proved
    assert one_move(Game("8x8", 5), level, 1e-6, 0).status == "solved"


@pytest.mark.parametrize("level", LEVELS)
def test_a_match_is_checked_and_follows_from_the_seed(level):
    first, again, other = (solve(Match(games=20), level, seed=seed) for seed in (1, 1, 2))
    assert (first.status, first.verified) == ("solved", "certificate")
    assert (first.answer, first.nodes) == (again.answer, again.nodes)
    assert first.answer != other.answer
    kinds = ("wins", "draws", "losses")
    assert sum(first.figures[f"{kind}_second"] for kind in kinds) == 10
    assert sum(first.figures[kind] for kind in kinds) == 20


def test_perfect_levels_draw_with_each_other():
    assert solve(Match(opponent="minimax", games=10), "trapper").figures["draws"] == 10


def test_a_match_on_a_large_board_replays_exactly():
    result = solve(Match("7x7", 5, opponent="minimax", games=1), "max", seed=1, memory_limit="1M")
    assert (result.status, result.figures["losses"]) == ("solved", 1)


def test_a_level_cannot_cheat():
    match = seeded(Match(opponent="minimax", games=1), 0)
    for forged, fault in [
        (Played(True, (0, 3, 1, 4, 2), "win"), "not the moves that minimax plays"),
        (Played(True, (0, 4), "win"), "not a finished game"),
    ]:
        assert fault in judge(match, Result(answer=[forged])).message
    assert "not free" in judge(match, match.play(lambda game: 4, Budget())).message
    rng = Random(0)
    honest = match.play(lambda game: divmod(rng.choice(game.moves), 3), Budget())
    assert judge(match, honest).status == "solved"
