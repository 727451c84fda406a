"""A search over tiles that have costs: what it has spent on the way to each, and how it came.

Costs are real numbers, and a wall is a tile of infinite cost. Closing a tile sets the sign of what
was spent on it, so that no later way beats that. A search forgets the last one by going through
the tiles that it reached, and so takes no time for the rest of the map.
"""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...core.bits import drop_lowest, lsb
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.trace import note
from ...core.types import Bits, I32s, I64s, U8s, u64
from ...interface import Result
from ...runtime.budget import Budget
from ..problems import Pathfind, scenario_of
from ..reals import INFINITY, Reals, bits_of, real
from ..scenario import Costs, Prices, prices_of
from .batch import Batch, answer_with, finish, is_next, next_ends, next_path, reverse
from .board import OFFSETS, STEPS, Heading, Point, is_diagonal, x_of, y_of
from .heap import Heap, clear, is_empty, is_full, new_heap, pop, push

Place = int  # of a tile in the padded arrays
Outcome = int

FOUND, NO_PATH, NO_ROOM = range(3)  # the last asks for a larger heap, and the same search again
NO_GOAL: Point = -1
ROOT_2 = math.sqrt(2)

_TILE_BYTES = 25
_CLOSED = -(2**63)
_ROOT: Heading = 8
_EXPANDED, _REACHED = range(2)
_NEARER_FIRST = 1 + 2**-36  # on the estimate: it settles ties, and is too small to do more


class Ground(NamedTuple):
    costs: Reals
    stride: int
    moves: int
    least: float
    most: float


class Wave(NamedTuple):
    spent: Reals
    came: U8s  # the heading of the move into each tile
    reached: I32s
    counters: I64s
    heap: Heap

    @property
    def expanded(self) -> int:
        return int(self.counters[_EXPANDED])


def new_ground(prices: Prices, moves: int) -> Ground:
    padded, least, most = prices
    return Ground(padded.view(np.int64), padded.shape[1], moves, least, most)


