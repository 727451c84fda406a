"""The three questions: carve a maze, braid it, and find the way through it."""

import copy
import functools
import re
from pathlib import Path
from typing import Self

from ..errors import InputError, shown
from ..interface import Keys, digest
from ..io import parse
from ..io.files import StrPath
from ..judge import judge
from ..problem import Problem
from ..registry import solver_named
from ..runtime.budget import Budget, StoppedByCtrlC
from .check import answers
from .formats.reading import read_maze
from .maze import Maze
from .names import algorithm_named
from .pattern import cells_at, choose_place, middle
from .sides import Cell, cell_text
from .sizes import parse_cell, parse_size

DEFAULT_WIDTH = 20
DEFAULT_CARVER = "dfs"


class _Board(Problem):
    """What all three have: a size, and the cells of the "42" in `pattern`."""

    width: int
    height: int
    pattern: frozenset[Cell]
    _place: Cell | None

    def _set_board(self, width: int, height: int, place: Cell | None) -> None:
        self._set(width=width, height=height, pattern=cells_at(place), _place=place)

    @property
    def size(self) -> int:
        return self.width * self.height

    @property
    def name(self) -> str:
        board = f"{self.width}x{self.height}"
        if self._place is None:
            return board
        usual = self._place == middle(self.width, self.height)
        return f"{board} with 42" + ("" if usual else f" at {cell_text(self._place)}")

    @property
    def _keys(self) -> Keys:
        pattern = cell_text(self._place) if self._place else False
        return {"width": self.width, "height": self.height, "pattern": pattern}

    def _with(self, **values: object) -> Self:
        changed = copy.copy(self)
        changed._set(**values)
        return changed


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
        return Maze(self.width, self.height, self._place)


class Braid(_Board):
    """Remove a `share` of the avoidable dead ends of `maze`, a perfect maze made by `carver`.

    A share of 1 asks for a Pac-Man board. The answer is a changed `maze.copy()`, or its rows.
    """

    task = "braid"
    _random = True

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
        self._set(carver=_able(carver, Carve(*size, self._place)))

    @property
    def name(self) -> str:
        return f"{super().name} {self.carver}" + (f" share {self.share}" if self.share < 1 else "")

    @property
    def _keys(self) -> Keys:
        return super()._keys | {"carver": self.carver, "share": self.share}

    def _prepared(self, seed: int) -> Self:
        if "maze" in vars(self):
            return self
        return self._on(_made(Carve(self.width, self.height, self._place), self.carver, seed))

    def _on(self, maze: Maze) -> Self:
        """This problem, prepared with a maze that its carver has already made."""
        return self._with(maze=maze._frozen())


