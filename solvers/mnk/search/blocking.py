"""The search for a pairing strategy: can one side be stopped by blocking alone?

This is the Maker-Breaker game. The maker wants a line; the breaker only blocks, and his own lines
count for nothing. If he holds there he holds in the real game, and this game is much smaller,
since only the maker's needs matter. One node is one position entered.
"""

import numpy as np

from ...core.bits import ALL, ZERO, drop_lowest, lowest, lsb, popcount
from ...core.jit import jit
from ...core.types import Bits, U64s
from .needs import (
    CELLS,
    can_be_paired,
    find_companions,
    heaviest,
    too_unlikely,
    twinned,
    undominated,
)
from .symmetry import canonical, image, original
from .workspace import MISSING, NODES, Space, halted, recall, remember

_QUESTION = 2  # and 3 with the maker to move
# By the size of a need. Long needs are as hard to pair as short ones, so it falls by under half.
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
    since = space.counters[NODES]
    space.counters[NODES] += 1
    weights, companions, live = stack, stack[CELLS:], stack[2 * CELLS :]
    needs, deeper = live[count:], live[2 * count :]
    count, wins = keep_live(lines, count, maker, breaker, live, needs)
    if making and wins:
        return True, lowest(wins)
    if drop_lowest(wins):
        return True, lowest(wins) | lowest(drop_lowest(wins))
    if wins:
        won, zone = maker_wins(space, deeper, live, count, maker, wins, True)
        return won, wins | (zone if won else ZERO)
    fork = _fork(needs, count) if making else ZERO
    if fork:
        return True, fork

    count, cells = pair_off_twins(live, needs, count, companions)
    if count == 0 or (making and too_unlikely(needs, count)):
        return False, ZERO
    region = ZERO
    for i in range(count):
        region |= live[i]
    first, second, symmetry = canonical(space.images, region, maker & region)
    stored, witness = recall(space, first, second, _QUESTION + making)
    if stored != MISSING:
        return stored == 1, original(space.images, symmetry, witness)
    if making and can_be_paired(needs, count, deeper):
        return False, ZERO

    _weigh_crossings(needs, count, weights, deeper)
    moves = undominated(companions, cells)
    won, witness = not making, ZERO
    if making:
        untried = _free_threat(needs, count, companions) or moves
        while untried and not won:
            move = heaviest(weights, untried)
            won, zone = maker_wins(space, deeper, live, count, maker | move, ZERO, False)
            witness = zone | move if won else ZERO
            untried ^= move
    else:
        vital = ALL  # the cells in every zone so far
        while moves & vital and won:
            move = heaviest(weights, moves & vital)
            won, zone = maker_wins(space, deeper, live, count, maker, move, True)
            witness = witness | zone if won else move
            vital &= zone
        while vital and won:  # these were skipped for a companion, so the win relies on that too
            witness |= lowest(companions[lsb(vital)] & moves)
            vital = drop_lowest(vital)
    witness_image = image(space.images, symmetry, witness)
    remember(space, first, second, _QUESTION + making, int(won), witness_image, since)
    return won, witness


@jit
def keep_live(
    lines: U64s, count: int, maker: Bits, breaker: Bits, live: U64s, needs: U64s
) -> tuple[int, Bits]:
    """List the unblocked lines and their needs. Returns how many, and the cells that win at once.

    Of two overlapping lines, one that needs all that the other does adds nothing and is dropped.
    """
    kept, wins = 0, ZERO
    for i in range(count):
        need = lines[i] & ~maker
        if need & breaker or (kept and needs[kept - 1] & ~need == 0):
            continue
        while kept and need & ~needs[kept - 1] == 0:
            kept -= 1
        live[kept], needs[kept] = lines[i], need
        kept += 1
        wins |= ZERO if drop_lowest(need) else need
    return kept, wins


@jit
def pair_off_twins(live: U64s, needs: U64s, count: int, companions: U64s) -> tuple[int, Bits]:
    """Two cells in exactly the same needs are a pair that costs the breaker nothing, so those
    needs are dropped, again and again. Returns how many are left, and their cells."""
    while True:
        cells = find_companions(needs, count, companions)
        twins = twinned(companions, cells)
        if not twins:
            return count, cells
        kept = 0
        for i in range(count):
            live[kept], needs[kept] = live[i], needs[i]
            kept += needs[i] & twins == 0
        count = kept


@jit
def _weigh_crossings(needs: U64s, count: int, weights: U64s, through: U64s) -> None:
    """Weigh a cell by how much its needs cross others, since crossings are what spoil a pairing."""
    for cell in range(CELLS):
        weights[cell] = through[cell] = 0
    for i in range(count):
        cells, weight = needs[i], _WEIGHTS[popcount(needs[i])]
        while cells:
            through[lsb(cells)] += weight
            cells = drop_lowest(cells)
    for i in range(count):
        cells, weight, crossing = needs[i], _WEIGHTS[popcount(needs[i])], ZERO
        while cells:
            crossing += through[lsb(cells)] - weight
            cells = drop_lowest(cells)
        cells = needs[i]
        while cells:
            weights[lsb(cells)] += weight * (crossing - through[lsb(cells)] + weight)
            cells = drop_lowest(cells)


@jit(inline=True)
def _fork(needs: U64s, count: int) -> Bits:
    """The three cells of two needs of two that share one, which wins."""
    seen = ZERO
    for i in range(count):
        if popcount(needs[i]) == 2:
            for j in range(i if needs[i] & seen else 0):
                if popcount(needs[j]) == 2 and popcount(needs[i] | needs[j]) == 3:
                    return needs[i] | needs[j]
            seen |= needs[i]
    return ZERO


@jit(inline=True)
def _free_threat(needs: U64s, count: int, companions: U64s) -> Bits:
    """A threat whose forced block spoils no other line. It costs nothing, so it is a best move."""
    for i in range(count):
        if popcount(needs[i]) == 2:
            low, high = lowest(needs[i]), drop_lowest(needs[i])
            if companions[lsb(low)] == needs[i]:
                return high
            if companions[lsb(high)] == needs[i]:
                return low
    return ZERO
