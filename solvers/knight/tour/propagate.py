"""Choose links instead of moves, and follow up all that each choice forces.

Every square needs two links, and the path's two ends one each. A square with no link to spare
takes all it has, a satisfied one drops the rest, and a link that would close a loop is dropped.
Only when nothing is forced does the search guess, at the square that has caused most trouble so
far for its number of options. It tries each possible last square under an allowance of nodes
that doubles every round, so one hard case cannot hide an easy one.

It is complete, and exponential at worst. A node is one guess, or one try of a last square.
"""

import numpy as np
from numpy.typing import NDArray

from ...core.bits import drop_lowest, has, lsb, popcount
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.trace import TRACED, note
from ...core.types import I16s, I64s, U8s, u64
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..existence import obstacle
from ..problems import Tour
from ..search.links import Links, follow
from ..search.moves import DOWN, MOVES, RIGHT, Move, begin, move_of, opposite, ranked, step
from ..squares import Index, Square, Squares

MAX_SQUARES = 400

# A square's role in the path that is asked for.
SKIP, PASS, MAY_END, START = range(4)
Roles = NDArray[np.uint8]

# A state is four numbers a square: its undecided links, its chosen ones, how many more it
# needs, and the other end of the stretch of path that ends on it. The links to go come last.
OPTIONS, CHOSEN, NEED, MATE = range(4)
TO_GO = 0
FAILED, FOUND, UNDECIDED = range(3)


@jit
def _record(state: I16s, square: Index) -> I16s:
    return state[4 * square :]


@jit
def _drop(state: I16s, square: Index, move: Move, other: Index, todo: I16s) -> None:
    """Strike a link off both squares' options, and put them on the list, whose length is first."""
    _record(state, square)[OPTIONS] &= ~(1 << move)
    _record(state, other)[OPTIONS] &= ~(1 << opposite(move))
    todo[todo[0] + 1], todo[todo[0] + 2] = square, other
    todo[0] += 2


@jit(inline=True)
def _join(state: I16s, area: int, cols: int, one: Index, other: Index, todo: I16s) -> None:
    """Make two squares the ends of one stretch, which only the very last link may close."""
    _record(state, one)[MATE], _record(state, other)[MATE] = other, one
    options = u64(_record(state, one)[OPTIONS] if _record(state, area)[TO_GO] > 1 else 0)
    while options:
        move = lsb(options)
        options = drop_lowest(options)
        if one + step(move, cols) == other:
            _drop(state, one, move, other, todo)


@jit(inline=True)
def _choose(state: I16s, area: int, cols: int, square: Index, move: Move, todo: I16s) -> None:
    other = square + step(move, cols)
    note("wall", square, other)
    _drop(state, square, move, other, todo)
    _record(state, square)[CHOSEN] |= 1 << move
    _record(state, other)[CHOSEN] |= 1 << opposite(move)
    _record(state, square)[NEED] -= 1
    _record(state, other)[NEED] -= 1
    _record(state, area)[TO_GO] -= 1
    _join(state, area, cols, _record(state, square)[MATE], _record(state, other)[MATE], todo)


@jit
def _settle(state: I16s, area: int, cols: int, todo: I16s, trouble: I64s) -> bool:
    """Do all that is forced. False when some square cannot get its links."""
    while todo[0]:
        square = todo[todo[0]]
        todo[0] -= 1
        options, need = u64(_record(state, square)[OPTIONS]), _record(state, square)[NEED]
        if popcount(options) < need:
            trouble[square] += 1
            todo[0] = 0
            return False
        if options and (need == 0 or need == popcount(options)):
            move = lsb(options)
            other = square + step(move, cols)
            if need and _record(state, other)[NEED]:
                _choose(state, area, cols, square, move, todo)
            else:
                _drop(state, square, move, other, todo)
    return True


@jit
def _guess(state: I16s, area: int, cols: int, trouble: I64s) -> tuple[Index, Move]:
    """The most pressing square, and its link to the neighbour with the fewest to spare."""
    square, weight, ways = 0, 0, 1
    for candidate in range(area):
        if not _record(state, candidate)[OPTIONS]:
            continue
        options = popcount(u64(_record(state, candidate)[OPTIONS]))
        if trouble[candidate] * ways > weight * options:
            square, weight, ways = candidate, trouble[candidate], options
    best = ranked(9, 0)
    for move in range(8):
        if has(u64(_record(state, square)[OPTIONS]), move):
            other = _record(state, square + step(move, cols))
            best = min(best, ranked(popcount(u64(other[OPTIONS])) - other[NEED], move))
    return square, move_of(best)


@jit
def _note_undone(state: I16s, kept: I16s, area: int, cols: int) -> None:
    """For a trace: the links that a state has beyond those of an earlier one."""
    for square in range(area):
        undone = u64(_record(state, square)[CHOSEN] & ~_record(kept, square)[CHOSEN])
        for move in range(4):  # each link is seen from one of its ends
            if has(undone, move):
                note("wall-closed", square, square + step(move, cols))


