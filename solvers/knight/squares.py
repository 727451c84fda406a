"""Squares as people name them, and the sequence of squares that is a tour."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, shown
from ..io import parse
from ..upward import upward

Square = tuple[int, int]  # row and column, from the top left, from 0
Index = int  # a square as one number: row * cols + col

_CHESS = re.compile(r"([a-z])([0-9]{1,9})", re.ASCII | re.IGNORECASE)
_BLOCK = 2**16


def parse_square(name: str, value: object, rows: int, cols: int) -> Square:
    """A square of the board, from `row,col`, a pair, or a chess name (a1 is bottom left)."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, str) and (chess := _CHESS.fullmatch(value.strip())):
        row, col = rows - int(chess[2]), ord(chess[1].lower()) - ord("a")
        corners = f"a1 to {chr(ord('a') + min(cols, 26) - 1)}{rows}"
    else:
        row, col = parse.pair(name, value, "row,column, or a chess square such as a1")
        corners = f"0,0 to {rows - 1},{cols - 1}"
    if not (0 <= row < rows and 0 <= col < cols):
        raise InputError(
            f"{name} {shown(value)} is off the {rows}x{cols} board, whose squares are {corners}"
        )
    return row, col


def label(square: Square) -> str:
    return f"{square[0]},{square[1]}"


def labels(squares: Sequence[Square]) -> str:
    return " ".join(map(label, squares))


def is_jump(source: Square, target: Square) -> bool:
    return abs((source[0] - target[0]) * (source[1] - target[1])) == 2


class Squares(Sequence[Square]):
    """A tour: reads as a list of (row, col), and `numpy.asarray` makes it an (n, 2) array.

    It holds an Index of four bytes a square, since a list of 10^8 pairs would not fit.
    """

    __slots__ = ("cols", "indexes")

    def __init__(self, indexes: NDArray[np.int32], cols: int) -> None:
        self.indexes, self.cols = indexes, cols

    def __len__(self) -> int:
        return len(self.indexes)

    @overload
    def __getitem__(self, index: int) -> Square: ...
    @overload
    def __getitem__(self, index: slice) -> "Squares": ...
    def __getitem__(self, index: int | slice) -> "Square | Squares":
        if isinstance(index, slice):
            return Squares(self.indexes[index], self.cols)
        return divmod(int(self.indexes[index]), self.cols)

    def __iter__(self) -> Iterator[Square]:
        for block in self.blocks():
            yield from zip(*block.T.tolist(), strict=True)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        pairs = np.empty((len(self), 2), np.int32)
        np.divmod(self.indexes, self.cols, out=(pairs[:, 0], pairs[:, 1]))
        return pairs.astype(dtype or np.int32, copy=False)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Squares) and other.cols == self.cols:
            return np.array_equal(self.indexes, other.indexes)
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        if len(self) <= 100:
            return repr(list(self))
        return f"[{self[0]}, {self[1]}, ..., {self[-1]}]"

    def __str__(self) -> str:
        return upward(Squares).text(self)

    def _repr_svg_(self) -> str | None:
        return upward(Squares).svg(self)

    def blocks(self) -> Iterator[NDArray[np.int32]]:
        """The (row, col) pairs, a few at a time."""
        for first in range(0, len(self), _BLOCK):
            yield np.asarray(self[first : first + _BLOCK])
