"""`pairing` with relevancy zones, a deeper search for pairings, and probing (Hsu et al. 2020).

The search of the real game is that of `prover`. What is new is the Maker-Breaker search that it
asks first, `relevancy`, where nearly all the work on a drawn board is done. It can share that work
among threads, and then its node count varies from run to run.
"""

from ...core.bits import ALL, ZERO
from ...core.jit import jit
from ...core.types import Bits, U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems.board import Board, Cell, Move
from ..problems.game import Game, board_of
from ..search.answers import solved_by
from ..search.board import POSITION, value_of
from ..search.hypergraph import CELLS, heaviest, weigh
from ..search.prover import value_from
from ..search.relevancy import HOLDS, prove
from ..search.sharing import SharedWorkspace, probe_shared, store_shared, tally
from ..search.space import Space, ascend, descend, enter_question, halted, note_hit, skip
from ..search.symmetry import image, original
from ..search.tactics import FAILS, OPEN, SUCCEEDS, UNLIMITED, assess, forcing, without_dominated
from ..search.transposition import MISSING
from ..search.workspace import TableSize

_QUESTION = 4  # and 5 when attacking


@jit
def search(
    space: Space, stack: U64s, mine: Bits, theirs: Bits, attacking: bool, at_root: bool
) -> tuple[bool, Move]:
    """Does the side to move succeed, and with which move (none where any will do)?"""
    if halted(space):
        return False, ZERO
    since = enter_question(space, attacking)
    weights, edges = stack, stack[CELLS:]
    seen = assess(space, edges, mine, theirs, attacking, UNLIMITED, True)
    if seen.verdict != OPEN:
        return seen.verdict == SUCCEEDS, seen.moves
    verdict, moves = probe_shared(space, seen.first, seen.second, _QUESTION + attacking)
    if verdict != MISSING:
        note_hit(space, value_of(verdict == SUCCEEDS, attacking))
        return verdict == SUCCEEDS, original(space.images, seen.symmetry, moves)

    deeper = edges[seen.edge_count :]
    verdict, moves = forcing(space, mine, theirs, seen.moves, attacking, UNLIMITED)
    if verdict == OPEN and moves and (attacking or at_root):
        maker, breaker = (mine, theirs) if attacking else (theirs, mine)
        descend(space, ZERO)
        proof = prove(
            space, deeper, space.lines, space.line_count, maker, breaker, attacking, ALL, False
        )
        ascend(space, value_of((proof.verdict == HOLDS) != attacking, attacking))
        if proof.verdict == HOLDS:
            verdict, moves = (FAILS, ZERO) if attacking else (SUCCEEDS, proof.move)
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
    store_shared(space, seen.first, seen.second, _QUESTION + attacking, verdict, stored_move, since)
    return verdict == SUCCEEDS, moves


def _evaluate(workspace: SharedWorkspace, board: Board) -> tuple[int, Cell]:
    def ask(attacking: bool) -> tuple[bool, Move]:
        workspace.attacker = board.mine if attacking else board.theirs
        return workspace.run(search, board.mine, board.theirs, attacking, True)

    return value_from(board, ask)


@solver("game", "zones", unit=POSITION)
def zones(game: Game, budget: Budget, seed: int, *, table: TableSize = None) -> Result:
    """Pairing search in which one defence refutes every attack outside its cells."""
    return solved_by(_evaluate, game, SharedWorkspace(board_of(game), budget, table, game.threads))
