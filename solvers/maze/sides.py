"""Cells and their four sides. A cell is (x, y) from the top left, and a side is one bit.

    N = 1
W = 8   E = 2
    S = 4
"""

Cell = tuple[int, int]

N, E, S, W = SIDES = (1, 2, 4, 8)
ALL_WALLS = 15

LETTERS = "NESW"
SIDE_OF = dict(zip(LETTERS, SIDES, strict=True))
NAMES = {N: "north", E: "east", S: "south", W: "west"}
STEPS = {N: (0, -1), E: (1, 0), S: (0, 1), W: (-1, 0)}


def beyond(cell: Cell, side: int) -> Cell:
    """The cell across a side, whether or not the maze has it."""
    dx, dy = STEPS[side]
    return cell[0] + dx, cell[1] + dy


def cell_text(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"
