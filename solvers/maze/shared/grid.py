"""The kernels' scratch form of a maze: one byte a cell, with guards all round.

    0 0 0 0 0 0 0 0      A cell is an index, and a move adds `steps[side]` to it. Guards and the
    . . . . . 0 0 0      "42" are 0, so no kernel tests a coordinate. A row is a whole number of
    . . . . . 0 0 0      words, so the grid turns into bit planes and back eight cells at a time.
    0 0 0 0 0 0 0 0

The low four bits of a byte are open sides. The high four are the kernel's own.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.jit import jit
from ...core.rng import below
from ...core.trace import TRACED, note_grid
from ...core.types import Bits, I64s, U8s, U32s, U64s, i64, u64
from ...runtime.budget import Budget
from ..maze import Maze, from_planes, planes_of
from ..problems import Braid, Carve, Route
from ..sides import SIDES, STEPS, E, N, S, W

Cell = int  # its index in the grid
Side = int  # N, E, S or W: one bit
Sides = int  # any of those together
Cells = U8s  # the grid's bytes
Steps = I64s  # what a move through each side adds to a cell
Rng = Bits  # the state of the random numbers, which each draw passes on

STOPPED = -1  # a kernel's nodes, when its time ran out

_LOW_BITS = u64(0x0101010101010101)
_GATHER = u64(0x0102040810204080)  # times this, the low bits of eight bytes land in the top byte
_SPREAD = np.array([sum((b >> i & 1) << 8 * i for i in range(8)) for b in range(256)], np.uint64)

_OPPOSITE = np.array([0, S, W, 0, N, 0, 0, 0, E], np.uint8)
_IS_ONE_SIDE = np.isin(np.arange(256), SIDES).astype(np.uint8)
_CHOICES = [[side for side in SIDES if sides & side] or [0] for sides in range(16)]
# Twelve lots divide evenly among one to four sides, so the draw need not wait for the count.
PICKS = np.array([[c[lot % len(c)] for c in _CHOICES] for lot in range(12)], np.uint8).ravel()


class Grid(NamedTuple):
    cells: NDArray[np.uint8]
    steps: NDArray[np.int64]
    stride: int

    def at(self, cell: tuple[int, int]) -> Cell:
        return (cell[1] + 1) * self.stride + cell[0]

    def per_cell(self) -> NDArray[np.uint32]:
        """Room for a stack or queue that may come to hold every cell."""
        return np.empty(len(self.cells), np.uint32)


def filled(problem: Carve, value: int, budget: Budget, extra_bytes: int = 0) -> Grid:
    """A grid with `value` in each cell to be carved. `extra_bytes` a cell are reserved with it."""
    grid = _empty(problem, budget, extra_bytes)
    grid.cells.reshape(-1, grid.stride)[1:-1, : problem.width] = value
    for cell in problem.pattern:
        grid.cells[grid.at(cell)] = 0
    return grid


def unpacked(problem: Braid | Route, budget: Budget, extra_bytes: int = 0) -> Grid:
    """A grid of the problem's maze, with each passage in both of its cells."""
    grid, (east, south) = _empty(problem, budget, extra_bytes), planes_of(problem.maze)
    size = problem.width, problem.height
    _unpack(east.view(np.uint8), south.view(np.uint8), *size, grid.cells.view(np.uint64))
    return grid


def packed(problem: Carve | Braid, grid: Grid) -> Maze:
    """The maze in a grid. A passage need only be marked in one of its two cells."""
    width, height = problem.width, problem.height
    planes = np.zeros((2, height, (width + 63) // 64), np.uint64)
    _pack(grid.cells.view(np.uint64), width, height, planes.view(np.uint8))
    return from_planes(width, planes[0], planes[1], problem.pattern)


def _empty(problem: Carve | Braid | Route, budget: Budget, extra_bytes: int) -> Grid:
    stride = (problem.width | 7) + 1
    size = stride * (problem.height + 2)
    budget.reserve(size * (1 + extra_bytes) + size // 4)
    if TRACED:
        note_grid(problem.width, stride, stride)
    return Grid(np.zeros(size, np.uint8), _steps(stride), stride)


@functools.lru_cache(maxsize=64)
def _steps(stride: int) -> NDArray[np.int64]:
    """The step of each side, and after 16 of those, the step of each entry in `PICKS`."""
    steps = np.zeros(16, np.int64)
    for side, (dx, dy) in STEPS.items():
        steps[side] = dy * stride + dx
    return np.concatenate([steps, steps[PICKS]])


@jit
def column_and_row(cell: Cell, stride: int) -> tuple[int, int]:
    row = i64(u64(cell) // u64(stride))  # unsigned division needs no care for negative numbers
    return cell - row * stride, row


@jit
def opposite(side: Side) -> Side:
    return _OPPOSITE[side]


@jit
def is_dead_end(byte: int) -> int:
    """1 for a cell with one open side and no other mark, else 0."""
    return _IS_ONE_SIDE[byte]


@jit(inline=True)
def pick(state: Rng, sides: Sides) -> tuple[Rng, Side]:
    """The next state, and one of these sides with equal chances."""
    state, lot = below(state, 12)
    return state, PICKS[16 * lot + sides]


@jit(inline=True)
def pick_step(state: Rng, sides: Sides, steps: Steps) -> tuple[Rng, Side, int]:
    """`pick`, and that side's step. A walk waits for the step, so it is one look-up, not two."""
    state, lot = below(state, 12)
    return state, PICKS[16 * lot + sides], steps[16 * lot + 16 :][sides]


@jit(inline=True)
def take_any(bag: U32s, count: int, state: Rng) -> tuple[Rng, Cell, int]:
    """The next state, a random cell of a bag, and how many are left. The last fills its place."""
    state, index = below(state, count)
    cell = bag[index]
    bag[index] = bag[count - 1]
    return state, cell, count - 1


@jit
def _gather(eight_cells: Bits) -> Bits:
    """The lowest bit of each of eight bytes, as one byte. `_SPREAD` is the way back."""
    return ((eight_cells & _LOW_BITS) * _GATHER) >> 56


@jit
def _pack(grid: U64s, width: int, height: int, planes: U8s) -> None:
    """A shift by 0, 1, 2 or 3 brings each byte's N, E, S or W to its lowest bit."""
    stride, row_bytes = (width >> 3) + 1, 8 * ((width + 63) >> 6)
    for y in range(height):
        row, east, south = grid[(y + 1) * stride :], y * row_bytes, (height + y) * row_bytes
        for group in range((width + 7) >> 3):
            here = row[group]
            to_the_east = (here >> 8) | (row[group + 1] << 56)
            planes[east + group] = _gather((here >> 1) | (to_the_east >> 3))
            planes[south + group] = _gather((here >> 2) | row[group + stride])


@jit
def _unpack(east: U8s, south: U8s, width: int, height: int, grid: U64s) -> None:
    """A cell's N and W are the S of the cell above and the E of the cell before."""
    stride, row_bytes = (width >> 3) + 1, 8 * ((width + 63) >> 6)
    for y in range(height):
        row, carry = grid[(y + 1) * stride :], 0
        for group in range((width + 7) >> 3):
            index = y * row_bytes + group
            across, up = east[index], south[index - row_bytes] if y else 0
            back = (across << 1 | carry) & 255
            row[group] = (
                _SPREAD[up] | _SPREAD[across] << 1 | _SPREAD[south[index]] << 2 | _SPREAD[back] << 3
            )
            carry = across >> 7
