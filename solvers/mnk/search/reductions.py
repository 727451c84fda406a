"""What `zones` sees in a Maker-Breaker position before it tries a move."""

from typing import NamedTuple

from ...core.bits import ZERO, drop_lowest, lowest, lsb, popcount
from ...core.jit import jit
from ...core.types import Bits, U64s
from ...runtime.trace import ABSENT
from .board import LOSS
from .hypergraph import find_dominators, twinned
from .maker_breaker import drop_edges, fork, region_of
from .space import Space, ascend, descend, enter_question
from .symmetry import canonical


class Reduced(NamedTuple):
    """A position without the edges that twin cells settle."""

    edge_count: int
    cells: Bits  # of those edges
    pairs: Bits  # the twins, which belong to any zone of the breaker's
    first: Bits  # the key in the table, and the symmetry that gives it
    second: Bits
    symmetry: int


@jit
def reduced(
    space: Space, live: U64s, edges: U64s, count: int, maker: Bits, dominators: U64s
) -> Reduced:
    """Pair off twins as `maker_breaker` does, but remember which cells that took."""
    pairs = ZERO
    while True:
        cells = find_dominators(edges, count, dominators)
        twins = twinned(dominators, cells)
        if not twins:
            break
        pairs |= _two_of_each(dominators, twins)
        count = drop_edges(live, edges, count, twins)
    region = region_of(live, count)
    first, second, symmetry = canonical(space.images, region, maker & region)
    return Reduced(count, cells, pairs, first, second, symmetry)


@jit(inline=True)
def _two_of_each(dominators: U64s, twins: Bits) -> Bits:
    """One pair from each family of twins. Twins are the cells with the same dominators."""
    pairs = ZERO
    while twins:
        family, others = ZERO, dominators[lsb(twins)]
        while others:
            same = dominators[lsb(others)] == dominators[lsb(twins)]
            family |= lowest(others) if same else ZERO
            others = drop_lowest(others)
        pairs |= lowest(family) | lowest(drop_lowest(family))
        twins &= ~family
    return pairs


@jit
def threat_chain(space: Space, edges: U64s, count: int, near: Bits, threats_left: int) -> Bits:
    """The cells of a win by threats alone that ends in a fork, with the maker to move, or none.

    Each threat is an edge of two that meets `near`, and must make a new one out of an edge of
    three. No edge may have a single cell. The words behind `edges` are overwritten.
    """
    zone = fork(edges, count)
    if zone or threats_left == 0:
        return zone
    in_threes, following = ZERO, edges[count:]
    for i in range(count):
        in_threes |= edges[i] if popcount(edges[i]) == 3 else ZERO
    for i in range(count):
        moves = edges[i] & in_threes if popcount(edges[i]) == 2 and edges[i] & near else ZERO
        while moves:
            move, moves = lowest(moves), drop_lowest(moves)
            block, left, onward = edges[i] ^ move, 0, ZERO
            for j in range(count):
                following[left] = rest = edges[j] & ~move
                in_reach = not rest & block and popcount(rest) < threats_left + 2
                left += in_reach
                onward |= rest if in_reach and rest != edges[j] and popcount(rest) == 2 else ZERO
            descend(space, move)
            enter_question(space, False)
            zone = threat_chain(space, following, left, onward, threats_left - 1)
            ascend(space, LOSS if zone else ABSENT)
            if zone:
                return zone | edges[i]
    return ZERO
