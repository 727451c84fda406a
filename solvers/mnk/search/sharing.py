"""One search on several threads, and how far it has come.

All threads run the same search on one table. Each marks the positions that it is in as busy, and
puts off a move into a busy position until it has no other (Weill's ABDADA). There are no locks: a
lost mark only costs time, and an entry that two threads wrote at once fails its checksum.
"""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from ...core.bits import ZERO, popcount
from ...core.jit import jit
from ...core.rng import mix
from ...core.types import Bits, i64, u64
from ...runtime.budget import Budget, report_progress
from ...runtime.trace import TRACED
from ..problems.board import MAX_CELLS, Board
from .space import COUNTERS, MAX_NODES, NODES, VACANCIES, Space
from .transposition import MISSING, probe, store
from .workspace import NO_LIMIT, TableSize, Workspace

_SOLO_NODES = 2000  # a search this short is not worth a thread
_MARKS = 1024
_RESULT_BITS = 9
_TALLIES = MAX_CELLS + 2  # counters: for each number of marks of the attacker, and one more
_REPORT_SECONDS = 0.2


@jit(inline=True)
def _checksum(first: Bits, second: Bits, question: int, cells: Bits) -> int:
    return i64(mix(mix(mix(first) + second + u64(question)) + cells) >> 32)


@jit
def probe_shared(space: Space, first: Bits, second: Bits, question: int) -> tuple[int, Bits]:
    stored, cells = probe(space, first, second, question)
    if stored == MISSING or stored >> _RESULT_BITS != _checksum(first, second, question, cells):
        return MISSING, ZERO
    return stored & (1 << _RESULT_BITS) - 1, cells


@jit
def store_shared(
    space: Space, first: Bits, second: Bits, question: int, result: int, cells: Bits, since: int
) -> None:
    sealed = _checksum(first, second, question, cells) << _RESULT_BITS | result
    store(space, first, second, question, sealed, cells, since)


@jit(inline=True)
def _mark(first: Bits, second: Bits) -> tuple[int, Bits]:
    mark = mix(mix(first) + second)
    return i64(mark) & _MARKS - 1, mark


@jit(inline=True)
def is_busy(space: Space, first: Bits, second: Bits) -> bool:
    place, mark = _mark(first, second)
    return bool(space.busy[place] == mark)


@jit(inline=True)
def set_busy(space: Space, first: Bits, second: Bits, busy: bool) -> None:
    place, mark = _mark(first, second)
    space.busy[place] = mark if busy else ZERO


@jit(inline=True)
def tally(space: Space, attacker: Bits, moves: Bits, unrefuted: Bits) -> None:
    """Say how many of the attacker's moves here are still to be refuted, for the progress line."""
    tallies = space.counters[COUNTERS + popcount(attacker) :]
    tallies[0], tallies[1] = popcount(moves) << 8 | popcount(unrefuted), 0


def _share_refuted(tallies: list[int]) -> float:
    """Of the attacker's moves, counting the part done of the one that is being searched."""
    if not tallies or not tallies[0]:
        return 0.0
    moves, unrefuted = divmod(tallies[0], 256)
    return (moves - unrefuted + _share_refuted(tallies[1:])) / moves


class SharedWorkspace(Workspace):
    """A workspace whose longer searches run on threads, while the caller reports their progress."""

    def __init__(self, board: Board, budget: Budget, table: TableSize, threads: int) -> None:
        super().__init__(board, budget, table)
        self.attacker = board.mine  # whose moves are being refuted
        self.alone = TRACED  # keep to the caller's thread
        self.watcher: Callable[[int, float], None] | None = None  # of the nodes and share refuted
        self._threads = threads
        self._counters = np.concatenate([self._counters, np.zeros(_TALLIES, np.int64)])
        self._busy = np.zeros(_MARKS, self.width.dtype)

    def _search(self, kernel: Callable[..., Any], space: Space, arguments: tuple[int, ...]) -> Any:
        counters = self._counters
        if self.alone:
            return super()._search(kernel, space, arguments)
        if counters[NODES] < _SOLO_NODES:
            counters[MAX_NODES] = _SOLO_NODES
            found = super()._search(kernel, space, arguments)
            counters[MAX_NODES] = NO_LIMIT
            if counters[NODES] < _SOLO_NODES:
                return found

        own = np.zeros((self._threads, len(counters)), np.int64)
        own[:, MAX_NODES], own[:, VACANCIES] = NO_LIMIT, counters[VACANCIES] // len(own) + 1
        with ThreadPoolExecutor(len(own)) as pool:
            try:
                searches = {
                    pool.submit(
                        kernel, space._replace(counters=its), np.empty_like(self._stack), *arguments
                    ): its
                    for its in own
                }
                while not (ended := wait(searches, _REPORT_SECONDS, FIRST_COMPLETED).done):
                    tallies = own[:, COUNTERS + self.attacker.bit_count() :].tolist()
                    refuted = max(map(_share_refuted, tallies))
                    report_progress(self.budget, int(1000 * refuted), 1000)
                    if self.watcher:
                        self.watcher(self.nodes + int(own[:, NODES].sum()), refuted)
            finally:
                own[:, MAX_NODES] = 0  # halts the others
        first = ended.pop()
        counters[NODES] += own[:, NODES].sum()
        filled = searches[first][VACANCIES] <= 0
        counters[VACANCIES] = 0 if filled else max(1, own[:, VACANCIES].sum())
        return first.result()
