"""The maze, which guards its own rules."""

import operator
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from ..core.planes import Plane, cells_of, new_plane
from ..errors import InputError, shown
from ..io.files import StrPath
from ..upward import upward
from . import survey
from .pattern import NO_42, cells_at, choose_place
from .sides import ALL_WALLS, NAMES, SIDE_OF, SIDES, Cell, E, N, S, W, beyond, cell_text
from .sizes import parse_size
from .walls import WallGrid, Walls, wall_grid


class Maze:
    """A grid of cells that starts with every wall closed.

    A cell is (x, y) from the top left. A side is `Maze.N`, `E`, `S` or `W` (1, 2, 4, 8), or its
    letter. Three rules always hold: neighbours agree on their wall, the border is closed, and the
    cells of the "42" keep all four walls. Whatever would break one raises InputError.

    `pattern` is True for a "42" in the middle, if there is room, or the x,y of its top left cell.
    """

    __slots__ = ("_east", "_height", "_pattern", "_south", "_width")

    N, E, S, W, ALL_WALLS = N, E, S, W, ALL_WALLS

    def __init__(self, width: int, height: int | None = None, pattern: object = False) -> None:
        self._width, self._height = size = parse_size(width, height)
        self._pattern = cells_at(choose_place(pattern, *size))
        self._east, self._south = new_plane(*size), new_plane(*size)

    @classmethod
    def from_rows(cls, rows: object, pattern: object = False) -> "Maze":
        """The maze with these walls: a list of rows or a 2-D array, as `rows` returns."""
        grid = _as_wall_grid(rows)
        width, height = parse_size(*grid.shape[::-1])
        walls = Walls.from_grid(grid)
        for fault in chain(walls.disagreements(), walls.border_gaps()):
            raise InputError(fault)
        closed = cells_at(choose_place(pattern, width, height))
        maze = from_planes(width, *walls.passages(), closed)
        for fault in gaps_in_pattern(maze):
            raise InputError(fault)
        return maze

    @classmethod
    def load(cls, path: StrPath) -> "Maze":
        """The walls in a maze file of any kind that `solverlab route` reads, with its "42"."""
        return upward(Maze).load(path)

    def save(self, path: StrPath, entry: object = None, exit: object = None) -> None:
        """Write a .svg or .png picture, or under any other name an A-Maze-ing hex file.

        A hex file has a shortest path, corner to corner unless `entry` or `exit` says otherwise.
        A picture shows one only if either is given.
        """
        upward(Maze).save(self, path, entry, exit)

    @property
    def width(self) -> int:
        return self._width

    @property
    def height(self) -> int:
        return self._height

    @property
    def pattern(self) -> frozenset[Cell]:
        """The cells of the "42"; empty without one."""
        return self._pattern

    def __contains__(self, cell: Any) -> bool:
        try:
            x, y = map(operator.index, cell)
        except (TypeError, ValueError):
            return False
        return 0 <= x < self._width and 0 <= y < self._height

    def cells(self) -> Iterator[Cell]:
        """Every cell in reading order, those of the "42" too."""
        return ((x, y) for y in range(self._height) for x in range(self._width))

    def walls(self, cell: Cell) -> int:
        """The sum of a cell's closed sides."""
        x, y = self._cell(cell)
        east, south, word, shift = self._east.item, self._south.item, x >> 6, x & 63
        opened = (east(y, word) >> shift & 1) * E + (south(y, word) >> shift & 1) * S
        if x:
            opened += (east(y, (x - 1) >> 6) >> ((x - 1) & 63) & 1) * W
        if y:
            opened += (south(y - 1, word) >> shift & 1) * N
        return ALL_WALLS - opened

    def neighbour(self, cell: Cell, side: int | str) -> Cell | None:
        """The cell across a side, wall or no wall; None at the border."""
        other = beyond(self._cell(cell), _side(side))
        return other if other in self else None

    def is_open(self, cell: Cell, side: int | str) -> bool:
        return not self.walls(cell) & _side(side)

    def passages(self, cell: Cell) -> list[Cell]:
        """The cells one move away."""
        cell = self._cell(cell)
        walls = self.walls(cell)
        return [beyond(cell, side) for side in SIDES if not walls & side]

    def closed_sides(self, cell: Cell) -> list[int]:
        walls = self.walls(cell)
        return [side for side in SIDES if walls & side]

    def open_wall(self, cell: Cell, side: int | str) -> None:
        """Open a wall, from both sides."""
        cell, side = self._cell(cell), _side(side)
        other = beyond(cell, side)
        if other not in self or cell in self.pattern or other in self.pattern:
            owner = 'the "42"' if other in self else "the border"
            raise InputError(f"the {NAMES[side]} wall of {cell_text(cell)} is part of {owner}")
        self._store(min(cell, other), side, True)

    def close_wall(self, cell: Cell, side: int | str) -> None:
        """Close a wall, from both sides."""
        cell, side = self._cell(cell), _side(side)
        if (other := beyond(cell, side)) in self:
            self._store(min(cell, other), side, False)

    def dead_ends(self) -> list[Cell]:
        """The cells with exactly one passage, in reading order."""
        return list(cells_of(survey.dead_ends(self._east, self._south)))

    def loop_count(self) -> int:
        """How many independent loops there are: 0 in a perfect maze."""
        return survey.loops(self._east, self._south)[0]

    def has_open_3x3(self) -> bool:
        """Has any 3x3 block all of its 12 inner walls open?"""
        return bool(survey.open_blocks(self._east, self._south).any())

    def rows(self) -> list[list[int]]:
        """A copy of every cell's walls, as `rows[y][x]`."""
        return walls_of(self).tolist()

    def copy(self) -> "Maze":
        """A maze of its own, which may be changed."""
        return from_planes(self._width, self._east.copy(), self._south.copy(), self._pattern)

    __copy__ = copy

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Maze)
            and (self._width, self._pattern) == (other._width, other._pattern)
            and np.array_equal(self._east, other._east)
            and np.array_equal(self._south, other._south)
        )

    def __repr__(self) -> str:
        return f"<Maze {self._width}x{self._height}>"

    def __str__(self) -> str:
        return upward(Maze).text(self)

    def _repr_svg_(self) -> str | None:
        return upward(Maze).svg(self)

    def _repr_png_(self) -> bytes | None:
        return upward(Maze).png(self)

    def _cell(self, cell: Cell) -> Cell:
        try:
            x, y = operator.index(cell[0]), operator.index(cell[1])
            if len(cell) == 2 and 0 <= x < self._width and 0 <= y < self._height:
                return x, y
        except (TypeError, LookupError):
            pass
        raise InputError(f"{shown(cell)} is not a cell of a {self._width}x{self._height} maze")

    def _store(self, cell: Cell, side: int, is_open: bool) -> None:
        """Write a wall, given the cell to its north or west."""
        x, y = cell
        plane = self._east if side in (E, W) else self._south
        if not plane.flags.writeable:
            raise InputError("a problem's maze is shared and cannot be changed; change its copy()")
        plane[y, x >> 6] = plane.item(y, x >> 6) & ~(1 << (x & 63)) | is_open << (x & 63)


