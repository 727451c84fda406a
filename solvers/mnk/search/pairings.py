"""A backtracking search for a pairing: disjoint pairs of cells such that every edge holds one.

It works on sets of edges, a bit each, so it takes at most CELLS. `incident[cell]` is the set of
edges through a cell. Taking a pair settles the edges that hold both its cells, and shrinks those
that hold one. The search is cut short, so it can miss a pairing, but one that it finds is real.
"""

from typing import NamedTuple

from ...core.bits import ALL, ONE, ZERO, bit, drop_lowest, low_bits, lowest, lsb, popcount
from ...core.jit import jit
from ...core.types import Bits, U64s
from ..problems.board import Move
from .width import CELL_BITS, CELLS

EdgeSet = Bits
_STEPS_LEFT, _LAST_CONFLICT = 0, 1  # the search's notes, kept behind `incident`
_NO_PAIR = 1 << 40


class Unpaired(NamedTuple):
    """The edges without a pair, by how many cells they have left: at least two, three and so on."""

    two: EdgeSet
    three: EdgeSet
    four: EdgeSet
    five: EdgeSet


@jit
def index_edges(edges: U64s, count: int, incident: U64s) -> Unpaired:
    """Fill in `incident`. Every edge must have two cells at least."""
    for cell in range(CELLS):
        incident[cell] = 0
    incident[CELLS + _LAST_CONFLICT] = 0
    three = four = five = ZERO
    for i in range(count):
        cells, edge, size = edges[i], bit(i), popcount(edges[i])
        three |= edge if size >= 3 else ZERO
        four |= edge if size >= 4 else ZERO
        five |= edge if size >= 5 else ZERO
        while cells:
            incident[lsb(cells)] |= edge
            cells = drop_lowest(cells)
    return Unpaired(low_bits(count), three, four, five)


@jit
def find_pairing(
    edges: U64s, incident: U64s, unpaired: Unpaired, block: Move, avoid: Bits, steps: int
) -> tuple[bool, Bits]:
    """Is there a pairing once the breaker has played `block`, if any? It spares `avoid` if it can,
    and gives up when it has tried `steps` pairs.

    Returns the pairs' cells, or else the cells of the edges that could not all have a pair.
    A pairing uses `incident` up: each pair is left there, under its lower cell.
    """
    incident[CELLS + _STEPS_LEFT] = steps
    left = _after(unpaired, incident[lsb(block)] if block else ZERO, ZERO)
    conflict, cells = _pair_up(edges, incident, left, ALL, avoid)
    if not conflict:
        return True, cells
    conflict &= unpaired.two
    while conflict:
        cells |= edges[lsb(conflict)]
        conflict = drop_lowest(conflict)
    return False, cells


@jit
def _pair_up(
    edges: U64s, incident: U64s, unpaired: Unpaired, available: Bits, avoid: Bits
) -> tuple[EdgeSet, Bits]:
    """Try the two least harmful pairs of the tightest edge. Returns the edges to blame for a
    failure, or none and the pairs' cells."""
    if not unpaired.two:
        return ZERO, ZERO
    if not incident[CELLS + _STEPS_LEFT]:
        return ALL, ZERO
    incident[CELLS + _STEPS_LEFT] -= ONE
    edge = _tightest(unpaired, incident[CELLS + _LAST_CONFLICT])
    choice, next_choice, conflict = _best_pairs(
        edges[lsb(edge)] & available, incident, unpaired, avoid
    )
    while choice != _NO_PAIR:
        first, second = choice >> CELL_BITS & CELLS - 1, choice & CELLS - 1
        pair, shrunk = bit(first) | bit(second), incident[first] ^ incident[second]
        left = _after(unpaired, incident[first] & incident[second], shrunk)
        blamed, pairs = _pair_up(edges, incident, left, available ^ pair, avoid)
        if not blamed:
            incident[first] = pair
            return ZERO, pairs | pair
        if not blamed & shrunk or not incident[CELLS + _STEPS_LEFT]:
            return blamed, ZERO  # backjump: another pair here would not help
        conflict |= blamed
        choice, next_choice = next_choice, _NO_PAIR
    incident[CELLS + _LAST_CONFLICT] = conflict | edge
    return conflict | edge, ZERO


@jit(inline=True)
def _after(unpaired: Unpaired, settled: EdgeSet, shrunk: EdgeSet) -> Unpaired:
    two, three, four, five = unpaired
    same = ~(settled | shrunk)
    return Unpaired(
        two & ~settled, three & same | four & shrunk, four & same | five & shrunk, five & same
    )


@jit(inline=True)
def _tightest(unpaired: Unpaired, troubled: EdgeSet) -> EdgeSet:
    """An edge with the fewest cells left, if possible one that was in the last conflict."""
    two, three, four, five = unpaired
    smallest = two ^ three or three ^ four or four ^ five or five
    return lowest(smallest & troubled or smallest)


@jit(inline=True)
def _best_pairs(
    cells: Bits, incident: U64s, unpaired: Unpaired, avoid: Bits
) -> tuple[int, int, EdgeSet]:
    """The two least harmful pairs of these cells, and the edges that rule other pairs out.

    A pair is one word, so that `min` compares by harm: [ harm | cell | cell ].
    """
    best, runner_up, spoiled = _NO_PAIR, _NO_PAIR, ZERO
    while cells:
        first, cells = lsb(cells), drop_lowest(cells)
        seconds = cells
        while seconds:
            second, seconds = lsb(seconds), drop_lowest(seconds)
            shrunk, settled = incident[first] ^ incident[second], incident[first] & incident[second]
            too_small = shrunk & (unpaired.two ^ unpaired.three)
            spoiled |= lowest(too_small)
            harm = _tightness(unpaired, shrunk) - _tightness(unpaired, settled)
            harm += 3 * popcount(avoid & (bit(first) | bit(second)))
            choice = _NO_PAIR if too_small else (harm * CELLS + first) * CELLS + second
            best, runner_up = min(best, choice), min(runner_up, max(best, choice))
    return best, runner_up, spoiled


@jit(inline=True)
def _tightness(unpaired: Unpaired, edges: EdgeSet) -> int:
    """An edge of three cells can spare just one, so it counts far more than an edge of four."""
    _, three, four, five = unpaired
    return 32 * popcount(edges & (three ^ four)) + 2 * popcount(edges & (four ^ five))
