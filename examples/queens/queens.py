"""N-Queens: a task of your own, with a Python and a numba solver. queens.c is a third.

solverlab bench examples/queens/suite.toml
"""

from dataclasses import dataclass

import numba
import numpy as np

from solverlab import Result, WrongAnswer, solver, task


@task("queens")
@dataclass(frozen=True)
class Queens:
    """Place n queens on an n x n board so that none attacks another."""

    n: int = 8

    def check(self, answer):
        """The answer is the column of each row's queen."""
        if sorted(answer) != list(range(self.n)):
            raise WrongAnswer("not one queen in each row and column")
        for slope in (1, -1):
            if len({col + slope * row for row, col in enumerate(answer)}) < self.n:
                raise WrongAnswer("two queens share a diagonal")

    def check_impossible(self):
        return self.n in (2, 3)


def place(columns, n, row, taken, left, right):
    """Fill the rows from `row` on. The three masks have a bit for each attacked column."""
    if row == n:
        return True
    for col in range(n):
        bit = 1 << col
        if not (taken | left | right) & bit:
            columns[row] = col
            if place(columns, n, row + 1, taken | bit, (left | bit) << 1, (right | bit) >> 1):
                return True
    return False


@solver("queens", "python")
def in_python(problem, budget, seed):
    """Backtracking, a row at a time, in plain Python."""
    columns = [0] * problem.n
    return columns if place(columns, problem.n, 0, 0, 0, 0) else Result("impossible")


@numba.njit
def place_compiled(columns, n, row, taken, left, right):
    if row == n:
        return True
    for col in range(n):
        bit = 1 << col
        if not (taken | left | right) & bit:
            columns[row] = col
            left_next, right_next = (left | bit) << 1, (right | bit) >> 1
            if place_compiled(columns, n, row + 1, taken | bit, left_next, right_next):
                return True
    return False


@solver("queens", "numba", limits=lambda problem: "it takes n up to 32" if problem.n > 32 else None)
def in_numba(problem, budget, seed):
    """The same search, compiled by numba."""
    columns = np.zeros(problem.n, np.int64)
    return columns if place_compiled(columns, problem.n, 0, 0, 0, 0) else Result("impossible")
