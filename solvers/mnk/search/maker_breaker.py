"""The Maker-Breaker game: can one side be stopped by blocking alone?

The maker wants a line; the breaker only blocks, and his own lines count for nothing. If he holds
there he holds in the real game, and this game is much smaller, since only the maker's edges
matter. One node is one position entered.
"""

import numpy as np

from ...core.bits import ALL, ZERO, drop_lowest, lowest, lsb, popcount
from ...core.jit import jit
from ...core.types import Bits, U64s
from .board import value_of
from .hypergraph import (
    CELLS,
    below_erdos_selfridge,
    can_be_paired,
    find_dominators,
    heaviest,
    twinned,
    undominated,
)
from .space import Space, ascend, descend, enter_question, halted, note_hit, skip
from .symmetry import canonical, image, original
from .transposition import MISSING, probe, store

_QUESTION = 2  # and 3 with the maker to move
# By the size of an edge. Long edges are as hard to pair as short ones, so it falls by under half.
_WEIGHTS = np.array([1 + 2**16 * 2**size // 3**size for size in range(CELLS + 1)], np.uint64)


@jit
def maker_wins(
    space: Space, stack: U64s, lines: U64s, count: int, maker: Bits, breaker: Bits, making: bool
) -> tuple[bool, Bits]:
    """Does the maker get one of the lines? `making` says that it is his move.

    A win comes with its zone, the free cells that it uses: a block elsewhere changes nothing.
    Otherwise the cells are the breaker's move, or none where any move will do.
    """
    if halted(space):
        return False, ZERO
    since = enter_question(space, making)
    weights, dominators, live = stack, stack[CELLS:], stack[2 * CELLS :]
    edges, deeper = live[count:], live[2 * count :]
    count, wins = keep_live(lines, count, maker, breaker, live, edges)
    if making and wins:
        return True, lowest(wins)
    if drop_lowest(wins):
        return True, lowest(wins) | lowest(drop_lowest(wins))
    if wins:
        descend(space, wins)
        won, zone = maker_wins(space, deeper, live, count, maker, wins, True)
        ascend(space, value_of(won, True))
        return won, wins | (zone if won else ZERO)
    forked = fork(edges, count) if making else ZERO
    if forked:
        return True, forked

    count, cells = pair_off_twins(live, edges, count, dominators)
    if count == 0 or (making and below_erdos_selfridge(edges, count)):
        return False, ZERO
    region = region_of(live, count)
    first, second, symmetry = canonical(space.images, region, maker & region)
    stored, witness = probe(space, first, second, _QUESTION + making)
    if stored != MISSING:
        note_hit(space, value_of((stored == 1) == making, making))
        return stored == 1, original(space.images, symmetry, witness)
    if making and can_be_paired(edges, count, deeper):
        return False, ZERO

    _weigh_crossings(edges, count, weights, deeper)
    moves = undominated(dominators, cells)
    won, witness = not making, ZERO
    if making:
        untried = free_threat(edges, count, dominators) or moves
        while untried and not won:
            move = heaviest(weights, untried)
            descend(space, move)
            won, zone = maker_wins(space, deeper, live, count, maker | move, ZERO, False)
            ascend(space, value_of(not won, False))
            witness = zone | move if won else ZERO
            untried ^= move
        skip(space, untried)
    else:
        vital = ALL  # the cells in every zone so far
        while moves & vital and won:
            move = heaviest(weights, moves & vital)
            descend(space, move)
            won, zone = maker_wins(space, deeper, live, count, maker, move, True)
            ascend(space, value_of(won, True))
            witness = witness | zone if won else move
            vital &= zone
        while vital and won:  # these were skipped for a dominator, so the win relies on that too
            witness |= lowest(dominators[lsb(vital)] & moves)
            vital = drop_lowest(vital)
    witness_image = image(space.images, symmetry, witness)
    store(space, first, second, _QUESTION + making, int(won), witness_image, since)
    return won, witness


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


@jit
def pair_off_twins(live: U64s, edges: U64s, count: int, dominators: U64s) -> tuple[int, Bits]:
    """Two cells in exactly the same edges are a pair that costs the breaker nothing, so those
    edges are dropped, again and again. Returns how many are left, and their cells."""
    while True:
        cells = find_dominators(edges, count, dominators)
        twins = twinned(dominators, cells)
        if not twins:
            return count, cells
        count = drop_edges(live, edges, count, twins)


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


@jit
def _weigh_crossings(edges: U64s, count: int, weights: U64s, through: U64s) -> None:
    """Weigh a cell by how much its edges cross others, since crossings are what spoil a pairing."""
    for cell in range(CELLS):
        weights[cell] = through[cell] = 0
    for i in range(count):
        cells, weight = edges[i], _WEIGHTS[popcount(edges[i])]
        while cells:
            through[lsb(cells)] += weight
            cells = drop_lowest(cells)
    for i in range(count):
        cells, weight, crossing = edges[i], _WEIGHTS[popcount(edges[i])], ZERO
        while cells:
            crossing += through[lsb(cells)] - weight
            cells = drop_lowest(cells)
        cells = edges[i]
        while cells:
            weights[lsb(cells)] += weight * (crossing - through[lsb(cells)] + weight)
            cells = drop_lowest(cells)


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