def new_wave(ground: Ground) -> Wave:
    size = ground.costs.size
    heap = new_heap(size // 4 + 8)  # few searches outgrow it, and most touch little of it
    spent, reached = np.full(size, INFINITY, np.int64), np.empty(size + 1, np.int32)
    return Wave(spent, np.empty(size, np.uint8), reached, np.zeros(2, np.int64), heap)


def spent_on(wave: Wave, ground: Ground) -> Costs:
    """What the last search spent on the way to each tile that it closed."""
    return np.abs(wave.spent.view(np.float64).reshape(-1, ground.stride)[1:-1, 1:-1])


def answer_by_wave(
    problem: Pathfind, budget: Budget, kernel: Callable[[Ground, Wave, Batch], None]
) -> Result:
    scenario = scenario_of(problem)
    tiles = scenario.walls.size
    budget.reserve((_TILE_BYTES + 16 * (scenario.prices is None)) * tiles)
    prices = scenario.prices or prices_of(np.where(scenario.walls, np.inf, 1.0))
    ground = new_ground(prices, problem.moves)
    return answer_with(problem, budget, tiles, new_wave(ground), functools.partial(kernel, ground))


@jit
def place_of(ground: Ground, point: Point) -> Place:
    return (y_of(point) + 1) * ground.stride + x_of(point) + 1


@jit
def beside(ground: Ground, place: Place, heading: Heading) -> Place:
    return place + OFFSETS[heading, 0] + OFFSETS[heading, 1] * ground.stride


@jit
def estimate(ground: Ground, point: Point, goal: Point) -> float:
    """The cost if no wall were in the way, and every tile were as cheap as the cheapest."""
    across, down = abs(x_of(point) - x_of(goal)), abs(y_of(point) - y_of(goal))
    saving = 2 - ROOT_2 if ground.moves == 8 else 0.0
    return ground.least * (across + down - saving * min(across, down))


@jit
def forget(wave: Wave) -> None:
    for index in range(wave.counters[_REACHED]):
        wave.spent[wave.reached[index]] = INFINITY
    wave.counters[_REACHED] = 0


@jit
def begin(ground: Ground, wave: Wave, start: Point) -> None:
    """Forget the last search, and reach the start."""
    forget(wave)
    place = place_of(ground, start)
    wave.spent[place], wave.came[place] = 0, _ROOT
    wave.reached[0], wave.counters[_REACHED] = place, 1
    clear(wave.heap)


@jit
def is_closed(wave: Wave, place: Place) -> bool:
    return wave.spent[place] < 0


@jit(inline=True)
def close(wave: Wave, place: Place, point: Point) -> float:
    """Returns what was spent on the way to the tile."""
    spent = wave.spent[place]
    wave.spent[place] = spent | _CLOSED
    wave.counters[_EXPANDED] += 1
    if wave.came[place] == _ROOT:
        note("node", point)
    else:
        note("node", point, point - STEPS[wave.came[place]])
    return real(spent)


@jit(inline=True)
def cheaper_ways(ground: Ground, wave: Wave, place: Place, spent: float) -> Bits:
    """A bit for each heading in which a move beats the best way so far. It takes no branch."""
    cheaper, straight = 0, 0
    for heading in range(4):
        other = beside(ground, place, heading)
        cheaper |= (bits_of(spent + real(ground.costs[other])) < wave.spent[other]) << heading
        straight |= (ground.costs[other] != INFINITY) << heading
    if ground.moves == 4:
        return u64(cheaper)
    for heading in range(4, 8):
        other = beside(ground, place, heading)
        total = spent + ROOT_2 * real(ground.costs[other])
        cheaper |= (bits_of(total) < wave.spent[other]) << heading
    between_open_tiles = straight & (straight >> 1 | straight << 3)
    return u64(cheaper & (between_open_tiles << 4 | 0b1111))


@jit(inline=True)
def move(ground: Ground, wave: Wave, place: Place, spent: float, heading: Heading) -> float:
    """Record one of the cheaper ways. Returns what is spent after it."""
    other, count = beside(ground, place, heading), wave.counters[_REACHED]
    total = spent + (ROOT_2 if is_diagonal(heading) else 1.0) * real(ground.costs[other])
    wave.reached[count], wave.counters[_REACHED] = other, count + (wave.spent[other] == INFINITY)
    wave.spent[other], wave.came[other] = bits_of(total), heading
    return total


@jit
def trace_back(ground: Ground, wave: Wave, goal: Point, path: I32s) -> int:
    """Write every tile from the start to the goal, and count them."""
    path[0], point, size = goal, goal, 1
    while wave.came[place_of(ground, point)] != _ROOT:
        point -= STEPS[wave.came[place_of(ground, point)]]
        path[size], size = point, size + 1
    reverse(path, size)
    return size


@jit
def finish_by(batch: Batch, ground: Ground, wave: Wave, outcome: Outcome) -> bool:
    """Answer the query that was searched. False if it needs more room first."""
    if outcome == FOUND:
        finish(batch, trace_back(ground, wave, next_ends(batch)[1], next_path(batch)))
    elif outcome == NO_PATH:
        finish(batch, 0)
    return outcome != NO_ROOM


# --- Best first, from a heap: `dijkstra` with a weight of 0, and else `astar` ---


@jit
def search_heap(
    ground: Ground, wave: Wave, weight: float, start: Point, goal: Point, flag: Flag
) -> Outcome:
    begin(ground, wave, start)
    push(wave.heap, 0, start)
    while not (is_empty(wave.heap) or is_full(wave.heap) or stopped(flag)):
        point = pop(wave.heap)
        place = place_of(ground, point)
        if is_closed(wave, place):
            continue
        spent = close(wave, place, point)
        if point == goal:
            return FOUND
        headings = cheaper_ways(ground, wave, place, spent)
        while headings:
            heading, headings = lsb(headings), drop_lowest(headings)
            other = point + STEPS[heading]
            rest = weight * _NEARER_FIRST * estimate(ground, other, goal)
            push(wave.heap, bits_of(move(ground, wave, place, spent, heading) + rest), other)
    return NO_ROOM if is_full(wave.heap) else NO_PATH


@jit
def _search_all(weight: float, ground: Ground, wave: Wave, batch: Batch) -> None:
    while is_next(batch):
        start, goal = next_ends(batch)
        outcome = search_heap(ground, wave, weight, start, goal, batch.flag)
        if not finish_by(batch, ground, wave, outcome):
            return


def answer_with_costs(problem: Pathfind, budget: Budget, weight: float) -> Result:
    return answer_by_wave(problem, budget, functools.partial(_search_all, weight))
