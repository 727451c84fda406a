"""The depth-first search of `threats` and `pairing`, and how yes-or-no answers give a value.

With two outcomes instead of three, alpha-beta becomes: I succeed if some move makes them fail.
One node is one position entered, here or in the searches that this one calls.
"""

from collections.abc import Callable

from ...core.bits import ZERO
from ...core.jit import jit
from ...core.types import Bits, U64s
from ..problems.game import Game
from .blocking import maker_wins
from .board import DRAW, LOSS, WIN
from .needs import CELLS, heaviest, weigh
from .symmetry import image, original
from .tactics import (
    FAILS,
    OPEN,
    SUCCEEDS,
    UNLIMITED,
    counted_down,
    forcing,
    glance,
    without_dominated,
)
from .workspace import MISSING, NODES, Space, halted, recall, remember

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
) -> tuple[bool, Bits]:
    """Does the side to move succeed, and with which move (none where any will do)?"""
    if halted(space):
        return False, ZERO
    since = space.counters[NODES]
    space.counters[NODES] += 1
    weights, needs = stack, stack[CELLS:]
    sight = glance(space, needs, mine, theirs, attacking, moves_left, pairing)
    if sight.verdict != OPEN:
        return sight.verdict == SUCCEEDS, sight.moves
    question = _QUESTION + 2 * moves_left + attacking
    verdict, moves = recall(space, sight.first, sight.second, question)
    if verdict != MISSING:
        return verdict == SUCCEEDS, original(space.images, sight.symmetry, moves)

    deeper = needs[sight.need_count :]
    verdict, moves = forcing(space, mine, theirs, sight.moves, attacking, moves_left)
    if pairing and verdict == OPEN:
        moves = without_dominated(needs, sight.need_count, moves, deeper)
        if attacking and moves and moves_left == UNLIMITED:
            won, _ = maker_wins(space, deeper, space.lines, space.line_count, mine, theirs, True)
            moves = moves if won else ZERO
    if verdict == OPEN:
        weigh(needs, sight.need_count, weights)
        left = counted_down(moves_left, attacking)
        verdict, untried, moves = FAILS, moves, ZERO
        while untried and verdict == FAILS:
            move = heaviest(weights, untried)
            if not succeeds(
                space, stack[CELLS:], theirs, mine | move, not attacking, left, pairing
            )[0]:
                verdict, moves = SUCCEEDS, move
            untried ^= move
    stored_move = image(space.images, sight.symmetry, moves)
    remember(space, sight.first, sight.second, question, verdict, stored_move, since)
    return verdict == SUCCEEDS, moves


def value_from(game: Game, ask: Callable[[bool], tuple[bool, int]]) -> tuple[int, int]:
    """The value and a best move, from `ask(attacking)`: can I win, and if not, can I hold?"""
    value = WIN
    succeeded, move = ask(True)
    if not succeeded:
        # An extra mark never hurts, so whoever moves first on an empty board cannot lose.
        succeeded, move = ask(False) if game._mine | game._theirs else (True, 0)
        value = DRAW if succeeded else LOSS
    return value, move.bit_length() - 1 if move else game._busiest(game.moves)
