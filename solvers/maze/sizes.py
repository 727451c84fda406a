"""How large or small a maze may be, and which cells it has."""

from ..errors import InputError, shown
from ..io import parse
from .sides import Cell

MAX_SIDE = 1_000_000
MAX_CELLS = 200_000_000  # kernels keep a cell and a direction in 32 bits
MIN_PACMAN_LOOPS = 2


def parse_size(width: object, height: object) -> tuple[int, int]:
    """Width and height within the limits. Without a height the maze is square."""
    across = parse.integer("width", width, 1, MAX_SIDE)
    down = across if height is None else parse.integer("height", height, 1, MAX_SIDE)
    if across * down > MAX_CELLS:
        raise InputError(f"a {across}x{down} maze is past the limit of {MAX_CELLS:,} cells")
    return across, down


def parse_cell(name: str, value: object, width: int, height: int) -> Cell:
    """A cell of the maze, from `3,4` or a pair."""
    x, y = parse.pair(name, value, "x,y")
    if 0 <= x < width and 0 <= y < height:
        return x, y
    swapped = 0 <= y < width and 0 <= x < height
    raise InputError(
        f"{name} {shown(x)},{shown(y)} is outside the {width}x{height} maze: "
        f"x runs from 0 to {width - 1} and y from 0 to {height - 1}"
        + (f"; x comes first, so did you mean {y},{x}?" if swapped else "")
    )


def why_no_pacman(width: int, height: int) -> str | None:
    """Why no Pac-Man board of this size exists. With all walls open, each inner post is a loop."""
    most = (width - 1) * (height - 1)
    if most >= MIN_PACMAN_LOOPS:
        return None
    return (
        f"a Pac-Man board needs {MIN_PACMAN_LOOPS} loops, and a {width}x{height} maze has room "
        f"for {'only one' if most else 'none'}; the smallest boards are 2x3 and 3x2"
    )
