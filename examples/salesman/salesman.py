"""The travelling salesman: answers differ in quality, and more time buys better ones.

solverlab bench examples/salesman/suite.toml
solverlab solve salesman file=examples/salesman/grid100.tsp --plugin examples/salesman/salesman.py
"""

import heapq
import math
import random
import re
import time
from dataclasses import dataclass, replace
from pathlib import Path

from solverlab import Result, solver, task

SIDE = 10_000  # of the square that random cities lie in
SECONDS = 1.0  # for a search that is given no time limit


def read_tsplib(file):
    """The cities of a TSPLIB file whose distances are EUC_2D."""
    head, _, body = file.read_text("utf-8-sig", "replace").partition("NODE_COORD_SECTION")
    keys = dict(re.findall(r"(\w+)[ \t]*:[ \t]*(\S+)", head))
    if (kind := keys.get("EDGE_WEIGHT_TYPE", "not given")) != "EUC_2D":
        raise ValueError(f"the EDGE_WEIGHT_TYPE of {file.name} is {kind}; only EUC_2D is read")
    lines = [
        line.split() for line in re.split(r"EOF|\w+_SECTION", body)[0].lstrip(": ").split("\n")
    ]
    if odd := next((line for line in lines if len(line) not in (0, 3)), None):
        raise ValueError(f"{file.name} has {' '.join(odd)!r} for a city's number, x and y")
    cities = tuple((float(x), float(y)) for _, x, y in filter(None, lines))
    if not cities or len(cities) != int(keys.get("DIMENSION", len(cities))):
        raise ValueError(f"{file.name} lists {len(cities)} cities, which is not its DIMENSION")
    return cities


@task("salesman")
@dataclass(frozen=True)
class Salesman:
    """Find a short round trip through n random cities, or those of a TSPLIB file."""

    n: int | None = None
    file: Path | None = None
    best_known: int | None = None
    cities: tuple[tuple[float, float], ...] = ()

    def __post_init__(self):
        if self.size < 1:
            raise ValueError("there must be a city")

    @property
    def size(self):
        if self.cities or self.file:
            return len(self.cities or read_tsplib(self.file))
        return 20 if self.n is None else self.n

    def prepare(self, seed):
        if self.cities or self.file:
            return replace(self, n=self.size, cities=self.cities or read_tsplib(self.file))
        draw = random.Random(seed).randrange
        cities = tuple((draw(SIDE), draw(SIDE)) for _ in range(self.size))
        return replace(self, n=self.size, cities=cities)

    def check(self, order):
        assert sorted(order) == list(range(self.n)), "each city must be visited once"

    def cost(self, order):
        return sum(self.distance(order[i - 1], order[i]) for i in range(self.n))

    def distance(self, one, other):
        """To the nearest whole number, as TSPLIB has it."""
        return int(math.dist(self.cities[one], self.cities[other]) + 0.5)

    def picture(self, order):
        xs, ys = zip(*self.cities, strict=True)
        left, top, side = min(xs), max(ys), max(max(xs) - min(xs), max(ys) - min(ys)) or 1
        points = " ".join(f"{(xs[c] - left) / side:.3f},{(top - ys[c]) / side:.3f}" for c in order)
        line = f'<polygon points="{points}" fill="none" stroke="#2a78d6" stroke-width=".01"/>'
        return f'<svg viewBox="-.02 -.02 1.04 1.04" width="200" height="200">{line}</svg>'


def change(problem, trip, i, j):
    """How much longer the trip gets if trip[i:j] is reversed."""
    before, first, last, after = trip[i - 1], trip[i], trip[j - 1], trip[j % problem.n]
    distance = problem.distance
    added = distance(before, last) + distance(first, after)
    return added - distance(before, first) - distance(last, after)


@solver("salesman", "two-opt")
def two_opt(problem, budget, seed):
    """Reverses any stretch that shortens the trip, until none does."""
    trip, improved = list(range(problem.n)), True
    while improved:
        improved = False
        for i in range(1, problem.n):
            for j in range(i + 2, problem.n + 1):
                if change(problem, trip, i, j) < 0:
                    trip[i:j], improved = reversed(trip[i:j]), True
                    budget.offer(trip)
            if budget.expired:
                return trip
    return trip


@solver("salesman", "anneal", random=True)
def anneal(problem, budget, seed):
    """Also takes reversals that lengthen the trip, ever fewer as its time runs out."""
    draw, started, seconds = random.Random(seed), time.perf_counter(), budget.seconds or SECONDS
    trip = list(range(problem.n))
    best, length = trip[:], problem.cost(trip)
    shortest = length
    some = draw.sample(trip, min(problem.n, 10))
    nearest = [sorted(problem.distance(one, other) for other in trip)[:4] for one in some]
    hottest = sum(map(sum, nearest)) / len(some) / 6  # about half the way to a neighbour
    while problem.n > 3 and not budget.expired:
        if (spent := (time.perf_counter() - started) / seconds) > 1:
            break
        heat = hottest * 0.05**spent
        for _ in range(100):
            i, j = sorted((draw.randint(1, problem.n), draw.randint(1, problem.n)))
            if i < j and (more := change(problem, trip, i, j)) < heat * draw.expovariate(1):
                trip[i:j], length = reversed(trip[i:j]), length + more
                if length < shortest:
                    best, shortest = trip[:], length
                    budget.offer(best)
    return best


@solver("salesman", "beam", unit="part-trip")
def beam(problem, budget, seed, *, width=4):
    """Keeps the `width` shortest part-trips at each step."""
    trips, nodes = [(0, (0,))], 0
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
