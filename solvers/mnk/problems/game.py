"""A position of an m,n,k game, and the form of its answer."""

import functools
import numbers
from typing import NamedTuple

from ...errors import InputError, WrongAnswer, shown
from ...interface import Keys
from ...io import parse
from ...problem import Problem
from .. import drawing
from .board import MAX_CELLS, Board, Cell, cells_of, lines
from .position import fit, side_to_move
from .typed import USUAL_SHAPE, read_rows

VALUES = ("loss", "draw", "win")
MAX_THREADS = 256


class Verdict(NamedTuple):
    """A position's value for the side to move, and a move that keeps it (None once it is over)."""

    value: str
    move: int | None


class Game(Problem):
    """The value and a best move of a position where `k` or more in a row win.

    `position` is text such as "x../.o./...". Without a `board` it gives the size, else that is
    3x3. When the counts are equal x moves, unless `to_move` is "o". Cells are numbered by rows.
    The solver `zones` can share its work among `threads`.
    """

    task = "game"

    rows: int
    cols: int
    k: int
    to_move: str
    winner: str | None
    threads: int
    _board: Board

    def __init__(
        self,
        board: object = None,
        k: object = 3,
        position: object = None,
        to_move: object = None,
        threads: object = 1,
    ) -> None:
        shape = None if board is None else parse.board(board, MAX_CELLS)
        text_rows = () if position is None else read_rows(position, shape)
        typed = (len(text_rows), len(text_rows[0])) if len(text_rows) > 1 else USUAL_SHAPE
        rows, cols = shape or parse.board(typed, MAX_CELLS)
        self._set(rows=rows, cols=cols, k=parse.integer("k", k, 1, MAX_CELLS))
        self._set(threads=parse.integer("threads", threads, 1, MAX_THREADS))
        cells = fit(text_rows, rows, cols)
        x, o = (sum(1 << i for i, mark in enumerate(cells) if mark == side) for side in "xo")
        side = side_to_move(x, o, lines(rows, cols, self.k), to_move)
        self._place(side, *((x, o) if side == "x" else (o, x)))

    def _place(self, side: str, mine: int, theirs: int) -> None:
        rows, cols, k = self.rows, self.cols, self.k
        lost = 0 in map((~theirs).__and__, lines(rows, cols, k))  # a line with no cell missing
        free = 0 if lost else (1 << rows * cols) - 1 & ~(mine | theirs)
        board = Board._make((rows, cols, k, mine, theirs, free))
        vars(self).update(to_move=side, winner=_other(side) if lost else None, _board=board)

    @property
    def size(self) -> int:
        return self.rows * self.cols

    @property
    def cells(self) -> str:
        """One character a cell: `x`, `o` or `.`."""
        marks = "." + self.to_move + _other(self.to_move)
        mine, theirs = self._board.mine, self._board.theirs
        return "".join(
            marks[(mine >> cell & 1) + 2 * (theirs >> cell & 1)] for cell in range(self.size)
        )

    @property
    def position(self) -> str:
        """The cells with `/` between the rows."""
        cells = self.cells
        return "/".join(cells[i : i + self.cols] for i in range(0, self.size, self.cols))

    @property
    def moves(self) -> list[int]:
        """The free cells in order; none once the game is over."""
        return cells_of(self._board.free)

    def after(self, move: int) -> "Game":
        """The position once the side to move has taken this cell."""
        cell = parse.integer("the move", move, 0, self.size - 1)
        rows, cols, k, mine, theirs, free = self._board
        if not free >> cell & 1:
            raise InputError(f"cell {cell} is taken" if free else "the game is over")
        following = object.__new__(Game)
        vars(following).update(rows=rows, cols=cols, k=k, threads=self.threads)
        following._place(_other(self.to_move), theirs, mine | 1 << cell)
        return following

    @functools.cached_property
    def name(self) -> str:
        words = [f"{self.rows}x{self.cols} k={self.k}"]
        if self._board.mine | self._board.theirs:
            words.append(self.position.replace("/", "|"))
        if self.to_move == "o" and self.cells.count("x") == self.cells.count("o"):
            words.append("o to move")
        if self.threads > 1:
            words.append(f"on {self.threads} threads")
        return " ".join(words)

    def __str__(self) -> str:
        if self._board.free:
            state = f"{self.to_move} to move, {self.k} in a row win"
        else:
            state = f"{self.winner} has won" if self.winner else "a draw"
        return "\n".join([*map(" ".join, self.position.split("/")), state])

    def _repr_svg_(self) -> str:
        return drawing.svg(self.cells, self.cols, self._board.winning_cells)


def board_of(game: Game) -> Board:
    return game._board


def keys_of(game: Game) -> Keys:
    """The arguments that pose this game again."""
    keys = {"board": f"{game.rows}x{game.cols}", "k": game.k}
    if game.cells.strip(".") or game.to_move == "o":
        keys |= {"position": game.position, "to_move": game.to_move}
    return keys | ({"threads": game.threads} if game.threads > 1 else {})


def cell_of(game: Game, move: object) -> Cell:
    """A move given as a cell's number or as (row, col)."""
    match move:
        case numbers.Integral() if not isinstance(move, bool) and 0 <= int(move) < game.size:
            return int(move)
        case [numbers.Integral() as row, numbers.Integral() as col]:
            if 0 <= int(row) < game.rows and 0 <= int(col) < game.cols:
                return int(row) * game.cols + int(col)
    raise WrongAnswer(f"the move {shown(move)} is not a cell of the board")


def _other(side: str) -> str:
    return "o" if side == "x" else "x"
