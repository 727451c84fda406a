"""Plain backtracking, by recursion: try each move, and take it back when it leads nowhere.

The time is exponential in the area. A node is one placement of the knight, the first included.
`iterative` visits exactly the same nodes.
"""

from ...core.bits import drop_lowest, has, lowest, lsb
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.trace import note
from ...core.types import Bits, I32s, U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Count, Tour
from ..search.backtracking import count_tours, find_tour
from ..search.moves import PLACEMENT, note_placed, one_word, open_moves, target_of
from ..squares import Index


@jit
def find(
    targets: U64s, square: Index, free: Bits, ends: Bits, path: I32s, flag: Flag
) -> tuple[bool, int]:
    """Can the knight cover `free` and stop on one of `ends`? Also gives the nodes."""
    path[0] = square
    note_placed(targets, square, free)
    if not free:
        return has(ends, square), 1
    nodes = 1
    moves = open_moves(targets, square, free)
    while moves and not stopped(flag):
        target = target_of(targets, square, lsb(moves))
        moves = drop_lowest(moves)
        found, visited = find(targets, lsb(target), free ^ target, ends, path[1:], flag)
        nodes += visited
        if found:
            return True, nodes
        note("backtrack", lsb(target))
    return False, nodes


@jit
def count(attacks: U64s, square: Index, free: Bits, ends: Bits, flag: Flag) -> tuple[int, int]:
    """In how many ways can it? Every move gets its turn, so their order does not matter."""
    note("node", square)
    moves = attacks[square] & free
    if not moves:
        return int(not free and has(ends, square)), 1
    tours, nodes = 0, 1
    while moves and not stopped(flag):
        found, visited = count(attacks, lsb(moves), free ^ lowest(moves), ends, flag)
        note("backtrack", lsb(moves))
        moves = drop_lowest(moves)
        tours += found
        nodes += visited
    return tours, nodes


@solver("tour", "recursive", limits=one_word, unit=PLACEMENT)
def recursive_tour(problem: Tour, budget: Budget, seed: int) -> Result:
    """Plain backtracking by recursion: try each move, undo it at a dead end."""
    return find_tour(find, problem, budget)


@solver("count", "recursive", limits=one_word, unit=PLACEMENT)
def recursive_count(problem: Count, budget: Budget, seed: int) -> Result:
    """Plain backtracking through every path of the knight, by recursion."""
    return count_tours(count, problem, budget)
