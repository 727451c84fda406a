"""A position as bitboards: the form in which solvers, levels and pictures read a `Game`.

0 1 2      A line is a word with k bits set: the top row of 3x3 is 0b000_000_111. A side's
3 4 5      marks are one word too, so it holds a line when `line & ~marks == 0`. An 8x8 board
6 7 8      has no spare bit for a guard column, which is why lines are masks and not shifts.
"""

import functools
from typing import NamedTuple

from ...core.types import Bits

MAX_CELLS = 128

Cell = int  # row * cols + col
Move = Bits  # the word with one cell in it


class Board(NamedTuple):
    """The marks of the side to move, those of the other side, and the cells left to play."""

    rows: int
    cols: int
    k: int
    mine: Bits
    theirs: Bits
    free: Bits  # none once the game is over

    @property
    def lines(self) -> tuple[Bits, ...]:
        return lines(self.rows, self.cols, self.k)

    @property
    def winning_cells(self) -> list[Cell]:
        """The cells of the winner's lines; none while nobody has won."""
        held = [line for line in self.lines if line & self.theirs == line]
        return sorted({cell for line in held for cell in cells_of(line)})

    @property
    def wins(self) -> Bits:
        """The cells that win at once."""
        return self._gaps(self.mine)

    @property
    def urgent(self) -> Bits:
        """The cells that win at once or, failing those, that stop the other side doing so."""
        return self.wins or self._gaps(self.theirs)

    def busiest(self, moves: list[Cell]) -> Cell:
        """The first of these cells among those on the most nearly finished live lines."""
        weights = dict.fromkeys(moves, 0)
        for line in self.lines:
            for marks, blockers in ((self.mine, self.theirs), (self.theirs, self.mine)):
                if not line & blockers:
                    for cell in cells_of(line & ~marks):
                        if cell in weights:
                            weights[cell] += 1 << (line & marks).bit_count()
        return max(moves, key=weights.__getitem__)

    def _gaps(self, marks: Bits) -> Bits:
        """The free cells that would each complete a line of these marks."""
        gaps, unmarked = 0, ~marks
        if marks.bit_count() >= self.k - 1:
            for line in self.lines:
                if (gap := line & unmarked).bit_count() == 1:
                    gaps |= gap
        return gaps & self.free


def cells_of(bits: Bits) -> list[Cell]:
    """The cells in a word, lowest first."""
    cells = []
    while bits:
        cells.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return cells


@functools.lru_cache(maxsize=64)
def lines(rows: int, cols: int, k: int) -> tuple[Bits, ...]:
    """Every k cells in a row. Lines that overlap along one row, column or diagonal are adjacent."""
    found = []
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        starts = [
            (row * right - col * down, row * cols + col)
            for row in range(rows - (k - 1) * down)
            for col in range(cols)
            if 0 <= col + (k - 1) * right < cols
        ]
        step = down * cols + right
        found += [sum(1 << start + i * step for i in range(k)) for _, start in sorted(starts)]
    return tuple(dict.fromkeys(found))
