"""How a Maze shows itself to `print` and to Jupyter, each only at a size that suits it."""

from ..upward import supply
from . import saving
from .drawing import pictures, terminal
from .drawing.scene import Scene
from .maze import Maze

_TEXT_COLUMNS, _TEXT_ROWS = 121, 100
_SVG_SIDE, _PNG_SIDE = 100, 1200


def as_text(maze: Maze) -> str:
    """In ASCII, which any console or file takes."""
    fitting = [n for n in (3, 1) if terminal.columns_needed(maze.width, n) <= _TEXT_COLUMNS]
    if not fitting or maze.height > _TEXT_ROWS:
        return f"{maze!r}, too large to print: save('maze.png') draws it"
    lines = terminal.lines(Scene(maze), fitting[0], ascii_only=True)
    return "\n".join("".join(text for text, _ in line) for line in lines)


def as_svg(maze: Maze) -> str | None:
    return pictures.svg(Scene(maze)) if max(maze.width, maze.height) <= _SVG_SIDE else None


def as_png(maze: Maze) -> bytes | None:
    fits = _SVG_SIDE < max(maze.width, maze.height) <= _PNG_SIDE
    return pictures.png(Scene(maze)) if fits else None


supply(Maze, text=as_text, svg=as_svg, png=as_png, save=saving.save, load=saving.load)
