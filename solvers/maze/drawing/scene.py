"""What there is to draw."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..maze import Maze, walls_of
from ..sides import ALL_WALLS, SIDE_OF, STEPS, Cell, E, S

FLOOR, WALL, CLOSED, PATH, ENTRY, GOAL = range(6)
COLOURS = ("#ffffff", "#1f2937", "#8b5cf6", "#f59e0b", "#16a34a", "#dc2626")

_STEP_OF_CODE = np.zeros((256, 2), np.int32)
_STEP_OF_CODE[list(map(ord, SIDE_OF))] = [STEPS[side] for side in SIDE_OF.values()]


class Scene(NamedTuple):
    maze: Maze
    entry: Cell | None = None
    goals: tuple[Cell, ...] = ()
    path: str | None = None  # legal moves from the entry

    def path_cells(self) -> NDArray[np.int32]:
        """The x and y of each cell on the path."""
        if self.entry is None or not self.path:
            return np.empty((0, 2), np.int32)
        steps = _STEP_OF_CODE[np.frombuffer(self.path.encode(), np.uint8)]
        return np.vstack([self.entry, steps]).cumsum(axis=0, dtype=np.int32)

    def tiles(self) -> NDArray[np.uint8]:
        """The maze as 2H + 1 rows of 2W + 1 tiles: cells at odd places, and walls between them."""
        maze = self.maze
        walls = walls_of(maze)
        tiles = np.full((2 * maze.height + 1, 2 * maze.width + 1), WALL, np.uint8)
        closed = walls == ALL_WALLS
        tiles[1::2, 1::2] = closed * np.uint8(CLOSED)
        tiles[1::2, 2::2] = walls & E != 0
        tiles[2::2, 1::2] = walls & S != 0
        tiles[1::2, 2:-1:2][closed[:, :-1] & closed[:, 1:]] = CLOSED
        tiles[2:-1:2, 1::2][closed[:-1] & closed[1:]] = CLOSED
        _clear_bare_posts(tiles)
        x, y = self.path_cells().T
        tiles[2 * y + 1, 2 * x + 1] = PATH
        tiles[y[:-1] + y[1:] + 1, x[:-1] + x[1:] + 1] = PATH
        for (column, row), kind in self.marks():
            tiles[2 * row + 1, 2 * column + 1] = kind
        return tiles

    def marks(self) -> list[tuple[Cell, int]]:
        """The goals and the entry, each with its kind of tile."""
        return [(goal, GOAL) for goal in self.goals] + ([(self.entry, ENTRY)] if self.entry else [])


def _clear_bare_posts(tiles: NDArray[np.uint8]) -> None:
    """A post that no wall meets looks like what surrounds it."""
    upright, level = tiles[1::2, 2:-1:2], tiles[2:-1:2, 1::2]
    arms = upright[:-1], upright[1:], level[:, :-1], level[:, 1:]
    is_bare = np.logical_and.reduce([arm != WALL for arm in arms])
    tiles[2:-1:2, 2:-1:2][is_bare] = arms[0][is_bare]
