"""Threat sequences: wins in which every move threatens to complete a line.

The other side has one reply to each, so the search is narrow and can look far. It follows only
threats that build on the one before, so it may miss a sequence, but one that it finds is real.
One node is one threat with its forced reply.
"""

from ...core.bits import ZERO, drop_lowest, lowest, lsb
from ...core.jit import jit
from ...core.types import Bits, U64s
from ...runtime.trace import ABSENT
from .board import LOSS, ROW, gaps_through
from .hypergraph import short_edges
from .space import Space, ascend, descend, enter_question

LONGEST = 8  # moves of the threatening side


@jit
def winning_sequence(
    space: Space, mine: Bits, theirs: Bits, near: Bits, moves_left: int
) -> tuple[Bits, Bits]:
    """The first move of a sequence that starts in `near`, or none, and the sequence's zone.

    The zone holds every cell where one more mark of theirs could spoil it: the cells that it
    uses, and those that would give them a threat on the way. I must have no win in one move.
    """
    _, threats = short_edges(space.lines, space.line_count, mine, theirs)
    if moves_left < 2 or not threats:
        return ZERO, ZERO
    must_block, counters = short_edges(space.lines, space.line_count, theirs, mine)
    if drop_lowest(must_block):
        return ZERO, ZERO
    if must_block:
        threats &= must_block

    untried = threats
    while untried:
        move = lowest(untried)
        gaps = gaps_through(space.through, mine | move, lsb(move)) & ~theirs
        if drop_lowest(gaps):  # two threats at once
            return move, move | gaps | counters
        untried ^= move

    untried = threats & (near | must_block) if moves_left > 2 else ZERO
    while untried:
        move = lowest(untried)
        reply = gaps_through(space.through, mine | move, lsb(move)) & ~theirs
        onward = _in_line_with(space.through, lsb(move), theirs | reply)
        onward |= near if must_block else ZERO
        descend(space, move)
        enter_question(space, False)
        found, zone = winning_sequence(space, mine | move, theirs | reply, onward, moves_left - 1)
        ascend(space, LOSS if found else ABSENT)
        if found:
            return move, move | reply | zone | counters
        untried ^= move
    return ZERO, ZERO


@jit(inline=True)
def _in_line_with(through: U64s, cell: int, theirs: Bits) -> Bits:
    """The cells that share a live line with this one."""
    cells, index = ZERO, cell * ROW
    while through[index]:
        cells |= ZERO if through[index] & theirs else through[index]
        index += 1
    return cells
