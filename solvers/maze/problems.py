"""The three questions: carve a maze, braid it, and find the way through it.

A problem only describes. Its task makes the input maze and checks the answer.
"""

import copy
import functools
import re
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from ..errors import InputError, shown
from ..interface import digest
from ..io import parse
from ..io.files import StrPath
from ..problem import Problem
from .formats.reading import read_maze
from .maze import Maze, frozen, planes_of
from .names import algorithm_named
from .pattern import cells_at, choose_place, middle, place_of
from .sides import Cell, cell_text
from .sizes import parse_cell, parse_size, why_no_pacman

DEFAULT_WIDTH = 20
DEFAULT_CARVER = "dfs"

T = TypeVar("T")
WithMaze = TypeVar("WithMaze", "Braid", "Route")


class Recipe(NamedTuple):
    """How a route's maze is made from the seed."""

    carver: str
    braider: str | None = None
    share: float | None = None


class _Board(Problem):
    """What all three have: a size, and the cells of the "42" in `pattern`."""

    width: int
    height: int
    pattern: frozenset[Cell]

    def _set_board(self, width: int, height: int, place: Cell | None) -> None:
        self._set(width=width, height=height, pattern=cells_at(place))

    @property
    def size(self) -> int:
        return self.width * self.height

    @property
    def name(self) -> str:
        board, place = f"{self.width}x{self.height}", place_of(self.pattern)
        if place is None:
            return board
        usual = place == middle(self.width, self.height)
        return f"{board} with 42" + ("" if usual else f" at {cell_text(place)}")


class Carve(_Board):
    """Make a perfect maze. The answer is a Maze, such as `blank()` with walls opened, or its rows.

    `pattern` asks for the "42": true, or the x,y of its top left cell. A maze under 9x7 has none.
    """

    task = "carve"

    def __init__(
        self, width: object = DEFAULT_WIDTH, height: object = None, pattern: object = False
    ) -> None:
        size = parse_size(width, height)
        self._set_board(*size, choose_place(pattern, *size))

    def blank(self) -> Maze:
        """A new maze of this size and pattern, with every wall closed."""
        return Maze(self.width, self.height, place_of(self.pattern))


class Braid(_Board):
    """Remove a `share` of the avoidable dead ends of `maze`, a perfect maze made by `carver`.

    A share of 1 asks for a Pac-Man board. The answer is a changed `maze.copy()`, or its rows.
    """

    task = "braid"

    carver: str
    share: float
    maze: Maze

    def __init__(
        self,
        width: object = DEFAULT_WIDTH,
        height: object = None,
        pattern: object = False,
        carver: object = DEFAULT_CARVER,
        share: object = 1,
    ) -> None:
        size = parse_size(width, height)
        self._set(share=parse.real("share", share, 0, 1))
        self._set_board(*size, choose_place(pattern, *size, pacman=self.share == 1))
        self._set(carver=algorithm_named("carve", carver))

    @property
    def name(self) -> str:
        return f"{super().name} {self.carver}" + (f" share {self.share}" if self.share < 1 else "")


