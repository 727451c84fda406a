"""Counts by Graphillion, which builds a decision diagram of all Hamiltonian cycles.

Open tours are cycles through one more vertex, joined to every square. Setting the universe is
not timed. It cannot be interrupted, so it is kept to boards that fit in memory.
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
    """Graphillion's decision diagram of Hamiltonian cycles."""
    with clock.untimed():
        from graphillion import GraphSet, Universe

        width, length = sorted((problem.rows, problem.cols))
        edges = [(one, other) for one, other in jumps(length, width) if one < other]
        outside = problem.size
        if not problem.closed:
            edges += [(square, outside) for square in range(problem.size)]
        Universe.set_universe(sorted(edges))
    if problem.start:
        row, col = problem.start if problem.rows >= problem.cols else problem.start[::-1]
        return GraphSet.cycles(is_hamilton=True).including((row * width + col, outside)).len()
    return GraphSet.cycles(is_hamilton=True).len() * (1 if problem.closed else 2)
