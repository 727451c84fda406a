"""Warnsdorff's rule with random ties, in plain Python.

solverlab tour 8x8 --plugin examples/tour_random_ties.py --solver random-ties
"""

import random

from solverlab import solver

MOVES = [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)]


@solver("tour", "random-ties", random=True)
def random_ties(problem, budget, seed):
    """Warnsdorff's rule, with a coin tossed for each tie."""
    coin = random.Random(seed)
    tour = list(problem.played)  # just the start, unless a partial tour is to be continued
    free = {(row, col) for row in range(problem.rows) for col in range(problem.cols)} - set(tour)

    def jumps(square):
        return [(square[0] + down, square[1] + right) for down, right in MOVES]

    def onward(square):
        return [target for target in jumps(square) if target in free]

    while (options := onward(tour[-1])) and not budget.expired:
        tour.append(min(options, key=lambda square: (len(onward(square)), coin.random())))
        free.remove(tour[-1])
    if free or (problem.closed and problem.start not in jumps(tour[-1])):
        return None  # giving up proves nothing, and is no fault
    return tour
