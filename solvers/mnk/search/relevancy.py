"""The Maker-Breaker search of `zones`, in which every result comes with its relevancy zone.

The breaker's zone holds the cells that his defence uses: he would still hold if the maker had
every other free cell. So once one move is refuted, so is each move outside that zone. The maker's
zone is the same the other way round, and the breaker need only try the moves inside it.

One node is one position entered: one that is searched, one that is only probed for a pairing or
in the table, or one threat with its forced reply.
"""

from typing import NamedTuple

from ...core.bits import ALL, ZERO, bit, drop_lowest, lowest, lsb
from ...core.jit import jit
from ...core.types import Bits, U64s
from ...runtime.trace import ABSENT
from ..problems.board import Move
from .board import DRAW, value_of
from .hypergraph import CELLS, heaviest, undominated
from .maker_breaker import free_threat, keep_live
from .pairings import MAX_EDGES, find_pairing, index_edges
from .reductions import Reduced, reduced, threat_chain
from .sharing import is_busy, probe_shared, set_busy, store_shared, tally
from .space import Space, ascend, descend, enter_question, halted, note_hit, skip
from .strain import weigh_strain
from .symmetry import image, original
from .transposition import MISSING

HOLDS, MAKER_WINS, PUT_OFF = range(3)
_QUESTION = 2  # and 3 with the maker to move
_PROBES = 8  # replies tried for a pairing
_CANDIDATES = 4  # replies looked up in the table and compared by their strain
_FIRST = 1 << 50  # a weight that no strain reaches


class Proof(NamedTuple):
    """Who wins, the zone, and the breaker's move where he holds (none where any will do)."""

    verdict: int
    zone: Bits
    move: Move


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
) -> Proof:
    """Does the maker get one of the lines? `making` says that it is his move.

    The breaker's zone is best kept off `avoid`, the maker's other moves that are still unrefuted.
    """
    if halted(space):
        return Proof(HOLDS, ZERO, ZERO)
    since = enter_question(space, making)
    weights, dominators, live = stack, stack[CELLS:], stack[2 * CELLS :]
    edges, deeper = live[count:], live[2 * count :]
    count, wins = keep_live(lines, count, maker, breaker, live, edges)
    if drop_lowest(wins) or (making and wins):
        return Proof(MAKER_WINS, lowest(wins) | lowest(drop_lowest(wins)), ZERO)
    if wins:
        descend(space, wins)
        verdict, zone, _ = prove(space, deeper, live, count, maker, wins, True, avoid, False)
        ascend(space, value_of(verdict == MAKER_WINS, True))
        return Proof(verdict, zone | wins, wins)
    threat = threat_chain(space, edges, count, ALL, 3)
    if making and threat:
        return Proof(MAKER_WINS, threat, ZERO)

    position = reduced(space, live, edges, count, maker, dominators)
    count, cells, pairs, first, second, symmetry = position
    verdict, zone, move = _look_up(space, position, making)
    if verdict != MISSING:
        return Proof(verdict, zone, move)
    if may_put_off and is_busy(space, first, second):
        return Proof(PUT_OFF, ZERO, ZERO)
    weigh_strain(live, edges, count, weights, deeper)
    moves, vital = undominated(dominators, cells), threat or cells
    tried = ZERO if making else moves & vital
    verdict, zone, move = _probe_pairings(space, edges, count, weights, tried, making, avoid)
    if verdict == MISSING and not making:
        verdict, zone, move = _look_ahead(space, deeper, live, count, maker, weights, tried)
    if verdict != MISSING:
        return Proof(HOLDS, zone | pairs, move)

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
    store_shared(space, first, second, _QUESTION + making, result, zone_image, since)
    return Proof(verdict, zone | pairs if verdict == HOLDS else zone, move)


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
def _look_up(space: Space, position: Reduced, making: bool) -> Proof:
    """The proof where no edge is left or the table has it, else the verdict MISSING."""
    count, _, pairs, first, second, symmetry = position
    if count == 0:
        return Proof(HOLDS, pairs, ZERO)
    result, zone = probe_shared(space, first, second, _QUESTION + making)
    if result == MISSING:
        return Proof(MISSING, ZERO, ZERO)
    verdict, cell = result & 1, result >> 1
    note_hit(space, value_of((verdict == MAKER_WINS) == making, making))
    zone = original(space.images, symmetry, zone)
    move = original(space.images, symmetry, bit(cell)) if cell < CELLS else ZERO
    return Proof(verdict, zone | pairs if verdict == HOLDS else zone, move)


@jit
def _probe_pairings(
    space: Space, edges: U64s, count: int, weights: U64s, replies: Bits, making: bool, avoid: Bits
) -> Proof:
    """Look for a pairing: as the position stands, or after each of the breaker's best replies."""
    if count > MAX_EDGES:
        return Proof(MISSING, ZERO, ZERO)
    incident = edges[count:]
    unpaired = index_edges(edges, count, incident)
    if making:
        paired, cells = find_pairing(edges, incident, unpaired, ZERO, avoid)
        return Proof(HOLDS if paired else MISSING, cells, ZERO)
    for _probe in range(_PROBES):
        if replies:
            reply = heaviest(weights, replies)
            descend(space, reply)
            enter_question(space, True)
            paired, cells = find_pairing(edges, incident, unpaired, reply, avoid)
            ascend(space, DRAW if paired else ABSENT)
            if paired:
                return Proof(HOLDS, cells | reply, reply)
            replies &= cells & ~reply  # any other reply leaves that conflict as it is
    return Proof(MISSING, ZERO, ZERO)


@jit
def _look_ahead(
    space: Space, stack: U64s, lines: U64s, count: int, maker: Bits, weights: U64s, replies: Bits
) -> Proof:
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
            verdict, zone, _ = _look_up(space, position, True)
            ascend(space, ABSENT if verdict == MISSING else value_of(verdict == MAKER_WINS, True))
            if verdict == HOLDS:
                return Proof(HOLDS, zone | reply, reply)
            strain = weigh_strain(live, edges, position.edge_count, its_weights, scratch)
            weights[lsb(reply)] = _FIRST - strain
    return Proof(MISSING, ZERO, ZERO)