@jit
def _search(
    state: I16s, area: int, cols: int, todo: I16s, trouble: I64s, allowance: int, flag: Flag
) -> tuple[int, int]:
    """The outcome and the nodes. A guess works on a copy of the state, which lies behind it."""
    size, nodes = 4 * area + 1, 1
    while _settle(state, area, cols, todo, trouble):
        if _record(state, area)[TO_GO] == 0:
            return FOUND, nodes
        if nodes > allowance or stopped(flag):
            return UNDECIDED, nodes
        square, move = _guess(state, area, cols, trouble)
        note("node", square, square + step(move, cols))
        copy = state[size:]
        for index in range(size):
            copy[index] = state[index]
        _choose(copy, area, cols, square, move, todo)
        outcome, spent = _search(copy, area, cols, todo, trouble, allowance - nodes, flag)
        nodes += spent
        if outcome == FOUND:
            for index in range(size):
                state[index] = copy[index]
        elif TRACED:
            _note_undone(copy, state, area, cols)
        if outcome != FAILED:
            return outcome, nodes
        _drop(state, square, move, square + step(move, cols), todo)
    return FAILED, nodes


@jit
def _set_up(state: I16s, roles: U8s, rows: int, cols: int, last: Index, todo: I16s) -> bool:
    """The state before any choice. False when the colours rule out this last square."""
    area, first, needed, balance = rows * cols, 0, 0, 0
    todo[0] = area
    for square in range(area):
        row, col = divmod(square, cols)
        need = 0 if roles[square] == SKIP else 2 - (roles[square] == START) - (square == last)
        options = 0
        for move in range(8):
            if need and 0 <= row + DOWN[move] < rows and 0 <= col + RIGHT[move] < cols:
                options |= (roles[square + step(move, cols)] != SKIP) << move
        record = _record(state, square)
        record[OPTIONS], record[CHOSEN], record[NEED], record[MATE] = options, 0, need, square
        todo[square + 1] = square
        first = square if roles[square] == START else first
        needed += need
        balance += need if (row + col) & 1 else -need  # a link has one end on each colour
    _record(state, area)[TO_GO] = needed // 2
    _join(state, area, cols, first, last, todo)
    return balance == 0


@jit
def _try_ends(
    state: I16s, roles: U8s, rows: int, cols: int, todo: I16s, trouble: I64s, flag: Flag
) -> tuple[Index, int]:
    """The last square of the path that was found, or -1, and the nodes."""
    area, nodes = rows * cols, 0
    allowance, hopeful = area, True
    for square in range(area):
        trouble[square] = 1
    while hopeful and not stopped(flag):
        hopeful = False
        for last in range(area):
            if roles[last] == MAY_END and _set_up(state, roles, rows, cols, last, todo):
                note("node", last)
                outcome, spent = _search(state, area, cols, todo, trouble, allowance, flag)
                nodes += spent
                if outcome == FOUND:
                    return last, nodes
                if TRACED:
                    blank = state[4 * area + 1 :]
                    _set_up(blank, roles, rows, cols, last, todo)
                    _note_undone(state, blank, area, cols)
                hopeful |= outcome == UNDECIDED
                roles[last] = MAY_END if outcome == UNDECIDED else PASS
        allowance *= 2
    return -1, nodes


def find_links(roles: Roles, flag: Flag) -> tuple[Links | None, Index, int]:
    """A path from START through all but SKIP to one that MAY_END: its links, end and nodes."""
    (rows, cols), area = roles.shape, roles.size
    state = np.empty((area + 1) * (4 * area + 1), np.int16)
    todo, trouble = np.empty(9 * area + 1, np.int16), np.empty(area, np.int64)
    last, nodes = _try_ends(state, roles.copy(), rows, cols, todo, trouble, flag)
    links = state[CHOSEN : 4 * area : 4].astype(np.uint8).reshape(rows, cols)
    return links if last >= 0 else None, last, nodes


def tour_roles(rows: int, cols: int, start: Square, closed: bool) -> Roles:
    """The roles in a tour of the whole board."""
    roles = np.full((rows, cols), PASS if closed else MAY_END, np.uint8)
    for down, right in MOVES if closed else ():
        if 0 <= start[0] + down < rows and 0 <= start[1] + right < cols:
            roles[start[0] + down, start[1] + right] = MAY_END
    roles[start] = START
    return roles


def _limits(problem: Tour) -> str | None:
    return f"it takes boards of up to {MAX_SQUARES} squares" if problem.size > MAX_SQUARES else None


@solver("tour", "propagate", limits=_limits, unit="guessed link")
def propagate(problem: Tour, budget: Budget, seed: int) -> Result:
    """Guess which squares are linked, and follow all that each guess forces."""
    rows, cols, played = problem.rows, problem.cols, problem.played
    if reason := obstacle(rows, cols, problem.start, problem.closed):
        return Result("impossible", message=reason)
    tour, roles = begin(problem), tour_roles(rows, cols, problem.start, problem.closed)
    if len(played) == problem.size and (roles[played[-1]] == MAY_END or not problem.closed):
        return Result(answer=Squares(tour, cols))
    roles.put(tour[: len(played)], SKIP)
    roles[played[-1]] = START
    links, tour[-1], nodes = find_links(roles, budget.flag)
    if links is None:
        kind = "closed tour" if problem.closed else "tour"
        return Result("impossible", nodes=nodes, message=f"no {kind} begins with these squares")
    follow(links, tour[len(played) - 1 :], budget.flag)
    return Result(answer=Squares(tour, cols), nodes=nodes)
