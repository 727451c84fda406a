"""Is it a tour? Is it true that there is none? Nothing here is shared with a solver's search."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from ...core.jit import jit
from ...core.planes import get_cell, new_plane, set_cell
from ...core.types import I32s, U64s, i64, u64
from ...errors import WrongAnswer, shown
from ...interface import Verified
from ..existence import obstacle
from ..problems import Tour
from ..squares import Square, Squares, is_jump, label

_SEARCH_NODES = 5_000


def as_squares(answer: Any, rows: int, cols: int) -> Squares:
    """Any sequence of (row, col) on the board, in the compact form."""
    if isinstance(answer, Squares) and answer.cols == cols:
        return Squares(np.ascontiguousarray(answer.indexes, np.int32), cols)
    try:
        if isinstance(answer, Iterator):
            answer = list(islice(answer, rows * cols + 1))
        pairs = np.asarray(answer)
    except Exception:  # whatever a stranger's object raises
        pairs = np.empty(0)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.dtype.kind not in "iu":
        raise WrongAnswer(f"a tour is a list of (row, col) in whole numbers, not {shown(answer)}")
    down, across = pairs.T
    if len(pairs) and (pairs.min() < 0 or down.max() >= rows or across.max() >= cols):
        outside = pairs[((pairs < 0) | (pairs >= (rows, cols))).any(axis=1).argmax()]
        raise WrongAnswer(f"the square {label(outside)} is off the {rows}x{cols} board")
    flat = down.astype(np.int32)
    flat *= cols
    return Squares(np.add(flat, across, out=flat, casting="unsafe"), cols)


@jit
def _sound_length(flat: I32s, length: int, area: int, cols: int, seen: U64s) -> int:
    """How many squares come before the first that is off the board, repeated or out of reach."""
    last_row = last_col = 0
    for index in range(length):
        square = flat[index]
        if not 0 <= square < area or get_cell(seen, 0, square, 0):
            return index
        row = i64(u64(square) // u64(cols))
        col = square - row * cols
        if index and abs((row - last_row) * (col - last_col)) != 2:
            return index
        set_cell(seen, 0, square, 0)
        last_row, last_col = row, col
    return length


def _check_path(tour: Squares, rows: int, cols: int, first_number: int) -> None:
    """Raise the first fault, unless these squares cover the board by knight's moves."""
    area, flat = rows * cols, tour.indexes
    sound = _sound_length(flat, len(flat), area, cols, new_plane(area, 1))
    if sound < len(flat):
        square, number = tour[sound], sound + first_number
        if not 0 <= flat[sound] < area:
            raise WrongAnswer(f"the square {label(square)} is off the {rows}x{cols} board")
        if len(earlier := np.flatnonzero(flat[:sound] == flat[sound])):
            raise WrongAnswer(
                f"the square {label(square)} is repeated, "
                f"as number {earlier[0] + first_number} and number {number}"
            )
        raise WrongAnswer(
            f"illegal jump from number {number - 1} at {label(tour[sound - 1])} "
            f"to number {number} at {label(square)}"
        )
    if sound < area:
        visited = np.zeros(area, np.bool_)
        visited[flat] = True
        missing = label(divmod(int(visited.argmin()), cols))
        raise WrongAnswer(f"the square {missing} is missing: it visits {sound:,} of {area:,}")


def check_tour(problem: Tour, tour: Squares, first_number: int = 1) -> None:
    _check_path(tour, problem.rows, problem.cols, first_number)
    for index, square in enumerate(problem.played):
        if tour[index] != square:
            place = f"has number {index + first_number}" if index else "starts"
            raise WrongAnswer(f"it {place} at {label(tour[index])} instead of {label(square)}")
    if problem.closed and not is_jump(tour[-1], tour[0]):
        raise WrongAnswer(
            f"it is not closed: no move leads from {label(tour[-1])} back to {label(tour[0])}"
        )


def check_no_tour(problem: Tour) -> Verified:
    """A fresh start is judged by the known rules, and a partial tour by a short search."""
    if obstacle(problem.rows, problem.cols, problem.start, problem.closed):
        return "published"
    finishes = len(problem.played) == 1 or _can_finish(problem)
    if finishes:
        raise WrongAnswer("it says that there is no such tour, but there is one")
    return "none" if finishes is None else "certificate"


def _can_finish(problem: Tour) -> bool | None:
    """Whether the played squares begin a tour; None if that takes too long to tell."""
    board = [(row, col) for row in range(problem.rows) for col in range(problem.cols)]
    near = {square: {other for other in board if is_jump(square, other)} for square in board}
    last_colour = (sum(problem.start) + problem.size - 1) % 2
    ends: Iterable[Square] = near[problem.start] if problem.closed else board
    ends = {square for square in ends if sum(square) % 2 == last_colour}
    nodes = 0

    def search(at: Square, free: set[Square]) -> bool | None:
        nonlocal nodes
        if not free:
            return at in ends
        if (nodes := nodes + 1) > _SEARCH_NODES:
            return None
        ways = {square: len(near[square] & free) + (square in near[at]) for square in free}
        last = [square for square in free if ways[square] < 2]
        if len(last) > 1 or not all(ways.values()) or set(last or free).isdisjoint(ends):
            return False
        for square in sorted(near[at] & free, key=lambda square: (ways[square], square)):
            if (outcome := search(square, free - {square})) is not False:
                return outcome
        return False

    return search(problem.played[-1], set(board) - set(problem.played))
