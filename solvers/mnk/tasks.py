"""What the lab knows about the family's questions."""

import numbers

from solvers.errors import WrongAnswer, shown
from solvers.interface import Keys, Task, Verified
from solvers.mnk import check, drawing
from solvers.mnk.problems import VALUES, Game, Verdict


class GameTask(Task[Game, Verdict]):
    problem = Game
    examples = ({"position": "x../.o./..."}, {"board": "3x4", "position": "xo../..x./o..."})

    def best(self, problem: Game) -> str:
        return "alphabeta"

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


ALL = [GameTask()]
