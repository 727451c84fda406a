"""A bit-parallel flood: breadth-first search on the bit planes, a word of 64 cells at a time.

A list holds the words that the wave is in, and shifts move all their cells at once. No cell keeps
its parent. Neighbours differ in distance by exactly 1, so one bit a cell, the 2s bit of its
distance, tells the nearer from the farther. Linear time; a node is a word of the wave.
"""

from typing import NamedTuple

import numpy as np

from ...core.bits import ZERO, bit, drop_lowest, has, lsb
from ...core.jit import jit
from ...core.planes import set_cell
from ...core.stop import Flag, poll
from ...core.trace import TRACED, note, note_grid
from ...core.types import Bits, U8s, U32s, U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..maze import planes_of
from ..problems import Route
from ..shared.moves import is_level
from ..shared.trail import LETTER_CODES, NOWHERE, no_route, spelt
from ..shared.words import BitCell, Word, word_of

_WESTMOST, _EASTMOST = 0, 63  # the cells at the ends of a word


class _Planes(NamedTuple):
    """Each has an empty row above and below the maze."""

    words: int  # in a row
    east: U64s
    south: U64s
    goals: U64s
    seen: U64s
    twos: U64s
    wave: U64s
    next_wave: U64s


@jit(inline=True)
def _wet(seen: U64s, wave: U64s, active: U32s, count: int, word: Word, cells: Bits) -> int:
    """Add those of a word's cells that are new to a wave. Returns how many words it is in."""
    cells &= ~seen[word]
    active[count] = word
    count += (cells != ZERO) & (wave[word] == ZERO)
    seen[word] |= cells
    wave[word] |= cells
    return count


@jit
def _sideways(cells: Bits, east: Bits) -> Bits:
    """The cells of the same word that are one move east or west of these."""
    return ((cells & east) << 1) | ((cells >> 1) & east)


@jit
def _has_twos_bit(distance: int) -> bool:
    return distance & 2 != 0


@jit
def _note_wave(word: Word, cells: Bits, distance: int) -> None:
    """For a trace: the word's first cell stands for the node, and the rest come with it."""
    note("node", 64 * word + lsb(cells), depth=distance)
    for cell in range(64 * word, 64 * word + 64):
        if has(drop_lowest(cells), cell):
            note("reached", cell, depth=distance)


@jit
def _flood(
    planes: _Planes, start: BitCell, active: U32s, next_active: U32s, flag: Flag
) -> tuple[BitCell, int, int]:
    """The goal that is reached, or NOWHERE, its distance, and the nodes."""
    words, east, south, goals, seen, twos, wave, next_wave = planes
    count = _wet(seen, wave, active, 0, word_of(start), bit(start))
    distance, nodes = 0, 0
    while count:
        grown = 0
        for index in range(count):
            word = active[index]
            cells, wave[word] = wave[word], ZERO
            twos[word] |= cells if _has_twos_bit(distance) else ZERO
            nodes += 1
            if TRACED:
                _note_wave(word, cells, distance)
            if cells & goals[word] != ZERO:
                return 64 * word + lsb(cells & goals[word]), distance, nodes
            eastward, above, below = cells & east[word], word - words, word + words
            grown = _wet(seen, next_wave, next_active, grown, word, _sideways(cells, east[word]))
            grown = _wet(seen, next_wave, next_active, grown, above, cells & south[above])
            grown = _wet(seen, next_wave, next_active, grown, below, cells & south[word])
            if has(eastward, _EASTMOST):
                grown = _wet(seen, next_wave, next_active, grown, word + 1, bit(_WESTMOST))
            if has(cells, _WESTMOST) and has(east[word - 1], _EASTMOST):
                grown = _wet(seen, next_wave, next_active, grown, word - 1, bit(_EASTMOST))
            if poll(flag, nodes):
                return NOWHERE, distance, nodes
        wave, next_wave, active, next_active = next_wave, wave, next_active, active
        count, distance = grown, distance + 1
    return NOWHERE, distance, nodes


@jit
def _at(plane: U64s, cell: BitCell) -> bool:
    return has(plane[word_of(cell)], cell)


@jit
def _spell(planes: _Planes, cell: BitCell, distance: int, letters: U8s) -> None:
    """Spell the way to a cell, from its end, by stepping to a neighbour that is nearer."""
    offsets = (-64 * planes.words, 1, 64 * planes.words, -1)
    for nearer in range(distance - 1, -1, -1):
        for direction in range(4):
            other = cell - offsets[direction]
            is_open = _at(planes.east if is_level(direction) else planes.south, min(cell, other))
            is_done = _at(planes.seen, other) & ~_at(planes.wave, other)
            is_done &= ~_at(planes.next_wave, other)
            if is_open & is_done & (_at(planes.twos, other) == _has_twos_bit(nearer)):
                letters[nearer], cell = LETTER_CODES[direction], other
                break


@solver("route", "flood", unit="64-cell strip moved")
def flood(problem: Route, budget: Budget, seed: int) -> Result:
    """Breadth-first search that moves its wave 64 cells at a time, by shifting bits."""
    east, south = planes_of(problem.maze)
    height, words = east.shape
    budget.reserve(64 * (height + 2) * words)
    planes = _Planes(words, *np.zeros((7, height + 2, words), np.uint64))
    planes.east[1:-1], planes.south[1:-1] = east, south
    for x, y in problem.goals:
        set_cell(planes.goals, words, x, y + 1)
    if TRACED:
        note_grid(problem.width, 64 * words, 64 * words)
    start = 64 * words * (problem.entry[1] + 1) + problem.entry[0]
    active, next_active = np.empty((2, height * words + 1), np.uint32)
    goal, distance, nodes = _flood(planes, start, active, next_active, budget.flag)
    if goal == NOWHERE:
        return no_route(nodes)
    letters = np.empty(distance, np.uint8)
    _spell(planes, goal, distance, letters)
    return Result(answer=spelt(letters), nodes=nodes)
