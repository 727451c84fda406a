"""`Maze.save` and `Maze.load`."""

import contextlib
import os
import warnings
from itertools import chain, islice
from pathlib import Path

from ..core.planes import cells_of
from ..errors import InputError, shown
from ..io.files import StrPath, writing
from ..solving import solve
from .drawing import pictures
from .drawing.scene import Scene
from .formats.hexfile import FIRST_LINES, write_hex
from .formats.reading import read_maze
from .maze import Maze, from_planes, planes_of
from .pattern import SHAPE, cells_at, choose_place
from .problems import Route

_OTHER_PICTURES = (".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".pdf")


def save(maze: Maze, path: StrPath, entry: object, exit: object) -> None:
    suffix = _checked(path).suffix.lower()
    if suffix in _OTHER_PICTURES:
        raise InputError(f"cannot write {path}: a picture is .svg or .png, and a maze is hex text")
    if is_picture := suffix in pictures.MAX_CELLS:
        pictures.check_size(suffix, maze.width, maze.height)
    route, scene = Route.through(maze, entry, exit), Scene(maze)
    if not is_picture or entry is not None or exit is not None:
        scene = Scene(maze, route.entry, route.goals, solve(route).answer)
    with writing(path, FIRST_LINES) as file:
        if is_picture:
            file.write(pictures.png(scene) if suffix == ".png" else pictures.svg(scene).encode())
        else:
            write_hex(file, maze, route.entry, route.exit, scene.path or "")


def load(path: StrPath) -> Maze:
    read = read_maze(_checked(path))
    if fault := next(chain(read.walls.disagreements(), read.walls.border_gaps()), None):
        warnings.warn(f"{path}: {fault}; such walls are taken as closed", stacklevel=3)
    maze, place = read.maze(), None
    with contextlib.suppress(InputError):  # closed cells of another shape are just closed cells
        closed = set(islice(cells_of(read.walls.closed_cells()), len(SHAPE) + 1))
        place = choose_place(closed, maze.width, maze.height)
    return from_planes(maze.width, *planes_of(maze), cells_at(place))


def _checked(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"a maze's file must be a path, not {shown(path)}")
    return Path(path)
