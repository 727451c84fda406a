"""The depth-first search of `threats` and `pairing`, and how yes-or-no answers give a value.

With two outcomes instead of three, alpha-beta becomes: I succeed if some move makes them fail.
One node is one position entered, here or in the searches that this one calls.
"""

from collections.abc import Callable

from ...core.bits import ZERO
from ...core.jit import jit
from ...core.trace import note
from ...core.types import Bits, U64s
from ..problems.board import Board, Cell, Move, cells_of
from .board import DRAW, LOSS, WIN, value_of
from .hypergraph import CELLS, heaviest, weigh
from .maker_breaker import maker_wins
from .space import Space, ascend, descend, enter_question, halted, note_hit, skip
from .symmetry import image, original
from .tactics import (
    FAILS,
    OPEN,
    SUCCEEDS,
    UNLIMITED,
    assess,
    counted_down,
    forcing,
    without_dominated,
)
from .transposition import MISSING, probe, store

_QUESTION = 4  # the first of two for each number of moves left


@jit
def succeeds(
    space: Space,
    stack: U64s,
    mine: Bits,
    theirs: Bits,
    attacking: bool,
    moves_left: int,
    pairing: bool,
) -> tuple[bool, Move]:
    """Does the side to move succeed, and with which move (none where any will do)?"""
    if halted(space):
        return False, ZERO
    since = enter_question(space, attacking)
    weights, edges = stack, stack[CELLS:]
    seen = assess(space, edges, mine, theirs, attacking, moves_left, pairing)
    if seen.verdict != OPEN:
        return seen.verdict == SUCCEEDS, seen.moves
    question = _QUESTION + 2 * moves_left + attacking
    verdict, moves = probe(space, seen.first, seen.second, question)
    if verdict != MISSING:
        note_hit(space, value_of(verdict == SUCCEEDS, attacking))
        return verdict == SUCCEEDS, original(space.images, seen.symmetry, moves)

    deeper = edges[seen.edge_count :]
    verdict, moves = forcing(space, mine, theirs, seen.moves, attacking, moves_left)
    if pairing and verdict == OPEN:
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
            refuted, _ = succeeds(
                space, stack[CELLS:], theirs, mine | move, not attacking, left, pairing
            )
            ascend(space, value_of(refuted, not attacking))
            if not refuted:
                verdict, moves = SUCCEEDS, move
            untried ^= move
        skip(space, untried)
    stored_move = image(space.images, seen.symmetry, moves)
    store(space, seen.first, seen.second, question, verdict, stored_move, since)
    return verdict == SUCCEEDS, moves


def value_from(board: Board, ask: Callable[[bool], tuple[bool, Move]]) -> tuple[int, Cell]:
    """The value and a best move, from `ask(attacking)`: can I win, and if not, can I hold?"""
    won, move = ask(True)
    value = WIN if won else DRAW
    note("backtrack", depth=0, value=value)
    # An extra mark never hurts, so whoever moves first on an empty board cannot lose.
    if not won and board.mine | board.theirs:
        held, move = ask(False)
        value = DRAW if held else LOSS
        note("backtrack", depth=0, value=value)
    return value, move.bit_length() - 1 if move else board.busiest(cells_of(board.free))
