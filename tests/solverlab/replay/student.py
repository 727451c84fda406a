"""A student's file of solvers that note their steps, well and badly."""

import itertools
import os
from dataclasses import dataclass

from solverlab import Result, note, solver, task

JUMPS = [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)]


@solver("tour", "<b>my tour")
def backtracking(problem, budget, seed):
    """Tries </script> every jump."""
    path, nodes = [], 0

    def extend(square):
        nonlocal nodes
        nodes += 1
        note("node", square, depth=len(path))
        path.append(square)
        onward = [(square[0] + down, square[1] + right) for down, right in JUMPS]
        inside = [(r, c) for r, c in onward if 0 <= r < problem.rows and 0 <= c < problem.cols]
        if len(path) == problem.size or any(extend(to) for to in inside if to not in path):
            return True
        note("backtrack", path.pop())
        return False

    return Result(answer=path, nodes=nodes) if extend(problem.start) else None


@solver("tour", "misspelt")
def misspelt(problem, budget, seed):
    note("backtrak", problem.start)


@solver("tour", "endless")
def endless(problem, budget, seed):
    while True:
        note("node", problem.start)


@solver("tour", "crashes")
def crashes(problem, budget, seed):
    os._exit(3)


@solver("carve", "comb")
def comb(problem, budget, seed):
    maze = problem.blank()
    for x, y in itertools.product(range(problem.width), range(problem.height)):
        if x or y:
            note("node", (x, y))
            note("wall", (x, y), (x, y - 1) if y else (x - 1, y))
            maze.open_wall((x, y), "N" if y else "W")
    return maze


@task("root")
@dataclass(frozen=True)
class Root:
    """Find the whole square root of n."""

    n: int = 49

    def check(self, answer):
        return answer * answer == self.n


@solver("root", "upwards")
def upwards(problem, budget, seed):
    for guess in itertools.count():
        note("node", f"guess {guess}", value=guess / 2, beta=float("inf"))
        if guess * guess == problem.n:
            return guess
