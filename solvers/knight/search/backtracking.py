"""What the two plain backtrackers share: everything but the search itself."""

from collections.abc import Callable

import numpy as np

from ...interface import Result
from ...runtime import trace
from ...runtime.budget import Budget, report_progress
from ..problems import Count, Tour
from ..squares import Squares
from .moves import attack_table, begin, target_table

# Each search gets a table, the knight's square, the free squares and those it may end on.
Search = Callable[..., tuple[int, int]]


def find_tour(search: Search, problem: Tour, budget: Budget) -> Result:
    """Run `search(targets, square, free, ends, path, flag)`, which gives (found, nodes)."""
    rows, cols, placed = problem.rows, problem.cols, len(problem.played)
    tour, everything = begin(problem), (1 << problem.size) - 1
    free = everything - sum(1 << (row * cols + col) for row, col in problem.played)
    ends = attack_table(rows, cols)[tour[0]] if problem.closed else everything
    path = tour[placed - 1 :]
    found, nodes = search(
        target_table(rows, cols), path[0], np.uint64(free), np.uint64(ends), path, budget.flag
    )
    if not found:
        return Result("impossible", nodes=nodes, message="every way on was tried")
    return Result(answer=Squares(tour, cols), nodes=nodes)


def count_tours(search: Search, problem: Count, budget: Budget) -> Result:
    """Run `search(attacks, square, free, ends, flag)`, giving (tours, nodes), from each start."""
    attacks, everything = attack_table(problem.rows, problem.cols), (1 << problem.size) - 1
    starts = range(1 if problem.closed else problem.size)
    if problem.start:
        starts = range(square := problem.start[0] * problem.cols + problem.start[1], square + 1)
    ends = attacks[0] if problem.closed else np.uint64(everything)
    tours = nodes = 0
    for done, start in enumerate(starts):
        report_progress(budget, done, len(starts))
        found, visited = search(
            attacks, start, np.uint64(everything - (1 << start)), ends, budget.flag
        )
        trace.note("backtrack", start)
        tours, nodes = tours + found, nodes + visited
    # A cycle is found once in each direction.
    return Result(answer=tours // 2 if problem.closed else tours, nodes=nodes)
