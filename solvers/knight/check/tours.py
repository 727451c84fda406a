"""Is it a tour? Is it true that there is none? Nothing here is shared with a solver's search."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import WrongAnswer, shown
from ...interface import Verified
from ..problems import Tour
from ..squares import Square, Squares, is_jump, label
from .published import has_tour

_SEARCH_NODES = 5_000
_BLOCK = 2**15  # squares checked at a time, which then stay in the cache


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


def _legal_length(indexes: NDArray[np.int32], area: int, cols: int) -> int:
    """How many squares come before the first that is off the board or out of reach."""
    for first in range(0, len(indexes), _BLOCK):
        block = indexes[first : first + _BLOCK + 1]
        row = block // cols
        col = block - row * cols
        faulty = block.view(np.uint32) >= area  # so is a negative one
        faulty[1:] |= abs((row[1:] - row[:-1]) * (col[1:] - col[:-1])) != 2
        if faulty.any():
            return first + int(faulty.argmax())
    return len(indexes)


def _sound_length(indexes: NDArray[np.int32], area: int, cols: int) -> int:
    """Likewise, and before the first that is repeated."""
    legal, seen = indexes[: _legal_length(indexes, area, cols)], np.zeros(area, np.bool_)
    blocks = [legal[first : first + _BLOCK] for first in range(0, len(legal), _BLOCK)]
    for block in blocks:
        seen[block.astype(np.intp)] = True
    if np.count_nonzero(seen) < len(legal):
        seen[:] = False
        for number, block in enumerate(blocks):
            is_new = np.zeros(len(block), np.bool_)
            is_new[np.unique(block, return_index=True)[1]] = True
            is_new &= ~seen[block]
            if not is_new.all():
                return number * _BLOCK + int(is_new.argmin())
            seen[block] = True
    return len(legal)


def check_path(tour: Squares, rows: int, cols: int, first_number: int) -> None:
    """Raise the first fault, unless these squares cover the board by knight's moves."""
    area, flat = rows * cols, tour.indexes
    sound = _sound_length(flat, area, cols)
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


def check_tour(problem: Tour, tour: Squares) -> None:
    check_path(tour, problem.rows, problem.cols, 1)
    check_ends(problem, tour, 1)


def check_ends(problem: Tour, tour: Squares, first_number: int) -> None:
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
    if not has_tour(problem):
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
