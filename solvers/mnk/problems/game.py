"""A position of an m,n,k game, and the form of its answer."""

import functools
from typing import NamedTuple

from ...core.grid import MAX_SQUARES
from ...errors import InputError
from ...interface import Keys
from ...io import parse
from ...problem import Problem
from ..search.board import cells_of, lines
from .position import fit, read_rows, side_to_move

VALUES = ("loss", "draw", "win")


class Verdict(NamedTuple):
    """A position's value for the side to move, and a move that keeps it (None once it is over)."""

    value: str
    move: int | None


class Game(Problem):
    """The value and a best move of a position where `k` or more in a row win.

    `position` is text such as "x../.o./...". Without a `board` it gives the size, else that is
    3x3. When the counts are equal x moves, unless `to_move` is "o". Cells are numbered by rows.
    """

    task = "game"

    rows: int
    cols: int
    k: int
    to_move: str
    winner: str | None
    _mine: int  # the marks of the side to move, as a bitboard
    _theirs: int
    _free: int  # no cell is free once the game is over

    def __init__(
        self, board: object = None, k: object = 3, position: object = None, to_move: object = None
    ) -> None:
        text_rows = [] if position is None else read_rows(position)
        if board is None:
            board = (len(text_rows), len(text_rows[0])) if len(text_rows) > 1 else (3, 3)
        rows, cols = parse.board(board, MAX_SQUARES)
        self._set(rows=rows, cols=cols, k=parse.integer("k", k, 1, MAX_SQUARES))
        cells = fit(text_rows, rows, cols)
        x, o = (sum(1 << i for i, mark in enumerate(cells) if mark == side) for side in "xo")
        side = side_to_move(x, o, self._lines, to_move)
        self._place(side, *((x, o) if side == "x" else (o, x)))

    def _place(self, side: str, mine: int, theirs: int) -> None:
        lost = any(line & theirs == line for line in self._lines)
        free = 0 if lost else (1 << self.size) - 1 & ~(mine | theirs)
        winner = _other(side) if lost else None
        self._set(to_move=side, winner=winner, _mine=mine, _theirs=theirs, _free=free)

    @property
    def size(self) -> int:
        return self.rows * self.cols

    @property
    def cells(self) -> str:
        """One character a cell: `x`, `o` or `.`."""
        marks = "." + self.to_move + _other(self.to_move)
        return "".join(
            marks[(self._mine >> cell & 1) + 2 * (self._theirs >> cell & 1)]
            for cell in range(self.size)
        )

    @property
    def position(self) -> str:
        """The cells with `/` between the rows."""
        cells = self.cells
        return "/".join(cells[i : i + self.cols] for i in range(0, self.size, self.cols))

    @property
    def moves(self) -> list[int]:
        """The free cells in order; none once the game is over."""
        return list(cells_of(self._free))

    @property
    def _winning_cells(self) -> list[int]:
        """The cells of the winner's lines; none while nobody has won."""
        held = [line for line in self._lines if line & self._theirs == line]
        return sorted({cell for line in held for cell in cells_of(line)})

    def after(self, move: int) -> "Game":
        """The position once the side to move has taken this cell."""
        cell = parse.integer("the move", move, 0, self.size - 1)
        if not self._free >> cell & 1:
            raise InputError(f"cell {cell} is taken" if self._free else "the game is over")
        following = object.__new__(Game)
        following._set(rows=self.rows, cols=self.cols, k=self.k)
        following._place(_other(self.to_move), self._theirs, self._mine | 1 << cell)
        return following

    @functools.cached_property
    def name(self) -> str:
        words = [f"{self.rows}x{self.cols} k={self.k}"]
        if self._mine | self._theirs:
            words.append(self.position.replace("/", "|"))
        if self.to_move == "o" and self._mine.bit_count() == self._theirs.bit_count():
            words.append("o to move")
        return " ".join(words)

    @property
    def _keys(self) -> Keys:
        keys = {"board": f"{self.rows}x{self.cols}", "k": self.k}
        if self._mine | self._theirs or self.to_move == "o":
            keys |= {"position": self.position, "to_move": self.to_move}
        return keys

    @property
    def _lines(self) -> tuple[int, ...]:
        return lines(self.rows, self.cols, self.k)

    @functools.cached_property
    def _wins(self) -> int:
        """The cells that win at once."""
        return self._completing(self._mine)

    @functools.cached_property
    def _urgent(self) -> int:
        """The cells that win at once or, failing those, that stop the other side doing so."""
        return self._wins or self._completing(self._theirs)

    def _busiest(self, moves: list[int]) -> int:
        """The first of these cells among those on the most nearly finished live lines."""
        weights = dict.fromkeys(moves, 0)
        for line in self._lines:
            for marks, blockers in ((self._mine, self._theirs), (self._theirs, self._mine)):
                if not line & blockers:
                    for cell in cells_of(line & ~marks):
                        if cell in weights:
                            weights[cell] += 1 << (line & marks).bit_count()
        return max(moves, key=weights.__getitem__)

    def _completing(self, marks: int) -> int:
        gaps = {line & ~marks for line in self._lines}
        return sum(gap for gap in gaps if gap.bit_count() == 1) & self._free


def _other(side: str) -> str:
    return "o" if side == "x" else "x"
