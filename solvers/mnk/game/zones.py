"""`pairing` with relevancy zones, a deeper search for pairings, and probing (Hsu et al. 2020).

On a drawn board nearly all the work is in the Maker-Breaker game, and here each of its results
comes with a zone. The breaker's zone holds the cells that his defence uses: he would still hold if
the maker had every other free cell. So once one move is refuted, so is each move outside that zone.
The maker's zone is the same the other way round, and the breaker need only try the moves inside it.

One node is one position entered: one that is searched, one that is only probed for a pairing or
in the table, or one threat with its forced reply. On several threads the count varies a little.
"""

from typing import NamedTuple

from ...core.bits import ALL, ZERO, bit, drop_lowest, lowest, lsb, popcount
from ...core.jit import jit
from ...core.types import Bits, U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ...runtime.trace import ABSENT
from ..problems.board import Board, Cell, Move
from ..problems.game import Game, board_of
from ..search.answers import solved_by, value_from
from ..search.board import DRAW, LOSS, POSITION, value_of
from ..search.hypergraph import (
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
from ..search.pairings import find_pairing, index_edges
from ..search.sharing import SharedWorkspace, is_busy, probe_shared, set_busy, store_shared, tally
from ..search.space import Space, ascend, descend, enter_question, halted, note_hit, skip
from ..search.strain import weigh_strain
from ..search.symmetry import canonical, image, original
from ..search.tactics import FAILS, OPEN, SUCCEEDS, UNLIMITED, assess, without_dominated
from ..search.transposition import MISSING
from ..search.width import CELLS
from ..search.workspace import TableSize
from .threats import forcing

HOLDS, MAKER_WINS, PUT_OFF = range(3)
_MAKER_BREAKER, _REAL_GAME = 2, 4  # questions in the table, and one more with the attacker to move
_PROBES = 8  # replies tried for a pairing
_PROBE_STEPS = 150  # pairs tried after each of those
_LAST_STEPS = 2000  # and after the reply that is played, where a miss costs all the maker's moves
_CANDIDATES = 4  # replies looked up in the table and compared by their strain
_FIRST = 1 << 50  # a weight that no strain reaches


class Outcome(NamedTuple):
    """Who wins, the zone, and the breaker's move where he holds (none where any will do)."""

    verdict: int
    zone: Bits
    move: Move


class Reduced(NamedTuple):
    """A position without the edges that twin cells settle."""

    edge_count: int
    cells: Bits  # of those edges
    pairs: Bits  # the twins, which belong to any zone of the breaker's
    first: Bits  # the key in the table, and the symmetry that gives it
    second: Bits
    symmetry: int


@jit
def search(
    space: Space, stack: U64s, mine: Bits, theirs: Bits, attacking: bool, at_root: bool
) -> tuple[bool, Move]:
    """The real game: does the side to move succeed, and with which move (none if any will do)?"""
    if halted(space):
        return False, ZERO
    since = enter_question(space, attacking)
    weights, edges = stack, stack[CELLS:]
    seen = assess(space, edges, mine, theirs, attacking, UNLIMITED, True)
    if seen.verdict != OPEN:
        return seen.verdict == SUCCEEDS, seen.moves
    question = _REAL_GAME + attacking
    verdict, moves = probe_shared(space, seen.first, seen.second, question)
    if verdict != MISSING:
        note_hit(space, value_of(verdict == SUCCEEDS, attacking))
        return verdict == SUCCEEDS, original(space.images, seen.symmetry, moves)

    deeper = edges[seen.edge_count :]
    verdict, moves = forcing(space, mine, theirs, seen.moves, attacking, UNLIMITED)
    if verdict == OPEN and moves and (attacking or at_root):
        maker, breaker = (mine, theirs) if attacking else (theirs, mine)
        descend(space, ZERO)
        outcome = prove(
            space, deeper, space.lines, space.line_count, maker, breaker, attacking, ALL, False
        )
        ascend(space, value_of((outcome.verdict == HOLDS) != attacking, attacking))
        if outcome.verdict == HOLDS:
            verdict, moves = (FAILS, ZERO) if attacking else (SUCCEEDS, outcome.move)
    if verdict == OPEN:
        candidates = untried = without_dominated(edges, seen.edge_count, moves, deeper)
        weigh(edges, seen.edge_count, weights)
        verdict, moves = FAILS, ZERO
        while untried and verdict == FAILS and not halted(space):
            move = heaviest(weights, untried)
            if attacking:
                tally(space, mine, candidates, untried)
            descend(space, move)
            refuted, _ = search(space, stack[CELLS:], theirs, mine | move, not attacking, False)
            ascend(space, value_of(refuted, not attacking))
            if not refuted:
                verdict, moves = SUCCEEDS, move
            untried ^= move
        skip(space, untried)
    stored_move = image(space.images, seen.symmetry, moves)
    store_shared(space, seen.first, seen.second, question, verdict, stored_move, since)
    return verdict == SUCCEEDS, moves


@jit
def prove(
    space: Space,
    stack: U64s,
    lines: U64s,
    count: int,
    maker: Bits,
    breaker: Bits,
    making: bool,
    avoid: Bits,
    may_put_off: bool,
) -> Outcome:
    """Does the maker get one of the lines? `making` says that it is his move.

    The breaker's zone is best kept off `avoid`, the maker's other moves that are still unrefuted.
    """
    if halted(space):
        return Outcome(HOLDS, ZERO, ZERO)
    since = enter_question(space, making)
    weights, dominators, live = stack, stack[CELLS:], stack[2 * CELLS :]
    edges, deeper = live[count:], live[2 * count :]
    count, wins = keep_live(lines, count, maker, breaker, live, edges)
    if drop_lowest(wins) or (making and wins):
        return Outcome(MAKER_WINS, lowest(wins) | lowest(drop_lowest(wins)), ZERO)
    if wins:
        descend(space, wins)
        verdict, zone, _ = prove(space, deeper, live, count, maker, wins, True, avoid, False)
        ascend(space, value_of(verdict == MAKER_WINS, True))
        return Outcome(verdict, zone | wins, wins)
    threat = threat_chain(space, edges, count, ALL, 3)
    if making and threat:
        return Outcome(MAKER_WINS, threat, ZERO)

    position = reduced(space, live, edges, count, maker, dominators)
    count, cells, pairs, first, second, symmetry = position
    verdict, zone, move = look_up(space, position, making)
    if verdict != MISSING:
        return Outcome(verdict, zone, move)
    if may_put_off and is_busy(space, first, second):
        return Outcome(PUT_OFF, ZERO, ZERO)
    weigh_strain(live, edges, count, weights, deeper)
    moves, vital = undominated(dominators, cells), threat or cells
    tried = ZERO if making else moves & vital
    verdict, zone, move = probe_pairings(space, edges, count, weights, tried, making, avoid)
    if verdict == MISSING and not making:
        verdict, zone, move = _look_ahead(space, deeper, live, count, maker, weights, tried)
    if verdict != MISSING:
        return Outcome(HOLDS, zone | pairs, move)

    # The side to move fails once no move is `vital`, that is, inside every refutation's zone.
    best = free_threat(edges, count, dominators) if making else ZERO
    if best:
        moves = vital = best
    set_busy(space, first, second, True)
    failure = HOLDS if making else MAKER_WINS
    verdict, zone, put_off = failure, threat | best, ZERO
    while verdict == failure and moves & vital and not halted(space):
        unrefuted = moves & vital
        move = heaviest(weights, unrefuted & ~put_off or unrefuted)
        if making:
            tally(space, maker, moves, unrefuted)
            its_maker, block, avoid = maker | move, ZERO, unrefuted
        else:
            its_maker, block = maker, move
        descend(space, move)
        its = prove(
            space,
            deeper,
            live,
            count,
            its_maker,
            block,
            not making,
            avoid,
            _is_spare(making, move, put_off),
        )
        ascend(space, value_of((its.verdict == HOLDS) == making, not making))
        if its.verdict == PUT_OFF:
            put_off |= move
        elif its.verdict == failure:
            skip(space, unrefuted & ~its.zone & ~move)
            zone, vital = zone | its.zone, vital & its.zone & ~move
        else:
            skip(space, unrefuted ^ move)
            verdict, zone = its.verdict, its.zone | move
    set_busy(space, first, second, False)
    if verdict == failure:
        zone, move = zone | _stand_ins(dominators, vital, moves), ZERO

    result = (lsb(image(space.images, symmetry, move)) << 1) + verdict
    zone_image = image(space.images, symmetry, zone)
    store_shared(space, first, second, _MAKER_BREAKER + making, result, zone_image, since)
    return Outcome(verdict, zone | pairs if verdict == HOLDS else zone, move)


@jit(inline=True)
def _is_spare(making: bool, move: Move, put_off: Bits) -> bool:
    """May this move wait? All the maker's moves must be refuted, in any order."""
    return making and not move & put_off


@jit(inline=True)
def _stand_ins(dominators: U64s, skipped: Bits, moves: Bits) -> Bits:
    """A move that was skipped as dominated is refuted as its dominator was, with the two cells
    exchanged. So the zone must hold that dominator."""
    cells = ZERO
    while skipped:
        cells |= lowest(dominators[lsb(skipped)] & moves)
        skipped = drop_lowest(skipped)
    return cells


@jit
def look_up(space: Space, position: Reduced, making: bool) -> Outcome:
    """The outcome where no edge is left or the table has it, else the verdict MISSING."""
    count, _, pairs, first, second, symmetry = position
    if count == 0:
        return Outcome(HOLDS, pairs, ZERO)
    result, zone = probe_shared(space, first, second, _MAKER_BREAKER + making)
    if result == MISSING:
        return Outcome(MISSING, ZERO, ZERO)
    verdict, cell = result & 1, result >> 1
    note_hit(space, value_of((verdict == MAKER_WINS) == making, making))
    zone = original(space.images, symmetry, zone)
    move = original(space.images, symmetry, bit(cell)) if cell < CELLS else ZERO
    return Outcome(verdict, zone | pairs if verdict == HOLDS else zone, move)


@jit
def probe_pairings(
    space: Space, edges: U64s, count: int, weights: U64s, replies: Bits, making: bool, avoid: Bits
) -> Outcome:
    """Look for a pairing: as the position stands, or after each of the breaker's best replies."""
    if count > CELLS:
        return Outcome(MISSING, ZERO, ZERO)
    incident = edges[count:]
    unpaired = index_edges(edges, count, incident)
    if making:
        paired, cells = find_pairing(edges, incident, unpaired, ZERO, avoid, _LAST_STEPS)
        return Outcome(HOLDS if paired else MISSING, cells, ZERO)
    for _probe in range(_PROBES):
        if replies:
            reply = heaviest(weights, replies)
            descend(space, reply)
            enter_question(space, True)
            paired, cells = find_pairing(edges, incident, unpaired, reply, avoid, _PROBE_STEPS)
            ascend(space, DRAW if paired else ABSENT)
            if paired:
                return Outcome(HOLDS, cells | reply, reply)
            replies &= cells & ~reply  # any other reply leaves that conflict as it is
    return Outcome(MISSING, ZERO, ZERO)


@jit
def _look_ahead(
    space: Space, stack: U64s, lines: U64s, count: int, maker: Bits, weights: U64s, replies: Bits
) -> Outcome:
    """Find a reply that the table knows to hold, or else rank them by the strain they leave."""
    its_weights, dominators, live = stack, stack[CELLS:], stack[2 * CELLS :]
    edges, scratch = live[count:], live[2 * count :]
    for _candidate in range(_CANDIDATES):
        if replies:
            reply = heaviest(weights, replies)
            replies ^= reply
            descend(space, reply)
            enter_question(space, True)
            left, _ = keep_live(lines, count, maker, reply, live, edges)
            position = reduced(space, live, edges, left, maker, dominators)
            verdict, zone, _ = look_up(space, position, True)
            ascend(space, ABSENT if verdict == MISSING else value_of(verdict == MAKER_WINS, True))
            if verdict == HOLDS:
                return Outcome(HOLDS, zone | reply, reply)
            strain = weigh_strain(live, edges, position.edge_count, its_weights, scratch)
            weights[lsb(reply)] = _FIRST - strain
    return Outcome(MISSING, ZERO, ZERO)


@jit
def reduced(
    space: Space, live: U64s, edges: U64s, count: int, maker: Bits, dominators: U64s
) -> Reduced:
    """Pair off twins as `pairing` does, but remember which cells that took."""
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


def evaluate(workspace: SharedWorkspace, board: Board) -> tuple[int, Cell]:
    def ask(attacking: bool) -> tuple[bool, Move]:
        workspace.attacker = board.mine if attacking else board.theirs
        return workspace.run(search, board.mine, board.theirs, attacking, True)

    return value_from(board, ask)


@solver("game", "zones", unit=POSITION)
def zones(game: Game, budget: Budget, seed: int, *, table: TableSize = None) -> Result:
    """Pairing search in which one defence refutes every attack outside its cells."""
    return solved_by(evaluate, game, SharedWorkspace(board_of(game), budget, table, game.threads))
