"""Proof-number search: always work on the part of the tree that is nearest to being settled.

A position's proof number estimates how many leaves must still be settled to show that the side
to move succeeds, and its disproof number to show that it fails. This is Nagai's depth-first form,
which keeps the numbers in the table and stays in a subtree until they pass a limit. It knows all
that `pairing` can see without searching. One node is one position entered, again or anew.
"""

from ...core.bits import ZERO, bit, lsb
from ...core.jit import jit
from ...core.types import Bits, U64s, i64
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ...runtime.trace import ABSENT
from ..problems.board import Board
from ..problems.game import Game, board_of
from ..search.answers import solved_by, value_from
from ..search.board import POSITION, value_of
from ..search.hypergraph import heaviest, keep_live, weigh
from ..search.space import Space, ascend, descend, enter_question, halted, note_hit
from ..search.symmetry import image, original
from ..search.tactics import OPEN, SUCCEEDS, UNLIMITED, assess, without_dominated
from ..search.transposition import MISSING, probe, store
from ..search.width import CELLS
from ..search.workspace import TableSize, Workspace
from .pairing import below_erdos_selfridge, can_be_paired, pair_off_twins
from .threats import forcing

_WIDTH = 21  # bits of each number in an entry
NEVER = 2**_WIDTH - 1  # the proof number of what is disproved
_QUESTION = 1  # and 2 when attacking


@jit
def search(
    space: Space,
    stack: U64s,
    mine: Bits,
    theirs: Bits,
    attacking: bool,
    proof_limit: int,
    disproof_limit: int,
) -> tuple[int, int, Bits]:
    """The proof and disproof numbers once either reaches its limit, and a move that succeeds."""
    since = enter_question(space, attacking)
    cells, proofs, disproofs = stack, stack[CELLS:], stack[2 * CELLS :]
    deeper = stack[3 * CELLS :]
    weights, edges = deeper, deeper[CELLS:]
    seen = assess(space, edges, mine, theirs, attacking, UNLIMITED, True)
    if seen.verdict != OPEN:
        return (0, NEVER, seen.moves) if seen.verdict == SUCCEEDS else (NEVER, 0, ZERO)
    stored, moves = probe(space, seen.first, seen.second, _QUESTION + attacking)
    if stored == MISSING:
        verdict, moves = _examine(
            space, edges, seen.edge_count, mine, theirs, seen.moves, attacking
        )
        proof, disproof = (0, NEVER) if verdict == SUCCEEDS else (1, 1) if moves else (NEVER, 0)
    else:
        moves = original(space.images, seen.symmetry, moves)
        proof, disproof = _unpacked(stored)
        note_hit(space, _value(proof, disproof, attacking))

    if proof and disproof:
        weigh(edges, seen.edge_count, weights)
        count, unlisted = 0, moves
        while unlisted:
            move = heaviest(weights, unlisted)
            cells[count] = lsb(move)
            proofs[count], disproofs[count] = 1, 1 + count
            if stored != MISSING:
                known = _known(space, edges, theirs, mine | move, not attacking)
                if known != MISSING:
                    proofs[count], disproofs[count] = _unpacked(known)
            count += 1
            unlisted ^= move
        while True:
            proof, disproof, best, runner_up = _combine(proofs, disproofs, count)
            move = bit(i64(cells[best]))
            if proof >= proof_limit or disproof >= disproof_limit or halted(space):
                break
            # Well past the runner-up, or two close rivals would be entered in turn too often.
            its_disproof_limit = min(proof_limit, 2 * runner_up + 1)
            its_proof_limit = disproof_limit - disproof + i64(proofs[best])
            descend(space, move)
            proofs[best], disproofs[best], _ = search(
                space,
                deeper,
                theirs,
                mine | move,
                not attacking,
                its_proof_limit,
                its_disproof_limit,
            )
            ascend(space, _value(i64(proofs[best]), i64(disproofs[best]), not attacking))
        moves = move if proof == 0 else moves
    numbers, kept = _packed(proof, disproof), image(space.images, seen.symmetry, moves)
    store(space, seen.first, seen.second, _QUESTION + attacking, numbers, kept, since)
    return proof, disproof, moves if proof == 0 else ZERO


