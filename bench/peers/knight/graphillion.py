"""Counts by Graphillion, which builds a decision diagram of all Hamiltonian cycles.

Open tours are cycles through one more vertex, joined to every square. Closed ones are paths
between the corner's two neighbours, with the corner left out. The order of the edges decides the
time, and the best that was found is Graphillion's greedy one from the square 1,1. It gets as many
threads as the problem allows us.

Setting the universe is not timed. It cannot be interrupted, so it is kept to boards that fit in
memory.
"""

from solverlab.solvers.knight.problems import Count
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime import clock
from solverlab.solvers.runtime.budget import Budget

from ... import peers
from .graph import jumps


def _limits(problem: Count) -> str | None:
    most = 48 if problem.closed else 36
    if min(problem.rows, problem.cols) < 3 or not 9 < problem.size <= most:
        return f"it takes boards of 10 to {most} squares with both sides at least 3"
    return peers.missing("graphillion")


@solver("count", "graphillion:cycles", limits=_limits)
def cycles(problem: Count, budget: Budget, seed: int) -> int:
    """The Graphillion library's decision diagram of all tours."""
    with clock.untimed():
        from graphillion import GraphSet, Universe

        width, length = sorted((problem.rows, problem.cols))
        edges = [(one, other) for one, other in jumps(length, width) if one < other]
        outside = problem.size
        GraphSet.omp_set_num_threads(problem.threads)
        if problem.closed:
            Universe.set_universe(sorted(edge for edge in edges if edge[0]), source=width + 1)
        else:
            edges += [(square, outside) for square in range(problem.size)]
            Universe.set_universe(sorted(edges))
    if problem.closed:
        return GraphSet.paths(width + 2, 2 * width + 1, is_hamilton=True).len()
    if problem.start:
        row, col = problem.start if problem.rows >= problem.cols else problem.start[::-1]
        return GraphSet.cycles(is_hamilton=True).including((row * width + col, outside)).len()
    return GraphSet.cycles(is_hamilton=True).len() * 2
