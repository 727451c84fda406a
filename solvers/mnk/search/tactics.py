"""What can be told of a position without branching, for the searches that answer yes or no.

One side attacks, and the question is whether it can force a win within some number of moves. The
side to move succeeds if it attacks and can, or if it defends and the attacker cannot.
"""

from typing import NamedTuple

from ...core.bits import ZERO, drop_lowest, lowest, popcount
from ...core.jit import jit
from ...core.types import Bits, U64s
from .hypergraph import find_dominators, undominated
from .space import Space
from .symmetry import canonical

FAILS, SUCCEEDS, OPEN = 0, 1, 2
UNLIMITED = 64  # moves; it is never counted down


class Assessment(NamedTuple):
    """What is seen without search. `moves` are those left to try, or the one that succeeds."""

    verdict: int
    moves: Bits
    edge_count: int
    first: Bits  # the key in the table, and the symmetry that gives it
    second: Bits
    symmetry: int


@jit
def assess(
    space: Space,
    edges: U64s,
    mine: Bits,
    theirs: Bits,
    attacking: bool,
    moves_left: int,
    dead_cells: bool,
) -> Assessment:
    """List both sides' edges, and see wins and forced moves.

    A dead cell is on no live line. With `dead_cells` they are never played and the key shows
    them as taken by both sides, so positions that differ only there share an entry.
    """
    my_moves, their_moves = (moves_left, UNLIMITED) if attacking else (UNLIMITED, moves_left)
    my_count, wins, my_region = list_edges(space, edges, mine, theirs, my_moves)
    if wins:
        return _settled(SUCCEEDS, lowest(wins))
    their_count, losses, region = list_edges(space, edges[my_count:], theirs, mine, their_moves)
    if drop_lowest(losses) or (attacking and my_count == 0):
        return _settled(FAILS, ZERO)
    if not attacking and their_count == 0:
        return _settled(SUCCEEDS, ZERO)
    dead = ~(region | my_region) if dead_cells else ~space.board
    first, second, symmetry = canonical(space.images, mine | dead, theirs | dead)
    moves = losses or ~(mine | theirs | dead)
    return Assessment(OPEN, moves, my_count + their_count, first, second, symmetry)


@jit(inline=True)
def _settled(verdict: int, move: Bits) -> Assessment:
    return Assessment(verdict, move, 0, ZERO, ZERO, 0)


@jit
def list_edges(
    space: Space, edges: U64s, mine: Bits, theirs: Bits, moves_left: int
) -> tuple[int, Bits, Bits]:
    """How many of my lines can be made in time, the cells that complete one, and all they cover."""
    count, wins, region = 0, ZERO, ZERO
    for i in range(space.line_count):
        line = space.lines[i]
        edges[count] = edge = line & ~mine
        live = (line & theirs == 0) & (popcount(edge) <= moves_left)
        count += live
        region |= line if live else ZERO
        wins |= edge if live & (drop_lowest(edge) == 0) else ZERO
    return count, wins, region


@jit
def without_dominated(edges: U64s, count: int, moves: Bits, scratch: U64s) -> Bits:
    if not drop_lowest(moves):
        return moves
    return moves & undominated(scratch, find_dominators(edges, count, scratch))


@jit(inline=True)
def question_of(attacking: bool, moves_left: int) -> int:
    """Its number in the table. Those below 4 are the Maker-Breaker game's."""
    return 4 + 2 * moves_left + attacking
