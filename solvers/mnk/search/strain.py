"""Move ordering for `zones`: how far is a position from having a pairing?

Every edge claims a share of each of its cells, the more the shorter it is. Edges along one row,
column or diagonal can use the same pair, so only claims from other directions take anything away.
An edge's strain estimates the chance that it is left without two cells of its own. The constants
were tuned on node counts; they change the order of the moves, and never a result.
"""

from ...core.bits import drop_lowest, lsb, popcount
from ...core.jit import jit
from ...core.types import Bits, U64s, i64
from .width import CELLS

_DIRECTIONS = 4
_WHOLE = 120  # a cell, in the units of a claim
_CLAIM = 8 * _WHOLE  # of an edge of two cells
_SLACK = 1 / 3  # the weight of an edge getting one cell, where getting two has the weight 1
_SCALE = 2.0**24  # strains are kept as whole numbers


@jit
def weigh_strain(lines: U64s, edges: U64s, count: int, weights: U64s, claims: U64s) -> int:
    """Give each cell the sum of the strains of its edges. Returns the sum over all edges."""
    totals = claims[_DIRECTIONS * CELLS :]
    for i in range(_DIRECTIONS * CELLS):
        claims[i] = 0
    direction = -1
    for i in range(count):
        direction += _turns(lines, i)
        cells, along = edges[i], claims[direction * CELLS :]
        claim = _CLAIM // (popcount(cells) - 1)
        while cells:
            along[lsb(cells)] = max(i64(along[lsb(cells)]), claim)
            cells = drop_lowest(cells)
    for cell in range(CELLS):
        weights[cell] = 0
        straight = claims[cell] + claims[CELLS + cell]
        totals[cell] = straight + claims[2 * CELLS + cell] + claims[3 * CELLS + cell]

    total, direction = 0, -1
    for i in range(count):
        direction += _turns(lines, i)
        cells = edges[i]
        strain = _strain(cells, totals, claims[direction * CELLS :])
        total += strain
        while cells:
            weights[lsb(cells)] = i64(weights[lsb(cells)]) + strain
            cells = drop_lowest(cells)
    return total


@jit(inline=True)
def _strain(edge: Bits, totals: U64s, along: U64s) -> int:
    ones = twos = 0.0  # the weights of all the ways to get one cell, and to get two
    cells = edge
    while cells:
        share = _WHOLE / (_WHOLE + i64(totals[lsb(cells)] - along[lsb(cells)]))
        twos += ones * share
        ones += share
        cells = drop_lowest(cells)
    unpaired = _SLACK * ones / (_SLACK * ones + twos)
    danger = max(1, min(4, 7 - popcount(edge)))  # the maker needs longer to use a long edge
    return int(_SCALE * danger * unpaired * unpaired)


@jit(inline=True)
def _turns(lines: U64s, i: int) -> bool:
    """Is this line the first of its direction? The lines are listed a direction at a time."""
    return i == 0 or _step(lines[i]) != _step(lines[i - 1])


@jit(inline=True)
def _step(line: Bits) -> int:
    return lsb(drop_lowest(line)) - lsb(line)
