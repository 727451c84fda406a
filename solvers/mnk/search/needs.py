"""Reasoning on needs. A line is live for a side while the other has no mark on it, and its need
is the set of its free cells. All that matters in a position is the two sides' needs.
"""

from ...core.bits import ALL, ONE, ZERO, bit, drop_lowest, has, lowest, lsb, popcount
from ...core.jit import jit
from ...core.types import Bits, U64s, i64

CELLS = 64  # words in an array with one for each cell
_CERTAIN = 40  # chances are in units of 2^-40


@jit(inline=True)
def chance(need: Bits) -> int:
    """2^-n for n cells, rounded up: the chance of getting them all by tossing coins."""
    return 1 << max(0, _CERTAIN - popcount(need))


@jit
def short_needs(lines: U64s, count: int, mine: Bits, theirs: Bits) -> tuple[Bits, Bits]:
    """The cells that complete one of my lines, and those in a need of at most two."""
    ones, twos = ZERO, ZERO
    for i in range(count):
        need = ZERO if lines[i] & theirs else lines[i] & ~mine
        rest = drop_lowest(need)
        ones |= ZERO if rest else need
        twos |= ZERO if drop_lowest(rest) else need
    return ones, twos


@jit
def weigh(needs: U64s, count: int, weights: U64s) -> Bits:
    """Give each cell the sum of the chances of the needs it is in. Returns those cells."""
    for cell in range(CELLS):
        weights[cell] = 0
    needed = ZERO
    for i in range(count):
        cells, weight = needs[i], chance(needs[i])
        needed |= cells
        while cells:
            weights[lsb(cells)] = i64(weights[lsb(cells)]) + weight
            cells = drop_lowest(cells)
    return needed


@jit
def heaviest(weights: U64s, moves: Bits) -> Bits:
    """The move to try next: the one with the most weight, and of those the first."""
    best = 0
    while moves:
        best = max(best, i64(weights[lsb(moves)]) << 6 | 63 - lsb(moves))
        moves = drop_lowest(moves)
    return bit(63 - (best & 63))


@jit
def find_companions(needs: U64s, count: int, companions: U64s) -> Bits:
    """For each cell, the cells that are in every need it is in. Returns the cells in any need."""
    for cell in range(CELLS):
        companions[cell] = ALL
    needed = ZERO
    for i in range(count):
        cells = needs[i]
        needed |= cells
        while cells:
            companions[lsb(cells)] &= needs[i]
            cells = drop_lowest(cells)
    return needed


@jit
def undominated(companions: U64s, cells: Bits) -> Bits:
    """The cells worth trying. A cell's companion does all that it does, so is as good a move."""
    kept = cells
    while cells:
        if companions[lsb(cells)] & kept & ~lowest(cells):
            kept ^= lowest(cells)
        cells = drop_lowest(cells)
    return kept


@jit
def twinned(companions: U64s, cells: Bits) -> Bits:
    """Cells that are in exactly the same needs as some later cell."""
    twins = ZERO
    while cells:
        cell = lsb(cells)
        cells = drop_lowest(cells)
        later = companions[cell] & cells
        while later:
            if has(companions[lsb(later)], cell):
                twins |= ONE << cell
            later = drop_lowest(later)
    return twins


@jit
def too_unlikely(needs: U64s, count: int) -> bool:
    """The Erdős–Selfridge bound: if the chances add up to less than a half, a side that only
    blocks stops them all, even moving second."""
    total = 0
    for i in range(count):
        total += chance(needs[i])
    return total < 1 << _CERTAIN - 1


@jit
def can_be_paired(needs: U64s, count: int, scratch: U64s) -> bool:
    """Are there disjoint pairs of cells such that every need holds one? The blocker then answers
    each move with its partner. The search is greedy, so it can miss a pairing that exists.
    """
    unpaired = scratch  # of each need without a pair yet, the cells that are still available
    tightest = ALL
    for i in range(count):
        unpaired[i] = needs[i]
        tightest = needs[i] if popcount(needs[i]) < popcount(tightest) else tightest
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
def _best_pair(cells: Bits, needs: U64s, count: int, near: U64s) -> Bits:
    """The two of these cells that settle the most needs and take the least from the others."""
    near_count = 0
    for i in range(count):
        near[near_count] = needs[i]
        near_count += needs[i] & cells != 0
    best, least_harm = ZERO, 1 << 62
    while cells:
        first, cells = lowest(cells), drop_lowest(cells)
        seconds = cells
        while seconds:
            pair, harm = first | lowest(seconds), 0
            for i in range(near_count):
                shared = popcount(near[i] & pair)
                harm += (shared - 3 * (shared >> 1)) * chance(near[i])  # for 0, 1, 2: 0, 1, -1
            if harm < least_harm:
                best, least_harm = pair, harm
            seconds = drop_lowest(seconds)
    return best
