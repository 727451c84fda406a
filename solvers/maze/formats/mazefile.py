"""What a maze file says, whether or not that keeps the rules."""

import contextlib
from dataclasses import dataclass
from typing import Literal

from ...errors import InputError
from ...io import parse
from ..maze import Maze, from_planes
from ..sides import Cell
from ..sizes import parse_cell
from ..walls import Walls


def several_cells(value: object) -> tuple[object, ...]:
    """The items of a list of cells, such as a repeated --exit; or else the one cell."""
    with contextlib.suppress(InputError):
        return (parse.pair("exit", value, "x,y"),)
    return tuple(value) if isinstance(value, list | tuple) and value else (value,)


@dataclass(frozen=True)
class MazeFile:
    kind: Literal["hex", "micromouse", "list"]
    width: int
    height: int
    walls: Walls
    entry: Cell | None = None  # these may lie outside the maze
    goals: tuple[Cell, ...] = ()
    path: str | None = None
    faults: tuple[str, ...] = ()  # lines that could not be read, though the walls could
    quirks: tuple[str, ...] = ()  # harmless departures from the format
    notes: tuple[str, ...] = ()  # what the reader had to assume

    def maze(self) -> Maze:
        """The maze to walk in: a wall closed on either side is closed, and so is the border."""
        return from_planes(self.width, *self.walls.passages())

    def ends(self, entry: object = None, exit: object = None) -> tuple[Cell, tuple[Cell, ...]]:
        """The entry and the goals: those given, or else the file's own."""
        start = self.entry if entry is None else entry
        goals = self.goals if exit is None else several_cells(exit)
        missing = ["entry"] * (start is None) + ["exit"] * (not goals)
        if missing:
            flags = " and ".join(f"--{name} X,Y" for name in missing)
            cause = self.faults[0] if self.faults else f"the maze has no {' or '.join(missing)}"
            raise InputError(f"{cause}; give {flags}")
        size = self.width, self.height
        start = parse_cell("entry", start, *size)
        return start, tuple(dict.fromkeys(parse_cell("exit", goal, *size) for goal in goals))
