"""The threat search, with ways to prove a draw without playing it out.

Before an attack is searched, it asks whether the defender could stop it by blocking alone. That is
the Maker-Breaker game: the maker wants a line, and the breaker's own lines count for nothing. If he
holds there he holds in the real game, and it is much smaller, since only the maker's edges matter.
Two things often end it many moves early:

    a pairing        disjoint pairs of cells, one in every edge: answer each cell with its partner
    Erdős–Selfridge  so few and long edges that a random maker would expect under half a line

Dead and dominated cells are never tried. One node is one position entered, in either game.
"""

import numpy as np

from ...core.bits import ALL, ZERO, drop_lowest, lowest, lsb, popcount
from ...core.jit import jit
from ...core.types import Bits, U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems.board import MAX_CELLS, Board, Cell, Move
from ..problems.game import Game, board_of
from ..search.answers import solved_by, value_from
from ..search.board import POSITION, value_of
from ..search.hypergraph import (
    CERTAIN,
    chance,
    drop_edges,
    find_dominators,
    fork,
    free_threat,
    heaviest,
    keep_live,
    region_of,
    twinned,
    undominated,
    weigh,
)
from ..search.space import Space, ascend, descend, enter_question, halted, note_hit, skip
from ..search.symmetry import canonical, image, original
from ..search.tactics import (
    FAILS,
    OPEN,
    SUCCEEDS,
    UNLIMITED,
    assess,
    question_of,
    without_dominated,
)
from ..search.transposition import MISSING, probe, store
from ..search.width import CELLS
from ..search.workspace import TableSize, Workspace
from .threats import forcing

_QUESTION = 2  # in the Maker-Breaker game, and 3 with the maker to move
# By the size of an edge. Long edges are as hard to pair as short ones, so it falls by under half.
_WEIGHTS = np.array([1 + 2**16 * 2**size // 3**size for size in range(MAX_CELLS + 1)], np.uint64)


@jit
def succeeds(
    space: Space, stack: U64s, mine: Bits, theirs: Bits, attacking: bool, moves_left: int
) -> tuple[bool, Move]:
    """Does the side to move succeed, and with which move (none where any will do)?"""
    if halted(space):
        return False, ZERO
    since = enter_question(space, attacking)
    weights, edges = stack, stack[CELLS:]
    seen = assess(space, edges, mine, theirs, attacking, moves_left, True)
    if seen.verdict != OPEN:
        return seen.verdict == SUCCEEDS, seen.moves
    question = question_of(attacking, moves_left)
    verdict, moves = probe(space, seen.first, seen.second, question)
    if verdict != MISSING:
        note_hit(space, value_of(verdict == SUCCEEDS, attacking))
        return verdict == SUCCEEDS, original(space.images, seen.symmetry, moves)

    deeper = edges[seen.edge_count :]
    verdict, moves = forcing(space, mine, theirs, seen.moves, attacking, moves_left)
    if verdict == OPEN:
        moves = without_dominated(edges, seen.edge_count, moves, deeper)
        if attacking and moves and moves_left == UNLIMITED:
            descend(space, ZERO)
            won, _ = maker_wins(space, deeper, space.lines, space.line_count, mine, theirs, True)
            ascend(space, value_of(won, True))
            moves = moves if won else ZERO
    if verdict == OPEN:
        weigh(edges, seen.edge_count, weights)
        left = counted_down(moves_left, attacking)
        verdict, untried, moves = FAILS, moves, ZERO
        while untried and verdict == FAILS:
            move = heaviest(weights, untried)
            descend(space, move)
            refuted, _ = succeeds(space, stack[CELLS:], theirs, mine | move, not attacking, left)
            ascend(space, value_of(refuted, not attacking))
            if not refuted:
                verdict, moves = SUCCEEDS, move
            untried ^= move
        skip(space, untried)
    stored_move = image(space.images, seen.symmetry, moves)
    store(space, seen.first, seen.second, question, verdict, stored_move, since)
    return verdict == SUCCEEDS, moves


@jit(inline=True)
def counted_down(moves_left: int, attacking: bool) -> int:
    """The attacker's moves that are left after this one."""
    return moves_left - (attacking and moves_left != UNLIMITED)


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
def pair_off_twins(live: U64s, edges: U64s, count: int, dominators: U64s) -> tuple[int, Bits]:
    """Two cells in exactly the same edges are a pair that costs the breaker nothing, so those
    edges are dropped, again and again. Returns how many are left, and their cells."""
    while True:
        cells = find_dominators(edges, count, dominators)
        twins = twinned(dominators, cells)
        if not twins:
            return count, cells
        count = drop_edges(live, edges, count, twins)


@jit
def below_erdos_selfridge(edges: U64s, count: int) -> bool:
    """The Erdős–Selfridge bound: if the chances add up to less than a half, a side that only
    blocks stops them all, even moving second."""
    total = 0
    for i in range(count):
        total += chance(edges[i])
    return total < 1 << CERTAIN - 1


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


@jit(inline=True)
def _harm(shared: int) -> int:
    """To an edge that holds 0, 1 or 2 cells of a pair: 0, 1 or -1, without a branch."""
    return shared - 3 * (shared >> 1)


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


def evaluate(workspace: Workspace, board: Board) -> tuple[int, Cell]:
    def ask(attacking: bool) -> tuple[bool, Move]:
        return workspace.run(succeeds, board.mine, board.theirs, attacking, UNLIMITED)

    return value_from(board, ask)


@solver("game", "pairing", unit=POSITION)
def pairing(game: Game, budget: Budget, seed: int, *, table: TableSize = None) -> Result:
    """Threat search that proves draws early, by pairing cells to block every line."""
    return solved_by(evaluate, game, Workspace(board_of(game), budget, table))