@jit
def _examine(
    space: Space, edges: U64s, count: int, mine: Bits, theirs: Bits, moves: Bits, attacking: bool
) -> tuple[int, Bits]:
    """The verdict and the moves worth trying in a position seen for the first time."""
    scratch = edges[count:]
    verdict, moves = forcing(space, mine, theirs, moves, attacking, UNLIMITED)
    if verdict != OPEN:
        return verdict, moves
    if attacking and _is_blocked(space, scratch, mine, theirs):
        return OPEN, ZERO
    return OPEN, without_dominated(edges, count, moves, scratch)


@jit(inline=True)
def _is_blocked(space: Space, scratch: U64s, mine: Bits, theirs: Bits) -> bool:
    dominators, live = scratch, scratch[CELLS:]
    edges = live[space.line_count :]
    count, _ = keep_live(space.lines, space.line_count, mine, theirs, live, edges)
    count, _ = pair_off_twins(live, edges, count, dominators)
    return below_erdos_selfridge(edges, count) or can_be_paired(edges, count, edges[count:])


@jit
def _known(space: Space, scratch: U64s, mine: Bits, theirs: Bits, attacking: bool) -> int:
    """A position's two numbers as the table holds them, or MISSING."""
    seen = assess(space, scratch, mine, theirs, attacking, UNLIMITED, True)
    if seen.verdict != OPEN:
        return _packed(0, NEVER) if seen.verdict == SUCCEEDS else _packed(NEVER, 0)
    return probe(space, seen.first, seen.second, _QUESTION + attacking)[0]


@jit(inline=True)
def _combine(proofs: U64s, disproofs: U64s, count: int) -> tuple[int, int, int, int]:
    """A position's numbers from its children's, the child to work on, and the next best's number.

    I succeed if any child fails, and fail if all succeed. Adding up their proof numbers would
    count shared positions many times over, so it takes the largest, and one for each other.
    """
    best, least, runner_up, largest, unproved = 0, NEVER, NEVER, 0, 0
    for child in range(count):
        disproof = i64(disproofs[child])
        if disproof < least:
            best, least, runner_up = child, disproof, least
        elif disproof < runner_up:
            runner_up = disproof
        largest = max(largest, i64(proofs[child]))
        unproved += proofs[child] != 0
    if least == 0:
        return 0, NEVER, best, runner_up
    return least, min(largest + max(0, unproved - 1), NEVER - 1), best, runner_up


@jit
def _packed(proof: int, disproof: int) -> int:
    return proof << _WIDTH | disproof


@jit
def _unpacked(numbers: int) -> tuple[int, int]:
    return numbers >> _WIDTH, numbers & NEVER


@jit
def _value(proof: int, disproof: int, attacking: bool) -> int:
    """For the trace: a node that is left unsettled has none."""
    return ABSENT if proof and disproof else value_of(proof == 0, attacking)


def ask(workspace: Workspace, mine: Bits, theirs: Bits, attacking: bool) -> tuple[bool, Bits]:
    proof, _, move = workspace.run(search, mine, theirs, attacking, NEVER, NEVER)
    return proof == 0, move


def _evaluate(workspace: Workspace, board: Board) -> tuple[int, int]:
    return value_from(board, lambda attacking: ask(workspace, board.mine, board.theirs, attacking))


@solver("game", "proof-number", unit=POSITION)
def proof_number(game: Game, budget: Budget, seed: int, *, table: TableSize = None) -> Result:
    """Best-first search that goes where a proof is nearest."""
    return solved_by(_evaluate, game, Workspace(board_of(game), budget, table))
