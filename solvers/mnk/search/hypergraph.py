"""A position as a hypergraph. A line is live for a side while the other has no mark on it, and
its free cells are an edge. All that matters in a position is the two sides' edges.
"""

from ...core.bits import ALL, ONE, ZERO, bit, drop_lowest, has, lowest, lsb, popcount
from ...core.jit import jit
from ...core.types import Bits, U64s, i64
from ..problems.board import Move
from .width import CELL_BITS, CELLS

CERTAIN = 40  # chances are in units of 2^-40


@jit(inline=True)
def chance(edge: Bits) -> int:
    """2^-n for n cells, rounded up: the chance of getting them all by tossing coins."""
    return 1 << max(0, CERTAIN - popcount(edge))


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
    best, last = 0, CELLS - 1
    while moves:
        weight_then_cell = i64(weights[lsb(moves)]) << CELL_BITS | last - lsb(moves)
        best = max(best, weight_then_cell)
        moves = drop_lowest(moves)
    return bit(last - (best & last))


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
def keep_live(
    lines: U64s, count: int, maker: Bits, breaker: Bits, live: U64s, edges: U64s
) -> tuple[int, Bits]:
    """List the unblocked lines and their edges. Returns how many, and the cells that win at once.

    Of two overlapping lines, one that lacks all that the other does adds nothing and is dropped.
    """
    kept, wins = 0, ZERO
    for i in range(count):
        edge = lines[i] & ~maker
        if edge & breaker or (kept and edges[kept - 1] & ~edge == 0):
            continue
        while kept and edge & ~edges[kept - 1] == 0:
            kept -= 1
        live[kept], edges[kept] = lines[i], edge
        kept += 1
        wins |= ZERO if drop_lowest(edge) else edge
    return kept, wins


@jit(inline=True)
def drop_edges(live: U64s, edges: U64s, count: int, cells: Bits) -> int:
    """Drop the edges that hold any of these cells. Returns how many are left."""
    kept = 0
    for i in range(count):
        live[kept], edges[kept] = live[i], edges[i]
        kept += edges[i] & cells == 0
    return kept


@jit(inline=True)
def region_of(live: U64s, count: int) -> Bits:
    """The cells of the live lines. With the maker's marks among them, they say it all."""
    region = ZERO
    for i in range(count):
        region |= live[i]
    return region


@jit(inline=True)
def fork(edges: U64s, count: int) -> Bits:
    """The three cells of two edges of two that share one, which wins."""
    seen = ZERO
    for i in range(count):
        if popcount(edges[i]) == 2:
            for j in range(i if edges[i] & seen else 0):
                if popcount(edges[j]) == 2 and popcount(edges[i] | edges[j]) == 3:
                    return edges[i] | edges[j]
            seen |= edges[i]
    return ZERO


@jit(inline=True)
def free_threat(edges: U64s, count: int, dominators: U64s) -> Bits:
    """A threat whose forced block spoils no other line. It costs nothing, so it is a best move."""
    for i in range(count):
        if popcount(edges[i]) == 2:
            low, high = lowest(edges[i]), drop_lowest(edges[i])
            if dominators[lsb(low)] == edges[i]:
                return high
            if dominators[lsb(high)] == edges[i]:
                return low
    return ZERO
