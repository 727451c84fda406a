"""A bit-parallel flood: breadth-first search on the bit planes, a word of 64 cells at a time.

A list holds the words that the wave is in, and shifts move all their cells at once. No cell keeps
its parent. Neighbours differ in distance by exactly 1, so one bit a cell, the 2s bit of its
distance, tells the nearer from the farther. Linear time; a node is a word of the wave.
"""

from typing import NamedTuple

import numpy as np

from ...core.bits import ZERO, bit, has, lsb
from ...core.jit import jit
from ...core.planes import set_cell
from ...core.stop import Flag, poll
from ...core.types import Bits, U8s, U32s, U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..maze import planes_of
from ..problems import Route
from ..shared.trail import LETTER_CODES, no_route, spelt


class _Planes(NamedTuple):
    """Each has an empty row above and below the maze. A cell is the index of its bit."""

    words: int  # in a row
    east: U64s
    south: U64s
    goals: U64s
    seen: U64s
    twos: U64s
    wave: U64s
    next_wave: U64s


@jit(inline=True)
def _wet(seen: U64s, wave: U64s, active: U32s, count: int, word: int, cells: Bits) -> int:
    """Add those of a word's cells that are new to a wave. Returns how many words it is in."""
    cells &= ~seen[word]
    active[count] = word
    count += (cells != ZERO) & (wave[word] == ZERO)
    seen[word] |= cells
    wave[word] |= cells
    return count


@jit
def _flood(
    planes: _Planes, start: int, active: U32s, next_active: U32s, flag: Flag
) -> tuple[int, int, int]:
    """The goal that is reached, or 0, its distance, and the nodes."""
    words, east, south, goals, seen, twos, wave, next_wave = planes
    count = _wet(seen, wave, active, 0, start >> 6, bit(start))
    distance, nodes = 0, 0
    while count:
        grown = 0
        for index in range(count):
            word = active[index]
            cells, wave[word] = wave[word], ZERO
            twos[word] |= cells if distance & 2 else ZERO
            nodes += 1
            if cells & goals[word] != ZERO:
                return 64 * word + lsb(cells & goals[word]), distance, nodes
            eastward, above, below = cells & east[word], word - words, word + words
            sideways = (eastward << 1) | ((cells >> 1) & east[word])
            grown = _wet(seen, next_wave, next_active, grown, word, sideways)
            grown = _wet(seen, next_wave, next_active, grown, above, cells & south[above])
            grown = _wet(seen, next_wave, next_active, grown, below, cells & south[word])
            if has(eastward, 63):
                grown = _wet(seen, next_wave, next_active, grown, word + 1, bit(0))
            if has(cells, 0) and has(east[word - 1], 63):
                grown = _wet(seen, next_wave, next_active, grown, word - 1, bit(63))
            if poll(flag, nodes):
                return 0, distance, nodes
        wave, next_wave, active, next_active = next_wave, wave, next_active, active
        count, distance = grown, distance + 1
    return 0, distance, nodes


@jit
def _at(plane: U64s, cell: int) -> bool:
    return has(plane[cell >> 6], cell)


@jit
def _trace(planes: _Planes, cell: int, distance: int, letters: U8s) -> None:
    """Spell the way to a cell, from its end, by stepping to a neighbour that is nearer."""
    offsets = (-64 * planes.words, 1, 64 * planes.words, -1)
    for nearer in range(distance - 1, -1, -1):
        for direction in range(4):
            other = cell - offsets[direction]
            is_open = _at(planes.east if direction & 1 else planes.south, min(cell, other))
            is_done = _at(planes.seen, other) & ~_at(planes.wave, other)
            is_done &= ~_at(planes.next_wave, other)
            if is_open & is_done & (_at(planes.twos, other) == (nearer & 2 != 0)):
                letters[nearer], cell = LETTER_CODES[direction], other
                break


@solver("route", "flood")
def flood(problem: Route, budget: Budget, seed: int) -> Result:
    """Breadth-first flood on bit planes, 64 cells at a time."""
    east, south = planes_of(problem.maze)
    height, words = east.shape
    budget.reserve(64 * (height + 2) * words)
    planes = _Planes(words, *np.zeros((7, height + 2, words), np.uint64))
    planes.east[1:-1], planes.south[1:-1] = east, south
    for x, y in problem.goals:
        set_cell(planes.goals, words, x, y + 1)
    start = 64 * words * (problem.entry[1] + 1) + problem.entry[0]
    active, next_active = np.empty((2, height * words + 1), np.uint32)
    goal, distance, nodes = _flood(planes, start, active, next_active, budget.flag)
    if not goal:
        return no_route(nodes)
    letters = np.empty(distance, np.uint8)
    _trace(planes, goal, distance, letters)
    return Result(answer=spelt(letters), nodes=nodes)
