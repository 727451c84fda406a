"""The checkers. They read a maze's planes and share no code with the solvers."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...core.bits import bit, has
from ...core.jit import jit
from ...core.memory import prefetch
from ...core.planes import Plane, cells_of, count_cells, get_cell, new_plane
from ...core.types import U8s, U32s, U64s
from .. import survey
from ..maze import Maze, planes_of
from ..pattern import centres, corners
from ..sides import NAMES, SIDE_OF, Cell, cell_text
from . import small

BitCell = int  # a cell as the index of its bit in a plane

_NORTH, _EAST, _SOUTH, _WEST = b"NESW"
_AHEAD = 16  # cells between asking memory for one and needing it


def plane_of(maze: Maze, cells: Sequence[Cell] | frozenset[Cell]) -> Plane:
    plane = new_plane(maze.width, maze.height)
    for x, y in cells:
        plane[y, x >> 6] |= np.uint64(1 << (x & 63))
    return plane


def leaks(maze: Maze) -> bool:
    """Does a passage leave the maze, or lie past its width?"""
    (east, south), last = planes_of(maze), (maze.width - 1) & 63
    return bool((east[:, -1] >> last | south[:, -1] >> last >> 1).any() or south[-1].any())


def passage_count(maze: Maze) -> int:
    return sum(map(count_cells, planes_of(maze)))


def region_count(maze: Maze, closed_cells: int, loops: int) -> int:
    """Into how many parts the cells that are not closed fall, by Euler's formula."""
    return maze.width * maze.height - closed_cells - passage_count(maze) + loops


def avoidable_dead_ends(maze: Maze) -> Plane:
    """Dead ends that could be opened to a cell outside the "42"."""
    closed = plane_of(maze, maze.pattern)
    return survey.avoidable_dead_ends(*planes_of(maze), closed, maze.width)


def open_blocks(maze: Maze) -> Iterator[str]:
    for cell in cells_of(survey.open_blocks(*planes_of(maze))):
        yield f"the 3x3 block whose top left is {cell_text(cell)} has no inner wall"


def blocked_landmarks(maze: Maze) -> Iterator[str]:
    """Each corner or centre that is no corridor."""
    for cell in dict.fromkeys(corners(maze.width, maze.height)):
        if not maze.passages(cell):
            yield f"the corner {cell_text(cell)} is closed"
    middle = centres(maze.width, maze.height)
    if not any(map(maze.passages, middle)):
        yield f"the centre {cell_text(middle[0])} is closed"


def path_fault(maze: Maze, entry: Cell, goals: Sequence[Cell], path: str) -> str | None:
    """Why these letters do not lead from the entry to a goal, or None if they do."""
    if small.is_small(maze) and len(path) <= small.MAX_MOVES:
        moves, x, y = small.walk(maze, entry, path)
    else:
        letters = np.frombuffer(path.encode("ascii", errors="replace"), np.uint8)
        east, south = planes_of(maze)
        moves, x, y = _walk(east, south, east.shape[1], *entry, letters, len(path))
    if moves == len(path):
        return None if (x, y) in goals else f"the path ends at {x},{y}, not at the exit"
    if path[moves] not in SIDE_OF:
        return f"move {moves + 1:,} is {path[moves]!r}, not N, E, S or W"
    return f"move {moves + 1:,} goes through the {NAMES[SIDE_OF[path[moves]]]} wall of {x},{y}"


def fewest_moves(maze: Maze, entry: Cell, goals: Sequence[Cell]) -> int | None:
    """The length of a shortest route, or None where there is none."""
    if small.is_small(maze):
        return small.fewest_moves(maze, entry, goals)
    moves = _spread_from(maze, entry, plane_of(maze, goals), new_plane(maze.width, maze.height))
    return moves if moves >= 0 else None


def reachable(maze: Maze, start: Cell) -> Plane:
    seen = new_plane(maze.width, maze.height)
    _spread_from(maze, start, np.zeros_like(seen), seen)
    return seen


def _spread_from(maze: Maze, start: Cell, goals: Plane, seen: Plane) -> int:
    row = 64 * seen.shape[1]
    # All cells of one ring have the same chequerboard colour, so a ring holds half at most.
    ring, outer = np.empty((2, maze.width * maze.height // 2 + 2), np.uint32)
    ring[0] = start[1] * row + start[0]
    return _spread(*planes_of(maze), row, goals, seen, ring, outer)


@jit
def _walk(
    east: U64s, south: U64s, words: int, x: int, y: int, letters: U8s, length: int
) -> tuple[int, int, int]:
    """Follow letters until one is no legal move. Returns the moves made and the cell reached."""
    for move in range(length):
        letter = letters[move]
        dx = (letter == _EAST) - (letter == _WEST)
        dy = (letter == _SOUTH) - (letter == _NORTH)
        wall_x, wall_y = min(x, x + dx), min(y, y + dy)
        if dx == dy or wall_x < 0 or wall_y < 0:
            return move, x, y
        if not get_cell(east if dx else south, words, wall_x, wall_y):
            return move, x, y
        x, y = x + dx, y + dy
    return length, x, y


@jit
def _word_of(cell: BitCell) -> int:
    return cell >> 6


@jit
def _admit(seen: U64s, ring: U32s, size: int, cell: BitCell) -> int:
    """Add a cell to the ring if it is new. Returns the ring's size."""
    word = seen[_word_of(cell)]
    seen[_word_of(cell)] = word | bit(cell)
    ring[size] = cell
    return size + (not has(word, cell))


@jit
def _at(plane: U64s, cell: BitCell) -> int:
    """1 if the cell is set, and 0 if it is clear or lies above the maze."""
    return (cell >= 0) & has(plane[_word_of(max(cell, 0))], cell)


@jit
def _spread(
    east: U64s, south: U64s, row: int, goals: U64s, seen: U64s, ring: U32s, outer: U32s
) -> int:
    """Grow rings of equal distance until one holds a goal."""
    size, distance = _admit(seen, ring, 0, ring[0]), 0
    while size:
        grown = 0
        for index in range(size):
            cell, coming = ring[index], ring[min(index + _AHEAD, size - 1)]
            prefetch(east, _word_of(coming))
            prefetch(goals, _word_of(coming))
            for other in (coming - row, coming, coming + row):
                prefetch(south, _word_of(other))
                prefetch(seen, _word_of(other))
            if _at(goals, cell):
                return distance
            # A move into a wall stays on this cell, which has been seen.
            grown = _admit(seen, outer, grown, cell + _at(east, cell))
            grown = _admit(seen, outer, grown, cell - _at(east, cell - 1))
            grown = _admit(seen, outer, grown, cell + row * _at(south, cell))
            grown = _admit(seen, outer, grown, cell - row * _at(south, cell - row))
        ring, outer, size, distance = outer, ring, grown, distance + 1
    return -1