# The lab's own ways in and out. They are functions, since a maze's members are public.


def planes_of(maze: Maze) -> tuple[Plane, Plane]:
    """The cells with a passage to the east, and those with one to the south. These are no copy."""
    return maze._east, maze._south


def from_planes(width: int, east: Plane, south: Plane, pattern: frozenset[Cell] = NO_42) -> Maze:
    """A maze that takes these planes over, on trust. The checker trusts no answer."""
    maze = Maze.__new__(Maze)
    maze._width, maze._height, maze._pattern = width, len(east), pattern
    maze._east, maze._south = east, south
    return maze


def frozen(maze: Maze) -> Maze:
    """A copy that nobody can change, for rival solvers and their checker to share."""
    maze = maze.copy()
    for plane in planes_of(maze):
        plane.flags.writeable = False
    return maze


def walls_of(maze: Maze, top: int = 0, bottom: int | None = None) -> WallGrid:
    """The walls of each cell, in all rows or from `top` to `bottom` - 1."""
    return wall_grid(*planes_of(maze), maze.width, top, maze.height if bottom is None else bottom)


def gaps_in_pattern(maze: Maze) -> Iterator[str]:
    for cell in maze.pattern:
        if maze.walls(cell) != ALL_WALLS:
            yield f'cell {cell_text(cell)} of the "42" has an open wall'


def _side(side: Any) -> int:
    if isinstance(side, str) and side.upper() in SIDE_OF:
        return SIDE_OF[side.upper()]
    if isinstance(side, int | np.integer) and side in SIDES:
        return int(side)
    raise InputError(f"a side is N, E, S or W (1, 2, 4 or 8), not {shown(side)}")


def _as_wall_grid(rows: Any) -> WallGrid:
    try:
        grid = np.asarray(rows)
    except (ValueError, TypeError, OverflowError):
        grid = np.empty(0)
    if grid.ndim != 2 or not grid.size or grid.dtype.kind not in "iu":
        raise InputError(f"a maze is equally long rows of whole numbers, not {shown(rows)}")
    if grid.min() < 0 or grid.max() > ALL_WALLS:
        raise InputError(f"a cell's walls are a number from 0 to {ALL_WALLS}")
    return grid.astype(np.uint8, copy=False)
