"""The travelling salesman: answers differ in quality, and a parameter trades time for it.

solverlab bench examples/salesman/suite.toml
"""

import heapq
import math
import random
from dataclasses import dataclass, replace

from solverlab import Result, solver, task


@task("salesman")
@dataclass(frozen=True)
class Salesman:
    """Find a short round trip through n random cities."""

    n: int = 20
    cities: tuple[tuple[float, float], ...] = ()

    def prepare(self, seed):
        draw = random.Random(seed).random
        return replace(self, cities=tuple((draw(), draw()) for _ in range(self.n)))

    def check(self, order):
        assert sorted(order) == list(range(self.n)), "each city must be visited once"

    def cost(self, order):
        return sum(self.distance(order[i - 1], order[i]) for i in range(self.n))

    def distance(self, one, other):
        return math.dist(self.cities[one], self.cities[other])

    def picture(self, order):
        points = " ".join("{:.3f},{:.3f}".format(*self.cities[city]) for city in order)
        line = f'<polygon points="{points}" fill="none" stroke="#2a78d6" stroke-width=".01"/>'
        return f'<svg viewBox="0 0 1 1" width="200" height="200">{line}</svg>'


@solver("salesman", "beam", unit="part-trip")
def beam(problem, budget, seed, *, width=4):
    """Keeps the `width` shortest part-trips at each step."""
    trips, nodes = [(0.0, (0,))], 0
    for _ in range(problem.n - 1):
        longer = [
            (length + problem.distance(trip[-1], city), (*trip, city))
            for length, trip in trips
            for city in range(problem.n)
            if city not in trip
        ]
        trips, nodes = heapq.nsmallest(width, longer), nodes + len(longer)
    return Result(answer=min((trip for _, trip in trips), key=problem.cost), nodes=nodes)


@solver("salesman", "as-listed")
def as_listed(problem, budget, seed):
    """Visits the cities in the order of the list."""
    return list(range(problem.n))
