"""A position as a hypergraph. A line is live for a side while the other has no mark on it, and
its free cells are an edge. All that matters in a position is the two sides' edges.
"""

from ...core.bits import ALL, ONE, ZERO, bit, drop_lowest, has, lowest, lsb, popcount
from ...core.jit import jit
from ...core.types import Bits, U64s, i64
from ..problems.board import Move

CELLS = 64  # words in an array with one for each cell
_CERTAIN = 40  # chances are in units of 2^-40


@jit(inline=True)
def chance(edge: Bits) -> int:
    """2^-n for n cells, rounded up: the chance of getting them all by tossing coins."""
    return 1 << max(0, _CERTAIN - popcount(edge))


@jit
def short_edges(lines: U64s, count: int, mine: Bits, theirs: Bits) -> tuple[Bits, Bits]:
    """The cells that complete one of my lines, and those in an edge of at most two."""
    ones, twos = ZERO, ZERO
    for i in range(count):
        edge = ZERO if lines[i] & theirs else lines[i] & ~mine
        rest = drop_lowest(edge)
        ones |= ZERO if rest else edge
        twos |= ZERO if drop_lowest(rest) else edge
    return ones, twos


@jit
def weigh(edges: U64s, count: int, weights: U64s) -> Bits:
    """Give each cell the sum of the chances of the edges it is in. Returns those cells."""
    for cell in range(CELLS):
        weights[cell] = 0
    covered = ZERO
    for i in range(count):
        cells, weight = edges[i], chance(edges[i])
        covered |= cells
        while cells:
            weights[lsb(cells)] = i64(weights[lsb(cells)]) + weight
            cells = drop_lowest(cells)
    return covered


@jit
def heaviest(weights: U64s, moves: Bits) -> Move:
    """The move to try next: the one with the most weight, and of those the first."""
    best = 0
    while moves:
        weight_then_cell = i64(weights[lsb(moves)]) << 6 | 63 - lsb(moves)  # compared as one word
        best = max(best, weight_then_cell)
        moves = drop_lowest(moves)
    return bit(63 - (best & 63))


@jit
def find_dominators(edges: U64s, count: int, dominators: U64s) -> Bits:
    """For each cell, the cells that are in every edge it is in. Returns the cells in any edge."""
    for cell in range(CELLS):
        dominators[cell] = ALL
    covered = ZERO
    for i in range(count):
        cells = edges[i]
        covered |= cells
        while cells:
            dominators[lsb(cells)] &= edges[i]
            cells = drop_lowest(cells)
    return covered


@jit
def undominated(dominators: U64s, cells: Bits) -> Bits:
    """The cells worth trying. A cell's dominator does all that it does, so is as good a move."""
    kept = cells
    while cells:
        if dominators[lsb(cells)] & kept & ~lowest(cells):
            kept ^= lowest(cells)
        cells = drop_lowest(cells)
    return kept


@jit
def twinned(dominators: U64s, cells: Bits) -> Bits:
    """Cells that are in exactly the same edges as some later cell."""
    twins = ZERO
    while cells:
        cell = lsb(cells)
        cells = drop_lowest(cells)
        later = dominators[cell] & cells
        while later:
            if has(dominators[lsb(later)], cell):
                twins |= ONE << cell
            later = drop_lowest(later)
    return twins


@jit
def below_erdos_selfridge(edges: U64s, count: int) -> bool:
    """The Erdős–Selfridge bound: if the chances add up to less than a half, a side that only
    blocks stops them all, even moving second."""
    total = 0
    for i in range(count):
        total += chance(edges[i])
    return total < 1 << _CERTAIN - 1


@jit
def can_be_paired(edges: U64s, count: int, scratch: U64s) -> bool:
    """Are there disjoint pairs of cells such that every edge holds one? The blocker then answers
    each move with its partner. The search is greedy, so it can miss a pairing that exists.
    """
    unpaired = scratch  # of each edge without a pair yet, the cells that are still available
    tightest = ALL
    for i in range(count):
        unpaired[i] = edges[i]
        tightest = edges[i] if popcount(edges[i]) < popcount(tightest) else tightest
    while count:
        if drop_lowest(tightest) == 0:
            return False
        pair = _best_pair(tightest, unpaired, count, scratch[count:])
        left, tightest = 0, ALL
        for i in range(count):
            rest = ALL if unpaired[i] & pair == pair else unpaired[i] & ~pair
            tightest = rest if popcount(rest) < popcount(tightest) else tightest
            unpaired[left] = rest
            left += rest != ALL
        count = left
    return True


@jit(inline=True)
def _harm(shared: int) -> int:
    """To an edge that holds 0, 1 or 2 cells of a pair: 0, 1 or -1, without a branch."""
    return shared - 3 * (shared >> 1)


@jit(inline=True)
def _best_pair(cells: Bits, edges: U64s, count: int, near: U64s) -> Bits:
    """The two of these cells that settle the most edges and take the least from the others."""
    near_count = 0
    for i in range(count):
        near[near_count] = edges[i]
        near_count += edges[i] & cells != 0
    best, least_harm = ZERO, 1 << 62
    while cells:
        first, cells = lowest(cells), drop_lowest(cells)
        seconds = cells
        while seconds:
            pair, harm = first | lowest(seconds), 0
            for i in range(near_count):
                harm += _harm(popcount(near[i] & pair)) * chance(near[i])
            if harm < least_harm:
                best, least_harm = pair, harm
            seconds = drop_lowest(seconds)
    return best
