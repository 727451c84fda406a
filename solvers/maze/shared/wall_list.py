"""A shuffled list of the walls that a carver may open. A wall is one number."""

from ...core.bits import mul_high
from ...core.jit import jit
from ...core.memory import prefetch
from ...core.rng import below, draw
from ...core.stop import Flag, poll, stopped
from ...core.types import U32s, i64, u64
from ..sides import E
from .grid import Cell, Cells, Rng, Side

Wall = int  # 2 * a cell is its east wall, and the next number its south wall
Walls = U32s

AHEAD = 24  # walls between asking memory for something and needing it


@jit
def cells_beside(wall: Wall, stride: int) -> tuple[Cell, Cell]:
    """The cell that has this wall to its east or south, and the cell beyond."""
    cell, is_south = wall >> 1, wall & 1
    return cell, cell + 1 + is_south * (stride - 1)


@jit
def side_of_wall(wall: Wall) -> Side:
    """E or S, which is the next bit."""
    return E << (wall & 1)


@jit
def list_walls(cells: Cells, size: int, stride: int, walls: Walls, flag: Flag) -> int:
    """Returns their number. Each wall is written, and counted if there is a cell beyond it."""
    count = 0
    for row in range(stride, size - stride, stride):
        for cell in range(row, row + stride):
            if cells[cell]:
                walls[count] = 2 * cell
                count += cells[cell + 1] != 0
                walls[count] = 2 * cell + 1
                count += cells[cell + stride] != 0
        if stopped(flag):
            break
    return count


@jit
def shuffle(walls: Walls, count: int, state: Rng, flag: Flag) -> None:
    """Fisher and Yates. A second generator runs ahead, to say which places will be needed."""
    scout = state
    for _ in range(AHEAD):
        scout, _word = draw(scout)
    for index in range(count):
        scout, word = draw(scout)
        prefetch(walls, i64(mul_high(word, u64(index + 1 + AHEAD))))
        state, place = below(state, index + 1)
        walls[index], walls[place] = walls[place], walls[index]
        if poll(flag, index):
            return
