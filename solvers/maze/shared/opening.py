"""What the braiders share: opening one dead end without ever leaving an open 3x3 block."""

from itertools import islice

from ...core.jit import jit
from ...core.trace import note
from ...core.types import U32s
from ...interface import Result
from ..maze import Maze
from ..problems import Braid
from ..sides import ALL_WALLS, E, N, S, W, beyond
from ..sizes import MIN_PACMAN_LOOPS, why_no_pacman
from .grid import Cell, Cells, Grid, Rng, Side, Sides, Steps, is_dead_end, opposite, packed, pick


@jit
def list_dead_ends(cells: Cells, first: Cell, end: Cell, found: U32s) -> int:
    """List the dead ends among a range of cells, with no branch to guess. Returns their number."""
    count = 0
    for cell in range(first, end):
        found[count] = cell
        count += is_dead_end(cells[cell])
    return count


@jit(inline=True)
def openable(cells: Cells, cell: Cell, stride: int) -> Sides:
    """The closed sides that face an ordinary cell. Guards and the "42" have no passage."""
    upright = (cells[cell - stride] != 0) * N | (cells[cell + stride] != 0) * S
    level = (cells[cell + 1] != 0) * E | (cells[cell - 1] != 0) * W
    return (upright | level) & ~cells[cell]


@jit
def _toggle(cells: Cells, steps: Steps, cell: Cell, side: Side) -> None:
    """Open a closed wall or close an open one, from both sides."""
    cells[cell] ^= side
    cells[cell + steps[side]] ^= opposite(side)


@jit
def _is_open_block(cells: Cells, centre: Cell, stride: int) -> bool:
    """Are the four walls of this cell open, and the eight of the ring around it?"""
    return (
        cells[centre] == ALL_WALLS
        and cells[centre - stride] & cells[centre + stride] & (E | W) == E | W
        and cells[centre - 1] & cells[centre + 1] & (N | S) == N | S
    )


@jit(inline=True)
def open_dead_end(
    cells: Cells, steps: Steps, cell: Cell, sides: Sides, state: Rng
) -> tuple[Rng, int]:
    """Open one of `sides`. Returns the next state, and how many dead ends that removed.

    The cell then has two passages, so the only block it can complete has it as a corner. A wall
    is then closed at that block's centre, which leaves every cell there two passages or more.
    """
    state, side = pick(state, sides)
    removed = 1 + is_dead_end(cells[cell + steps[side]])
    way_in = cells[cell]
    _toggle(cells, steps, cell, side)
    note("node", cell)
    note("wall", cell, cell + steps[side])
    centre = cell + steps[side] + steps[way_in]  # the cell itself, if it is now a straight
    if _is_open_block(cells, centre, steps[S]):
        _toggle(cells, steps, centre, side)
        note("wall-closed", centre, centre + steps[side])
    return state, removed


def refusal(problem: Braid) -> Result | None:
    """The verdict where a Pac-Man board is asked for and cannot exist."""
    why = why_no_pacman(problem.width, problem.height) if problem.share == 1 else None
    return Result("impossible", message=why) if why else None


def braided(problem: Braid, grid: Grid, opened: int) -> Result:
    """The result after `opened` walls. A Pac-Man board that needed few gets the loops it lacks."""
    maze = packed(problem, grid)
    if problem.share == 1 and opened < MIN_PACMAN_LOOPS:
        opened += _open_first_walls(maze, grid, MIN_PACMAN_LOOPS - opened)
    return Result(answer=maze, nodes=opened)


def _open_first_walls(maze: Maze, grid: Grid, count: int) -> int:
    """Two loops are too few for an open 3x3 block, so any walls will do."""
    walls = (
        (cell, side)
        for cell in maze.cells()
        for side in (E, S)
        if (other := maze.neighbour(cell, side))
        and not maze.is_open(cell, side)
        and maze.pattern.isdisjoint((cell, other))
    )
    for cell, side in islice(walls, count):
        maze.open_wall(cell, side)
        note("node", grid.at(cell))
        note("wall", grid.at(cell), grid.at(beyond(cell, side)))
    return count
