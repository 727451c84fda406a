"""The checker's searches for a small maze, which are over before a kernel could be compiled.

A whole plane is one Python integer here, so a wave moves in every direction by four shifts.
"""

from collections.abc import Iterable, Iterator

from ..maze import Maze, planes_of
from ..sides import SIDE_OF, Cell, beyond

MAX_WORDS = 32  # in a plane: a maze up to 64 wide has one a row
MAX_MOVES = 4096


def is_small(maze: Maze) -> bool:
    return planes_of(maze)[0].size <= MAX_WORDS


def fewest_moves(maze: Maze, entry: Cell, goals: Iterable[Cell]) -> int | None:
    wanted = sum(_bit(maze, goal) for goal in set(goals))
    return next((moves for moves, ring in enumerate(_rings(maze, entry)) if ring & wanted), None)


def is_in_one_piece(maze: Maze) -> bool:
    """Can every cell outside the "42" be reached from every other?"""
    start = next(cell for cell in maze.cells() if cell not in maze.pattern)
    return sum(_rings(maze, start)).bit_count() == maze.width * maze.height - len(maze.pattern)


def walk(maze: Maze, cell: Cell, path: str) -> tuple[int, int, int]:
    """Follow letters until one is no legal move. Returns the moves made and the cell reached."""
    walls = maze.rows()
    for moves, letter in enumerate(path):
        if letter not in SIDE_OF or walls[cell[1]][cell[0]] & SIDE_OF[letter]:
            return moves, *cell
        cell = beyond(cell, SIDE_OF[letter])
    return len(path), *cell


def _bit(maze: Maze, cell: Cell) -> int:
    return 1 << (64 * planes_of(maze)[0].shape[1] * int(cell[1]) + int(cell[0]))


def _rings(maze: Maze, start: Cell) -> Iterator[int]:
    """The cells 0, 1, 2 and more moves from the start."""
    east, south = (int.from_bytes(plane.tobytes(), "little") for plane in planes_of(maze))
    row = 64 * planes_of(maze)[0].shape[1]
    ring = seen = _bit(maze, start)
    while ring:
        yield ring
        level = (ring & east) << 1 | (ring >> 1) & east
        upright = (ring & south) << row | (ring >> row) & south
        ring = (level | upright) & ~seen
        seen |= ring
