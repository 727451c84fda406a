"""Threat search: the table search, with forced moves seen before any other is tried.

A threat is a move that leaves a line one mark short. The other side has one reply to it, so a
search of threats alone is narrow and can look far. If I have a sequence of them that wins, I play
it. If they would have one after a pass, only the moves that spoil it are worth trying.

The value comes from two questions, "can I force a win?" and "can they?". With two outcomes instead
of three, alpha-beta becomes: I succeed if some move makes them fail. All images of a position share
one entry of the table, and the cell on the most nearly finished lines is tried first.

One node is one position entered, or one threat with its forced reply.
"""

from ...core.bits import ALL, ZERO, drop_lowest, lowest, lsb
from ...core.jit import jit
from ...core.types import Bits, U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ...runtime.trace import ABSENT
from ..problems.board import Board, Cell, Move
from ..problems.game import Game, board_of
from ..search.answers import solved_by, value_from
from ..search.board import LOSS, POSITION, gaps_through, value_of
from ..search.hypergraph import heaviest, short_edges, weigh
from ..search.space import Space, ascend, descend, enter_question, halted, note_hit, skip
from ..search.symmetry import image, original
from ..search.tactics import FAILS, OPEN, SUCCEEDS, UNLIMITED, assess, question_of
from ..search.transposition import MISSING, probe, store
from ..search.width import CELLS, ROW
from ..search.workspace import TableSize, Workspace

LONGEST = 8  # moves of the threatening side in one sequence


@jit
def search(
    space: Space, stack: U64s, mine: Bits, theirs: Bits, attacking: bool
) -> tuple[bool, Move]:
    """Does the side to move succeed, and with which move (none where any will do)?"""
    if halted(space):
        return False, ZERO
    since = enter_question(space, attacking)
    weights, edges = stack, stack[CELLS:]
    seen = assess(space, edges, mine, theirs, attacking, UNLIMITED, False)
    if seen.verdict != OPEN:
        return seen.verdict == SUCCEEDS, seen.moves
    question = question_of(attacking, UNLIMITED)
    verdict, moves = probe(space, seen.first, seen.second, question)
    if verdict != MISSING:
        note_hit(space, value_of(verdict == SUCCEEDS, attacking))
        return verdict == SUCCEEDS, original(space.images, seen.symmetry, moves)

    verdict, moves = forcing(space, mine, theirs, seen.moves, attacking, UNLIMITED)
    if verdict == OPEN:
        weigh(edges, seen.edge_count, weights)
        verdict, untried, moves = FAILS, moves, ZERO
        while untried and verdict == FAILS:
            move = heaviest(weights, untried)
            descend(space, move)
            refuted, _ = search(space, stack[CELLS:], theirs, mine | move, not attacking)
            ascend(space, value_of(refuted, not attacking))
            if not refuted:
                verdict, moves = SUCCEEDS, move
            untried ^= move
        skip(space, untried)
    stored_move = image(space.images, seen.symmetry, moves)
    store(space, seen.first, seen.second, question, verdict, stored_move, since)
    return verdict == SUCCEEDS, moves


@jit
def forcing(
    space: Space, mine: Bits, theirs: Bits, moves: Bits, attacking: bool, moves_left: int
) -> tuple[int, Bits]:
    """The verdict and moves once both sides' threat sequences are known.

    If they would have one after a pass, only a move in its zone can help.
    """
    if not drop_lowest(moves):
        return OPEN, moves
    longest = min(moves_left, LONGEST)
    move, _ = winning_sequence(space, mine, theirs, ALL, longest if attacking else LONGEST)
    if move:
        return SUCCEEDS, move
    move, zone = winning_sequence(space, theirs, mine, ALL, LONGEST if attacking else longest)
    return OPEN, moves & zone if move else moves


@jit
def winning_sequence(
    space: Space, mine: Bits, theirs: Bits, near: Bits, moves_left: int
) -> tuple[Bits, Bits]:
    """The first move of a sequence that starts in `near`, or none, and the sequence's zone.

    The zone holds every cell where one more mark of theirs could spoil it: the cells that it
    uses, and those that would give them a threat on the way. I must have no win in one move.
    Each threat builds on the one before, so a sequence can be missed, but one found is real.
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


def _evaluate(workspace: Workspace, board: Board) -> tuple[int, Cell]:
    def ask(attacking: bool) -> tuple[bool, Move]:
        return workspace.run(search, board.mine, board.theirs, attacking)

    return value_from(board, ask)


@solver("game", "threats", unit=POSITION)
def threats(game: Game, budget: Budget, seed: int, *, table: TableSize = None) -> Result:
    """Search with a table, forced moves, symmetry, and the likeliest move first."""
    return solved_by(_evaluate, game, Workspace(board_of(game), budget, table))
