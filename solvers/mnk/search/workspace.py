"""The memory of one solve, and the loop that gives a search as large a table as it needs.

When the table is half full the search halts, the table grows, and the search starts again and
finds its earlier results there. The sizes depend on the limits alone, so node counts are the same
on every machine.
"""

import functools
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np

from ...io import parse
from ...runtime.budget import Budget
from ...runtime.trace import ABSENT, TRACED
from ..problems.board import Board
from .board import line_array, lines_through
from .space import DEPTH, LAST_CELL, MAX_NODES, NODES, VACANCIES, Space
from .symmetry import images
from .transposition import (
    BUCKET,
    DEFAULT_TABLE_BYTES,
    ENTRY,
    FIRST_TABLE_BYTES,
    costly,
    enlarged,
    insert,
)
from .width import width_of

NO_LIMIT = 2**62

# A solver's parameter: the bytes that its table may grow to, such as "16M".
TableSize = Annotated[int | None, functools.partial(parse.byte_size, least="1K")]


class Halted(Exception):
    """The time or the nodes ran out before a search ended."""


class Workspace:
    """Every search run in a workspace shares the table and the node count."""

    _space: Space | None = None

    def __init__(self, board: Board, budget: Budget, table: TableSize = None) -> None:
        self.budget, self._most_bytes = budget, table
        shape = (board.rows, board.cols, board.k)
        self._lines, self._through = line_array(*shape), lines_through(*shape)
        self.width = width = width_of(board.rows * board.cols)
        self._board = width.word((1 << board.rows * board.cols) - 1)
        self._images = images(board.rows, board.cols)
        frame_words = 3 * len(self._lines) + 4 * width.cells
        self._stack = np.empty((board.free.bit_count() + 3) * frame_words, width.dtype)
        self._table = self._first_table()
        self._busy = self._table[:0].copy()
        self._counters = np.array([0, NO_LIMIT, self._capacity // 2, 0, 0], np.int64)

    @property
    def nodes(self) -> int:
        return int(self._counters[NODES])

    def allow(self, nodes: int) -> None:
        """Halt after about this many more nodes."""
        self._counters[MAX_NODES] = min(self.nodes + nodes, NO_LIMIT)

    def go_on_with(self, budget: Budget) -> None:
        """Search under another budget, with what the table has learnt."""
        self.budget, self._space = budget, None

    def forget(self) -> None:
        """Give the table's memory back."""
        self._table, self._space = self._first_table(), None
        self._counters[VACANCIES] = self._capacity // 2

    def entries(self, least_nodes: int) -> Any:
        """What the table knows of the positions that took this many nodes."""
        return costly(self._table, least_nodes)

    def restore(self, entries: Any) -> None:
        """Begin with the `entries` of an earlier workspace."""
        counters, count = self._counters, len(entries) // ENTRY
        while self._capacity // 2 <= count and counters[VACANCIES] != NO_LIMIT:
            self._grow()
        insert(entries, self._table, self.width)
        if counters[VACANCIES] != NO_LIMIT:
            counters[VACANCIES] = self._capacity // 2 - count

    def run(self, kernel: Callable[..., Any], *arguments: Any) -> Any:
        """`kernel(space, stack, *arguments)`, in as large a table as it needs. Raises Halted."""
        counters, kernel = self._counters, self.width.kernel(kernel)
        while True:
            found = self._search(kernel, self._space or self._new_space(), arguments)
            if self.budget.expired or counters[NODES] >= counters[MAX_NODES]:
                raise Halted
            if counters[VACANCIES] > 0:
                return found
            self._space = None  # which lets go of the old table
            self._grow()

    def _first_table(self) -> Any:
        size = min(FIRST_TABLE_BYTES, 1 << (self._most_bytes or NO_LIMIT).bit_length() - 1)
        return np.zeros(size // self.width.dtype.itemsize, self.width.dtype)

    def _new_space(self) -> Space:
        self._space = Space(
            self._board,
            self._lines,
            len(self._lines),
            self._through,
            self._images,
            self._table,
            len(self._table) // BUCKET - 1,
            self._counters,
            self.budget.flag,
            self._busy,
        )
        return self._space

    def _search(self, kernel: Callable[..., Any], space: Space, arguments: tuple[int, ...]) -> Any:
        if TRACED:
            self._counters[DEPTH], self._counters[LAST_CELL] = 0, ABSENT
        return kernel(space, self._stack, *arguments)

    @property
    def _capacity(self) -> int:
        return len(self._table) // ENTRY

    def _grow(self) -> None:
        """Up to four times the size. At the limit, new entries replace cheaper ones instead."""
        old, limit = self._table, self.budget.memory_bytes
        most = self._most_bytes or limit or DEFAULT_TABLE_BYTES
        if limit:  # both tables exist for a moment
            most = min(most, limit - old.nbytes - self._stack.nbytes)
        factor = next((factor for factor in (4, 2) if factor * old.nbytes <= most), None)
        if factor is None:
            self._counters[VACANCIES] = NO_LIMIT
            return
        self.budget.reserve(factor * old.nbytes)
        before, self._table = self._capacity, enlarged(old, factor, self.width)
        self._counters[VACANCIES] = (self._capacity - before) // 2
