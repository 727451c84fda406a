"""The two questions: find a tour, and count the tours."""

import hashlib
import itertools
import re
from collections.abc import Iterable

from ..errors import InputError, shown
from ..io import parse
from ..problem import Problem
from ..upward import upward
from .squares import Square, is_jump, label, labels, parse_square

MAX_SQUARES = 400_000_000
MAX_PLAYED_BOARD = 144
MAX_THREADS = 256


class _OnBoard(Problem):
    rows: int
    cols: int
    closed: bool

    @property
    def size(self) -> int:
        return self.rows * self.cols

    @property
    def _title(self) -> str:
        return f"{self.rows}x{self.cols}" + " closed" * self.closed


class Tour(_OnBoard):
    """Find a tour of a board such as "8x8" from `start`; a closed one ends a move from its start.

    `played` is the squares so far, as pairs or text such as "a1 b3 c5", which the tour must
    begin with. As an attribute it always holds at least the start.
    """

    task = "tour"

    start: Square
    played: tuple[Square, ...]

    def __init__(
        self,
        board: object = "8x8",
        start: object = None,
        closed: object = False,
        played: object = None,
    ) -> None:
        rows, cols = parse.board(board, MAX_SQUARES)
        squares = _played(played, rows, cols)
        # Where any square starts a tour, the corner does.
        first = squares[0] if squares else (0, 0)
        if start is not None:
            first = parse_square("start", start, rows, cols)
        if squares and squares[0] != first:
            raise InputError(
                f"the start is {label(first)}, but the played squares begin at {label(squares[0])}"
            )
        self._set(rows=rows, cols=cols, closed=parse.boolean("closed", closed))
        self._set(start=first, played=squares or (first,))

    @property
    def name(self) -> str:
        name = f"{self._title} from {label(self.start)}"
        if len(self.played) == 1:
            return name
        code = hashlib.sha256(labels(self.played).encode()).hexdigest()[:8]
        return f"{name} after {len(self.played)} ({code})"

    def _repr_svg_(self) -> str | None:
        """The board with the squares played so far, for a notebook."""
        return upward(Tour).svg(self)


class Count(_OnBoard):
    """Count the tours of a board: open ones as directed paths, from `start` or from anywhere,
    and closed ones as undirected cycles, whatever the start."""

    task = "count"

    start: Square | None
    threads: int

    def __init__(
        self,
        board: object = "5x5",
        start: object = None,
        closed: object = False,
        threads: object = 1,
    ) -> None:
        rows, cols = parse.board(board, MAX_SQUARES)
        first = None if start is None else parse_square("start", start, rows, cols)
        self._set(rows=rows, cols=cols, closed=parse.boolean("closed", closed))
        self._set(start=None if self.closed else first)
        self._set(threads=parse.integer("threads", threads, 1, MAX_THREADS))

    @property
    def name(self) -> str:
        start = f" from {label(self.start)}" if self.start else ""
        return self._title + start + f" on {self.threads} threads" * (self.threads > 1)


def _played(value: object, rows: int, cols: int) -> tuple[Square, ...]:
    if value is None:
        return ()
    if isinstance(value, str):
        value = re.findall(r"-?\d+\s*,\s*-?\d+|[^\s,;()\[\]>→-]+", value[:10_000])
    if not isinstance(value, Iterable):
        raise InputError(f"played must be squares such as 'a1 b3' or '0,0 2,1', not {shown(value)}")
    given = list(itertools.islice(value, MAX_PLAYED_BOARD + 1))
    if len(given) > 1 and rows * cols > MAX_PLAYED_BOARD:
        raise InputError(
            f"a partial tour can be continued on at most {MAX_PLAYED_BOARD} squares, "
            f"and a {rows}x{cols} board has {rows * cols:,}"
        )
    squares = tuple(parse_square("the played square", item, rows, cols) for item in given)
    for index, square in enumerate(squares):
        if square in squares[:index]:
            raise InputError(f"the square {shown(given[index])} is played twice")
        if index and not is_jump(squares[index - 1], square):
            raise InputError(
                f"the played {shown(given[index - 1])} to {shown(given[index])} is no knight's move"
            )
    return squares
