"""What the lab needs to know about finding and counting tours."""

import numbers
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import TypeVar

import numpy as np

from ..errors import InputError, WrongAnswer, shown
from ..interface import Keys, Task, Verified, digest
from ..io import parse
from ..registry import task
from .check import tours
from .check.published import has_tour, published_count
from .formats import drawing, reading
from .problems import MAX_SQUARES, Count, Tour
from .squares import Squares, label, labels

_SUMMARY_BITS = 1024
_PRINTED_DIGITS = 200_000
_QUICKER_BY_SEARCH = 30
# A whole number, perhaps in groups of three digits, or else what spoils one: 1.5, 1e9, 5x5.
_NUMBER = re.compile(r"(-?[0-9]{1,3}(?:[,_'][0-9]{3})+|-?[0-9]+)((?:[.,ex]\+?[0-9]+)*)")

P = TypeVar("P", Tour, Count)
A = TypeVar("A")


class _BoardTask(Task[P, A]):
    program_names = ("rows", "cols", "start_row", "start_col")

    def program_value(self, name: str, problem: P, seed: int, folder: Path) -> object:
        """A count from every square has no start, which a program is told as -1, -1."""
        values = problem.rows, problem.cols, *(problem.start or (-1, -1))
        return values[self.program_names.index(name)]

    def keys(self, problem: P) -> Keys:
        start = {"start": label(problem.start)} if problem.start else {}
        return {"board": f"{problem.rows}x{problem.cols}", **start, "closed": problem.closed}

    def variants(self, keys: Keys) -> Iterator[Keys]:
        if str(keys.get("start")).strip().lower() != "all":
            yield keys
            return
        rows, cols = parse.board(keys.get("board", "8x8"), MAX_SQUARES)
        for square in range(rows * cols):
            yield keys | {"start": label(divmod(square, cols))}


@task("tour")
class TourTask(_BoardTask[Tour, Squares]):
    description = "Move a chess knight so that it visits every square of a board exactly once."
    problem = Tour
    pair_keys = ("start", "played")
    examples = ({"board": "3x4"}, {"board": "5x5"})

    def keys(self, problem: Tour) -> Keys:
        played = {"played": labels(problem.played)} if problem.played[1:] else {}
        return super().keys(problem) | played

    def best(self, problem: Tour) -> str:
        return "propagate" if len(problem.played) > 1 else "construct"

    def accept(self, problem: Tour, answer: object) -> Squares:
        return tours.as_squares(answer, problem.rows, problem.cols)

    def check(self, problem: Tour, answer: Squares) -> Verified:
        tours.check_tour(problem, answer)
        return "certificate"

    def check_impossible(self, problem: Tour) -> Verified:
        return tours.check_no_tour(problem)

    def summary(self, answer: Squares) -> str:
        return digest(answer.indexes)

    def picture(self, problem: Tour, answer: Squares) -> str | None:
        return drawing.thumbnail(answer, problem.rows, problem.cols, problem.closed)

    def plain(self, answer: Squares) -> list[list[int]]:
        return np.asarray(answer).tolist()

    def read(self, problem: Tour, text: str) -> Squares:
        try:
            return reading.from_text(text, (problem.rows, problem.cols)).tour
        except InputError as error:
            raise WrongAnswer(str(error)) from None


@task("count")
class CountTask(_BoardTask[Count, int]):
    description = "Count all the ways in which a chess knight can visit every square of a board."
    problem = Count
    pair_keys = ("start",)
    examples = ({"board": "3x4"}, {"board": "3x7", "start": "0,0"})

    def keys(self, problem: Count) -> Keys:
        return super().keys(problem) | {"threads": problem.threads}

    def best(self, problem: Count) -> str:
        return "pruned" if problem.size <= _QUICKER_BY_SEARCH else "frontier"

    def accept(self, problem: Count, answer: object) -> int:
        if not isinstance(answer, numbers.Integral) or isinstance(answer, bool) or answer < 0:
            raise WrongAnswer(f"a count is a whole number from 0 up, not {shown(answer)}")
        return int(answer)

    def check(self, problem: Count, answer: int) -> Verified:
        if answer and not has_tour(problem):
            raise WrongAnswer(f"it counts {shown(answer)}, but there is no such tour")
        expected = published_count(problem) if has_tour(problem) else 0
        if expected is None and answer == 0:
            raise WrongAnswer("it counts 0, but there is such a tour")
        if expected is not None and answer != expected:
            raise WrongAnswer(f"it counts {shown(answer)}, but the published count is {expected}")
        return "none" if expected is None else "published"

    def check_impossible(self, problem: Count) -> Verified:
        raise WrongAnswer("a count always exists: where there is no tour, it is 0")

    def read(self, problem: Count, text: str) -> int:
        numbers = _NUMBER.findall(text.rstrip()[-_PRINTED_DIGITS:].lower())
        if not numbers or numbers[-1][1]:
            last = shown("".join(numbers[-1])) if numbers else "no number"
            raise WrongAnswer(f"its output must end with the count as a whole number, not {last}")
        return int(Decimal(re.sub("[,_']", "", numbers[-1][0])))  # `int` stops at 4,300 digits

    def summary(self, answer: int) -> str:
        if answer.bit_length() > _SUMMARY_BITS:  # pandas could not read it as a number
            return digest(hex(answer).encode())
        return f"{answer:_}" if answer >= 10**15 else str(answer)