class Route(_Board):
    """Find a shortest way through `maze` from `entry` to the nearest of `goals`.

    The maze is read from `file`, or made by `carver` and then `braider`. It runs corner to corner
    unless the file or the arguments say otherwise. Only a file can name several goals; `exit` is
    the first. The answer is a string of N, E, S and W, or the list of cells from the entry on.
    With `shortest` false any way will do, and rivals rank by its moves.
    """

    task = "route"

    maze: Maze
    entry: Cell
    exit: Cell
    goals: tuple[Cell, ...]
    shortest: bool
    _origin: Recipe | str  # a maze that was given, not made, has a title instead

    def __init__(
        self,
        width: object = None,
        height: object = None,
        pattern: object = None,
        *,
        carver: object = None,
        share: object = None,
        braider: object = None,
        entry: object = None,
        exit: object = None,
        file: StrPath | None = None,
        shortest: object = True,
    ) -> None:
        self._set(shortest=parse.boolean("shortest", shortest))
        if file is None:
            size = parse_size(DEFAULT_WIDTH if width is None else width, height)
            recipe, ends = _parse_recipe(carver, braider, share), parse_ends(entry, exit, *size)
            if recipe.share == 1 and (why := why_no_pacman(*size)):
                raise InputError(why)
            self._set_board(*size, choose_place(pattern, *size, ends, recipe.share == 1))
            self._set(entry=ends[0], exit=ends[1], goals=ends[1:], _origin=recipe)
            return
        if any(key is not None for key in (width, height, pattern, carver, share, braider)):
            raise InputError("a route through a file takes only the keys entry, exit and shortest")
        if not isinstance(file, str | Path):
            raise InputError(f"file must be a path, not {shown(file)}")
        read = read_maze(file)
        self._set(**_given(Path(file).name, read.maze(), *read.ends(entry, exit)))

    @classmethod
    def through(
        cls, maze: Maze, entry: object = None, exit: object = None, *, shortest: object = True
    ) -> "Route":
        """The route through a maze of your own, as it is now."""
        if not isinstance(maze, Maze):
            raise InputError(f"a route goes through a Maze, not {shown(maze)}")
        start, goal = parse_ends(entry, exit, maze.width, maze.height)
        return route_between(maze, start, (goal,), parse.boolean("shortest", shortest))

    @functools.cached_property
    def name(self) -> str:
        return self._maze_and_ends() + ("" if self.shortest else " any path")

    def _maze_and_ends(self) -> str:
        if isinstance(self._origin, str):
            content = repr((self.width, self.entry, self.goals)).encode()
            mark = digest(*planes_of(self.maze), content).removeprefix("sha256:")
            return f"{self._origin} #{mark[:8]}"
        carver, braider, share = self._origin
        words = [super().name, carver, braider]
        if share not in (None, 1):
            words.append(f"share {share}")
        if (self.entry, self.exit) != parse_ends(None, None, self.width, self.height):
            words.append(f"{cell_text(self.entry)} to {cell_text(self.exit)}")
        return " ".join(filter(None, words))


# The lab's own ways in and out. They are functions, since a problem's members are public.


def recipe_of(route: Route) -> Recipe | None:
    """How its maze is made, or None for a maze that was given."""
    return route._origin if isinstance(route._origin, Recipe) else None


def route_between(maze: Maze, entry: Cell, goals: tuple[Cell, ...], shortest: bool = True) -> Route:
    """The route from one cell of a maze to the nearest of some others."""
    route = Route.__new__(Route)
    vars(route).update(_given("maze", maze, entry, goals), shortest=shortest)
    return route


def with_maze(problem: WithMaze, maze: Maze) -> WithMaze:
    """The problem as solvers get it: with the maze that was made for it."""
    prepared = copy.copy(problem)
    vars(prepared)["maze"] = frozen(maze)
    return prepared


def once_per_problem(function: Callable[[Route], T]) -> Callable[[Route], T]:
    """Work a fact out once for all rivals. By identity: problems of two seeds are equal."""
    known: dict[int, T] = {}

    @functools.wraps(function)
    def cached(problem: Route) -> T:
        if id(problem) not in known:
            known[id(problem)] = function(problem)
            weakref.finalize(problem, known.pop, id(problem), None)
        return known[id(problem)]

    return cached


def parse_ends(entry: object, exit: object, width: int, height: int) -> tuple[Cell, Cell]:
    """The entry and the exit; opposite corners where they are not given."""
    return (
        parse_cell("entry", (0, 0) if entry is None else entry, width, height),
        parse_cell("exit", (width - 1, height - 1) if exit is None else exit, width, height),
    )


def _parse_recipe(carver: object, braider: object, share: object) -> Recipe:
    carver = algorithm_named("carve", DEFAULT_CARVER if carver is None else carver)
    if braider is None and share is not None:
        braider = "partial"
    if braider is None or str(braider).lower() in ("none", "false", ""):
        return Recipe(carver)
    braider = algorithm_named("braid", braider)
    usual = 0.5 if braider == "partial" else 1
    part = parse.real("share", usual if share is None else share, 0, 1)
    return Recipe(carver, braider, 1.0 if braider == "pacman" else part)


def _given(title: str, maze: Maze, entry: Cell, goals: tuple[Cell, ...]) -> dict[str, object]:
    """The members of a route through a maze that exists already."""
    title = re.sub(r"[^\w.-]+", "_", title).lstrip("_.-")[:60] or "maze"
    board = {"width": maze.width, "height": maze.height, "pattern": maze.pattern}
    ends = {"entry": entry, "exit": goals[0], "goals": goals}
    return {**board, **ends, "maze": frozen(maze), "_origin": title}
