"""Carver, braider, solver: from settings to a finished maze with its path."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO

from ...interface import Result
from ...problem import Problem
from ...solving import solve
from .. import pattern
from ..drawing.scene import Scene
from ..formats.hexfile import write_hex
from ..maze import Maze
from ..problems import Braid, Carve, Route, with_maze
from ..sides import Cell, cell_text
from .settings import Settings

# Solves a problem with the named solver, or the best, for a seed, and checks the answer.
Run = Callable[[Problem, str | None, int], Result]


class Unfinished(Exception):
    """A stage gave no answer; `result` says why."""

    def __init__(self, result: Result) -> None:
        super().__init__(f"{result.solver}: {result.message or result.status}")
        self.result = result


@dataclass(frozen=True)
class Made:
    settings: Settings
    maze: Maze
    path: str
    notes: list[str]  # where the maze is not quite what was asked for
    stages: dict[str, Result]  # by task

    @property
    def scene(self) -> Scene:
        return Scene(self.maze, self.settings.entry, (self.settings.exit,), self.path)

    def write_hex(self, file: BinaryIO) -> None:
        write_hex(file, self.maze, self.settings.entry, self.settings.exit, self.path)

    def hex_text(self) -> str:
        file = io.BytesIO()
        self.write_hex(file)
        return file.getvalue().decode()


def _solve(problem: Problem, solver: str | None, seed: int) -> Result:
    return solve(problem, solver, seed=seed)


def make_maze(settings: Settings, run: Run = _solve) -> Made:
    """Carve, braid if it is to be a Pac-Man board, and route. Raises Unfinished."""
    stages: dict[str, Result] = {}

    def answer(problem: Problem, solver: str | None = None) -> Any:
        stages[problem.task] = result = run(problem, solver, settings.seed)
        if result.status != "solved":
            raise Unfinished(result)
        return result.answer

    place, notes = _place_pattern(settings)
    board = settings.width, settings.height, place
    maze = answer(Carve(*board), settings.carver)
    if not settings.perfect:
        maze = answer(with_maze(Braid(*board), maze))
    path = answer(Route.through(maze, settings.entry, settings.exit))
    return Made(settings, maze, path, notes, stages)


def _place_pattern(settings: Settings) -> tuple[Cell | None, list[str]]:
    """Where the "42" goes, and a note if that is not the middle."""
    size, ends = (settings.width, settings.height), {"entry": settings.entry, "exit": settings.exit}
    if not settings.pattern:
        return None, []
    if not pattern.has_room(*size):
        smallest = f"{pattern.MIN_WIDTH}x{pattern.MIN_HEIGHT}"
        return None, [f'the "42" is left out: the maze is too small, as it needs {smallest}']
    place, middle = (
        pattern.nearest_place(*size, ends.values(), not settings.perfect),
        pattern.middle(*size),
    )
    if place == middle:
        return place, []
    covered = " and the ".join(end for end in ends if ends[end] in pattern.cells_at(middle))
    if place is None:
        why = f"it would cover the {covered}, and no other place keeps the rules"
        return None, [f'the "42" is left out: {why}']
    move = f"from {cell_text(middle)} to {cell_text(place)}"
    return place, [f'the "42" is moved {move}, since it would cover the {covered}']