class Route(_Board):
    """Find a shortest way through `maze` from `entry` to the nearest of `goals`.

    The maze is read from `file`, or made by `carver` and then `braider`. It runs corner to corner
    unless the file or the arguments say otherwise. Only a file can name several goals; `exit` is
    the first. The answer is a string of N, E, S and W, or the list of cells from the entry on.
    """

    task = "route"
    _random = True

    maze: Maze
    entry: Cell
    exit: Cell
    goals: tuple[Cell, ...]
    _title: str | None = None  # of a maze that was given, not made
    _carver: str
    _braider: str | None = None
    _share: float | None = None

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
    ) -> None:
        if file is None:
            size = parse_size(DEFAULT_WIDTH if width is None else width, height)
            self._set_braider(braider, share)
            self._set_recipe(size, pattern, carver, *parse_ends(entry, exit, *size))
            return
        if any(key is not None for key in (width, height, pattern, carver, share, braider)):
            raise InputError("a route through a file takes only the keys entry and exit")
        if not isinstance(file, str | Path):
            raise InputError(f"file must be a path, not {shown(file)}")
        read = read_maze(file)
        self._set_maze(Path(file).name, read.maze(), *read.ends(entry, exit))

    @classmethod
    def through(cls, maze: Maze, entry: object = None, exit: object = None) -> "Route":
        """The route through a maze of your own, as it is now."""
        if not isinstance(maze, Maze):
            raise InputError(f"a route goes through a Maze, not {shown(maze)}")
        start, goal = parse_ends(entry, exit, maze.width, maze.height)
        return cls._between(maze, start, (goal,))

    @classmethod
    def _between(cls, maze: Maze, entry: Cell, goals: tuple[Cell, ...]) -> "Route":
        route = cls.__new__(cls)
        route._set_maze("maze", maze, entry, goals)
        return route

    def _set_maze(self, title: str, maze: Maze, entry: Cell, goals: tuple[Cell, ...]) -> None:
        self._set_board(maze.width, maze.height, maze._place)
        self._set(maze=maze._frozen(), entry=entry, exit=goals[0], goals=goals, _random=False)
        self._set(_title=re.sub(r"[^\w.-]+", "_", title).lstrip("_.-")[:60] or "maze")

    def _set_braider(self, braider: object, share: object) -> None:
        if braider is None and share is not None:
            braider = "partial"
        if braider is not None and str(braider).lower() not in ("none", "false", ""):
            name = algorithm_named("braid", braider)
            usual = 0.5 if name == "partial" else 1
            part = parse.real("share", usual if share is None else share, 0, 1)
            self._set(_braider=name, _share=1.0 if name == "pacman" else part)

    def _set_recipe(
        self, size: tuple[int, int], pattern: object, carver: object, start: Cell, goal: Cell
    ) -> None:
        self._set(entry=start, exit=goal, goals=(goal,))
        if self._share == 1 and (why := answers.why_no_pacman(*size)):
            raise InputError(why)
        self._set_board(*size, choose_place(pattern, *size, (start, goal), self._share == 1))
        carver = DEFAULT_CARVER if carver is None else carver
        self._set(_carver=_able(carver, Carve(*size, self._place)))

    @functools.cached_property
    def name(self) -> str:
        ends = f"{cell_text(self.entry)} to {cell_text(self.exit)}"
        if self._title:
            content = repr((self.width, self.entry, self.goals)).encode()
            mark = digest(self.maze._east, self.maze._south, content).removeprefix("sha256:")
            return f"{self._title} #{mark[:8]}"
        words = [super().name, self._carver, self._braider]
        words += [f"share {self._share}"] if self._share not in (None, 1) else []
        corner_to_corner = (self.entry, self.exit) == parse_ends(None, None, *self._sides)
        return " ".join(filter(None, words + ([] if corner_to_corner else [ends])))

    @property
    def _sides(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def _keys(self) -> Keys:
        ends = {"entry": cell_text(self.entry), "exit": cell_text(self.exit)}
        if self._title:
            return ends if len(self.goals) == 1 else {"entry": ends["entry"]}
        braiding = {"braider": self._braider, "share": self._share} if self._braider else {}
        return super()._keys | {"carver": self._carver} | braiding | ends

    def _prepared(self, seed: int) -> Self:
        if "maze" in vars(self):
            return self
        if self._braider:
            braid = Braid(*self._sides, self._place, self._carver, self._share)
            maze = _made(braid._prepared(seed), self._braider, seed)
        else:
            maze = _made(Carve(*self._sides, self._place), self._carver, seed)
        return self._with(maze=maze._frozen())

    @functools.cached_property
    def _has_loops(self) -> bool:
        return self.maze.loop_count() > 0 if self._title else self._braider is not None

    @functools.cached_property
    def _fewest_moves(self) -> int | None:
        """The checker's own answer, found once for all rivals. None where there is no route."""
        return answers.fewest_moves(self.maze, self.entry, self.goals)


def parse_ends(entry: object, exit: object, width: int, height: int) -> tuple[Cell, Cell]:
    """The entry and the exit; opposite corners where they are not given."""
    return (
        parse_cell("entry", (0, 0) if entry is None else entry, width, height),
        parse_cell("exit", (width - 1, height - 1) if exit is None else exit, width, height),
    )


def _able(carver: object, problem: Carve) -> str:
    """The carver's own name, once it is known to take this size."""
    name = algorithm_named("carve", carver)
    if refusal := solver_named("carve", name).refusal(problem):
        raise InputError(f"the carver {name} cannot make this maze: {refusal}")
    return name


def _made(problem: Carve | Braid, name: str, seed: int) -> Maze:
    """The checked maze of an earlier stage."""
    budget = Budget()
    with StoppedByCtrlC(budget):
        result = solver_named(problem.task, name).solve(problem, budget, seed)
    if judge(problem, result).status == "solved":
        return result.answer
    if result.status == "memory":
        raise MemoryError(result.message)
    raise InputError(f"{name} made no maze to work on ({result.status}) {result.message}".strip())
