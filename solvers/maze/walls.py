"""A maze as files and plug-ins give it: four walls a cell, which may break any rule."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.planes import Plane, beside, cells_of, from_grid, full_row, to_grid
from .sides import ALL_WALLS, NAMES, SIDES, STEPS, E, N, S, W, beyond, cell_text

WallGrid = NDArray[np.uint8]  # (height, width), each item a sum of N, E, S and W

_CELLS_AT_ONCE = 2**19  # so that the work stays in the cache


class Walls(NamedTuple):
    """For each side, the plane of the cells that say it is open."""

    width: int
    open: dict[int, Plane]

    @classmethod
    def from_grid(cls, grid: WallGrid) -> "Walls":
        width = grid.shape[1]
        bands = np.array_split(grid, min(len(grid), 1 + grid.size // _CELLS_AT_ONCE))
        closed = {s: np.vstack([from_grid(band & np.uint8(s)) for band in bands]) for s in SIDES}
        return cls(width, {side: closed[side] ^ full_row(width) for side in SIDES})

    def passages(self) -> tuple[Plane, Plane]:
        """The east and south planes. A passage counts only when it is open from both sides."""
        return self.open[E] & self._facing(E), self.open[S] & self._facing(S)

    def closed_cells(self) -> Plane:
        """The cells that have all four walls."""
        north, east, south, west = self.open.values()
        return ~(north | east | south | west) & full_row(self.width)

    def could_open(self) -> Plane:
        """The cells with a closed wall that faces a cell which is not itself fully closed."""
        ordinary = ~self.closed_cells() & full_row(self.width)
        north, east, south, west = (~self.open[s] & beside(ordinary, *STEPS[s]) for s in SIDES)
        return north | east | south | west

    def disagreements(self) -> Iterator[str]:
        """Each wall that is open from one side only."""
        for side in (E, S):
            for cell in cells_of((self.open[side] ^ self._facing(side)) & self._inner(side)):
                other = cell_text(beyond(cell, side))
                yield f"cells {cell_text(cell)} and {other} disagree about the wall between them"

    def border_gaps(self) -> Iterator[str]:
        """Each opening to the outside."""
        for side in SIDES:
            for cell in cells_of(self.open[side] & ~self._inner(side)):
                yield f"the border is open on the {NAMES[side]} side of cell {cell_text(cell)}"

    def _facing(self, side: int) -> Plane:
        """What the neighbour to the east or south says of the shared wall."""
        return beside(self.open[W if side == E else N], *STEPS[side])

    def _inner(self, side: int) -> Plane:
        """The cells that have a neighbour on this side."""
        return beside(np.repeat(full_row(self.width), len(self.open[side]), axis=0), *STEPS[side])


def wall_grid(east: Plane, south: Plane, width: int, top: int, bottom: int) -> WallGrid:
    """The walls of each cell in rows `top` to `bottom` - 1."""
    across, down = to_grid(east[top:bottom], width), to_grid(south[top:bottom], width)
    opened = across * np.uint8(E) + down * np.uint8(S)
    opened[:, 1:] += across[:, :-1] * np.uint8(W)
    opened[1:] += down[:-1]
    if top:
        opened[:1] += to_grid(south[top - 1 : top], width)
    return opened ^ np.uint8(ALL_WALLS)
