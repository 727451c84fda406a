"""What the lab knows about the family's questions."""

import numbers
from collections import Counter
from pathlib import Path
from typing import Any

from ..errors import WrongAnswer, shown
from ..interface import Figures, Keys, Task, Verified
from ..registry import task
from . import drawing
from .check import verdicts
from .check.matches import check_games
from .match.levels import Choice
from .problems.game import VALUES, Game, Verdict, board_of, cell_of, keys_of
from .problems.match import Match, Played, Turn, seeded
from .problems.printed import read_verdict

# Free cells. Alpha-beta takes under a millisecond on so few, and compiles far sooner than the rest.
_SMALL = 9


@task("game")
class GameTask(Task[Game, Verdict]):
    description = "Find who wins a position of tic-tac-toe or k in a row, and by which move."
    problem = Game
    pair_keys = ("board",)
    examples = ({"position": "x../.o./..."}, {"board": "3x4", "position": "xo../..x./o..."})

    def keys(self, problem: Game) -> Keys:
        return keys_of(problem)

    def best(self, problem: Game) -> str:
        if len(problem.moves) <= _SMALL:
            return "alphabeta"
        # On a long strip of four, a win is deep and narrow, and depth first gets lost beside it.
        if min(problem.rows, problem.cols) == problem.k == 4 and problem.size > 32:
            return "proof-number"
        return "zones" if problem.k >= 4 else "pairing"

    def accept(self, problem: Game, answer: object) -> Verdict:
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise WrongAnswer(f"the answer must be (value, move), not {shown(answer)}")
        value, move = answer
        if isinstance(value, numbers.Real) and not isinstance(value, bool) and value in (-1, 0, 1):
            value = VALUES[int(float(value)) + 1]
        if not isinstance(value, str) or value not in VALUES:
            raise WrongAnswer(f"the value must be win, draw or loss, not {shown(value)}")
        return Verdict(value, None if move is None else cell_of(problem, move))

    def check(self, problem: Game, answer: Verdict) -> Verified:
        return verdicts.check_verdict(problem, answer)

    def check_impossible(self, problem: Game) -> Verified:
        raise WrongAnswer("every position has a value")

    def summary(self, answer: Verdict) -> str:
        return answer.value

    def follow_up(self, problem: Game, answer: Verdict) -> tuple[Keys, str] | None:
        return verdicts.move_question(problem, answer)

    def picture(self, problem: Game, answer: Verdict) -> str:
        if answer.move is None:
            return drawing.svg(problem.cells, problem.cols, board_of(problem).winning_cells)
        return drawing.svg(problem.after(answer.move).cells, problem.cols, [answer.move])

    def plain(self, answer: Verdict) -> Keys:
        return answer._asdict()

    program_names = ("rows", "cols", "position", "to_move")

    def program_value(self, name: str, problem: Game, seed: int, folder: Path) -> object:
        return getattr(problem, name)

    def read(self, problem: Game, text: str) -> object:
        return read_verdict(text, finished=not problem.moves)


@task("match")
class MatchTask(Task[Match, list[Played]]):
    description = "Play games of tic-tac-toe against an opponent."
    problem = Match
    pair_keys = ("board",)
    examples = ({"games": 2}, {"board": "3x4", "games": 2})

    def keys(self, problem: Match) -> Keys:
        board = f"{problem.rows}x{problem.cols}"
        return {"board": board} | {key: getattr(problem, key) for key in ("k", "opponent", "games")}

    def is_random(self, problem: Match) -> bool:
        return True

    def prepare(self, problem: Match, seed: int) -> Match:
        return seeded(problem, seed)

    def best(self, problem: Match) -> str:
        return "trapper"

    def referee(self, problem: Match) -> Task[Any, Any]:
        return TurnTask() if isinstance(problem, Turn) else self

    def accept(self, problem: Match, answer: object) -> list[Played]:
        if isinstance(answer, list) and all(map(_is_a_game, answer)):
            return answer
        raise WrongAnswer(f"a level must return problem.play(choose, budget), not {shown(answer)}")

    def check(self, problem: Match, answer: list[Played]) -> Verified:
        check_games(problem, answer)
        return "certificate"

    def check_impossible(self, problem: Match) -> Verified:
        raise WrongAnswer("every match can be played")

    def summary(self, answer: list[Played]) -> str:
        results = Counter(game.result for game in answer)
        return f"won {results['win']}, drew {results['draw']}, lost {results['loss']}"

    def plain(self, answer: list[Played]) -> list[Keys]:
        return [game._asdict() | {"moves": list(game.moves)} for game in answer]

    def figures(self, problem: Match, answer: list[Played]) -> Figures:
        results = Counter((game.result, game.first) for game in answer)
        figures: Figures = {}
        for result, name in (("win", "wins"), ("draw", "draws"), ("loss", "losses")):
            first, second = results[result, True], results[result, False]
            figures |= {name: first + second, f"{name}_first": first, f"{name}_second": second}
        return figures


class TurnTask(MatchTask):
    """Judges the single move of a `Turn`, which the same solvers make."""

    def accept(self, problem: Match, answer: object) -> Any:
        if isinstance(answer, Choice):
            return answer
        raise WrongAnswer(f"a level must return problem.play(choose, budget), not {shown(answer)}")

    def check(self, problem: Any, answer: Any) -> Verified:
        if answer.move not in problem.game.moves:
            raise WrongAnswer(f"cell {shown(answer.move)} is not free")
        return "certificate"

    def figures(self, problem: Match, answer: object) -> Figures:
        return {}


def _is_a_game(game: object) -> bool:
    return (
        isinstance(game, Played)
        and isinstance(game.moves, tuple)
        and all(isinstance(move, int) for move in game.moves)
    )
