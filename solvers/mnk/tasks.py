"""What the lab knows about the family's questions."""

import numbers
from collections import Counter
from typing import Any

from solvers.errors import WrongAnswer, shown
from solvers.interface import Figures, Keys, Task, Verified
from solvers.mnk import check, drawing
from solvers.mnk.game import VALUES, Game, Verdict
from solvers.mnk.levels import Choice
from solvers.mnk.match import Match, Played, Turn
from solvers.mnk.match_check import check_games


class GameTask(Task[Game, Verdict]):
    problem = Game
    examples = ({"position": "x../.o./..."}, {"board": "3x4", "position": "xo../..x./o..."})

    def best(self, problem: Game) -> str:
        # On a long strip of four, a win is deep and narrow, and depth first gets lost beside it.
        strip = min(problem.rows, problem.cols) == problem.k == 4 and problem.size > 32
        return "proof-number" if strip else "pairing"

    def accept(self, problem: Game, answer: object) -> Verdict:
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise WrongAnswer(f"the answer must be (value, move), not {shown(answer)}")
        value, move = answer
        if isinstance(value, numbers.Real) and not isinstance(value, bool) and value in (-1, 0, 1):
            value = VALUES[int(float(value)) + 1]
        if not isinstance(value, str) or value not in VALUES:
            raise WrongAnswer(f"the value must be win, draw or loss, not {shown(value)}")
        return Verdict(value, None if move is None else check.cell_of(problem, move))

    def check(self, problem: Game, answer: Verdict) -> Verified:
        return check.check_verdict(problem, answer)

    def check_impossible(self, problem: Game) -> Verified:
        raise WrongAnswer("every position has a value")

    def summary(self, answer: Verdict) -> str:
        return answer.value

    def follow_up(self, problem: Game, answer: Verdict) -> tuple[Keys, str] | None:
        return check.move_question(problem, answer)

    def picture(self, problem: Game, answer: Verdict) -> str:
        return drawing.svg(problem, answer.move)


class MatchTask(Task[Match, Any]):
    """Its answer is the games played or, for a `Turn`, one `Choice`."""

    problem = Match
    examples = ({"games": 2}, {"board": "3x4", "games": 2})

    def best(self, problem: Match) -> str:
        return "trapper"

    def accept(self, problem: Match, answer: object) -> Any:
        match answer:
            case Choice() if isinstance(problem, Turn):
                return answer
            case list() if not isinstance(problem, Turn) and all(map(_is_a_game, answer)):
                return answer
        raise WrongAnswer(f"a level must return problem.play(choose, budget), not {shown(answer)}")

    def check(self, problem: Match, answer: Any) -> Verified:
        if not isinstance(problem, Turn):
            check_games(problem, answer)
        elif answer.move not in problem.game.moves:
            raise WrongAnswer(f"cell {shown(answer.move)} is not free")
        return "certificate"

    def check_impossible(self, problem: Match) -> Verified:
        raise WrongAnswer("every match can be played")

    def summary(self, answer: Any) -> str:
        results = Counter(game.result for game in answer)
        return f"won {results['win']}, drew {results['draw']}, lost {results['loss']}"

    def figures(self, problem: Match, answer: Any) -> Figures:
        if isinstance(problem, Turn):
            return {}
        results = Counter((game.result, game.first) for game in answer)
        figures: Figures = {}
        for result, name in (("win", "wins"), ("draw", "draws"), ("loss", "losses")):
            first, second = results[result, True], results[result, False]
            figures |= {name: first + second, f"{name}_first": first, f"{name}_second": second}
        return figures


def _is_a_game(game: object) -> bool:
    return (
        isinstance(game, Played)
        and isinstance(game.moves, tuple)
        and all(isinstance(move, int) for move in game.moves)
    )


ALL = [GameTask(), MatchTask()]
