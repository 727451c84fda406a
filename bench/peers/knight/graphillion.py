"""Counts by Graphillion, which builds a decision diagram of all Hamiltonian cycles.

Open tours are cycles through one more vertex, joined to every square. Closed ones are paths
between the corner's two neighbours, with the corner left out. The order of the edges decides the
time, so it gets the narrowest of its own greedy orders, and as many threads as the problem allows.

Choosing that order and setting the universe are not timed. It cannot be interrupted, so it is
kept to boards that fit in memory.
"""

import functools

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


def _breadth(edges: list[tuple[int, int]]) -> int:
    """Roughly the size of the diagram, which triples with each vertex that is half done."""
    last = {vertex: index for index, edge in enumerate(edges) for vertex in edge}
    begun, total = set[int](), 0
    for index, edge in enumerate(edges):
        begun = {vertex for vertex in (*begun, *edge) if last[vertex] > index}
        total += 3 ** len(begun)
    return total


@functools.cache
def _edges(width: int, length: int, closed: bool) -> list[tuple[int, int]]:
    from graphillion import Universe

    squares = range(closed, width * length)
    edges = [(one, other) for one, other in jumps(length, width) if closed <= one < other]
    edges += [] if closed else [(square, width * length) for square in squares]
    orders = [sorted(edges)]
    for source in squares:
        Universe.set_universe(orders[0], traversal="greedy", source=source)
        orders.append(Universe.edge_universe())
    return min(orders, key=_breadth)


@solver("count", "graphillion:cycles", limits=_limits)
def cycles(problem: Count, budget: Budget, seed: int) -> int:
    """The Graphillion library's decision diagram of all tours."""
    with clock.untimed():
        from graphillion import GraphSet, Universe

        width, length = sorted((problem.rows, problem.cols))
        outside = problem.size
        GraphSet.omp_set_num_threads(problem.threads)
        Universe.set_universe(_edges(width, length, problem.closed), traversal="as-is")
    if problem.closed:
        return GraphSet.paths(width + 2, 2 * width + 1, is_hamilton=True).len()
    if problem.start:
        row, col = problem.start if problem.rows >= problem.cols else problem.start[::-1]
        return GraphSet.cycles(is_hamilton=True).including((row * width + col, outside)).len()
    return GraphSet.cycles(is_hamilton=True).len() * 2
