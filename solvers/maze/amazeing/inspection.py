"""Holding a maze file to the rules of the assignment, one line of a checklist each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from ...core.planes import Plane, cells_of, count_cells, full_row, get_cell
from ...errors import InputError
from .. import pattern, survey
from ..check import answers
from ..drawing.scene import Scene
from ..formats.mazefile import MazeFile, several_cells
from ..maze import Maze, planes_of
from ..sides import Cell, cell_text
from ..sizes import MIN_PACMAN_LOOPS, parse_cell
from . import digits
from .misreadings import explained, misreading
from .settings import Settings

Facts = dict[str, int | bool]

FACTS = (
    "width", "height", "coherent", "border_closed", "closed_cells", "loops", "dead_ends",
    "has_open_3x3",
)  # fmt: skip
_AGREEMENT, _BORDER = "neighbours agree on their walls", "the border is closed"
_NAMED_FAULTS = 3
PATTERN_RULE = 'the closed cells draw the "42"'


class Check(NamedTuple):
    rule: str
    verdict: Literal["ok", "note", "broken"]
    detail: str = ""


@dataclass(frozen=True)
class Inspection:
    facts: Facts
    checks: list[Check]
    scene: Scene  # with the stated path, if it can be walked
    moves: int | None  # of a shortest route

    @property
    def broken(self) -> list[Check]:
        return [check for check in self.checks if check.verdict == "broken"]


def facts_of(maze: Maze, loops: int) -> Facts:
    """The facts of a maze that keeps its own rules."""
    planes = planes_of(maze)
    closed, dead_ends = survey.sealed(*planes, maze.width), survey.dead_ends(*planes)
    counts = count_cells(closed), loops, count_cells(dead_ends)
    values = maze.width, maze.height, True, True, *counts, maze.has_open_3x3()
    return dict(zip(FACTS, values, strict=True))


def inspect(
    read: MazeFile, config: Settings | None = None, entry: object = None, exit: object = None
) -> Inspection:
    """Check a file. `entry` and `exit` replace its own; a config makes rules of the notes."""
    inspector = _Inspector(read, config, entry, exit)
    found = [*inspector.walls(), *inspector.route(), *inspector.assignment()]
    found += [Check("the reader made an assumption", "note", note) for note in read.notes]
    verdicts = {check.rule: check.verdict for check in found}
    facts = facts_of(inspector.maze, inspector.loops) | {
        "coherent": verdicts[_AGREEMENT] == "ok",
        "border_closed": verdicts[_BORDER] == "ok",
        "closed_cells": count_cells(inspector.closed),
    }
    return Inspection(facts, found, inspector.scene, inspector.moves)


def _check(rule: str, faults: Iterable[str], binding: bool = True) -> Check:
    """The verdict on a rule, which names its first few faults."""
    first = list(islice(faults, _NAMED_FAULTS + 1))
    if not first:
        return Check(rule, "ok")
    detail = "; ".join(first[:_NAMED_FAULTS] + ["and more"] * (len(first) > _NAMED_FAULTS))
    return Check(rule, "broken" if binding else "note", detail)


def _counted(plane: Plane, what: str) -> list[str]:
    """One fault for all the cells of a plane."""
    count = count_cells(plane)
    return [f"{what}: {count:,}, the first at {cell_text(next(cells_of(plane)))}"] if count else []


class _Inspector:
    def __init__(
        self, read: MazeFile, config: Settings | None, entry: object, exit: object
    ) -> None:
        self.read, self.config, self.size = read, config, (read.width, read.height)
        self.maze, self.closed = read.maze(), read.walls.closed_cells()
        self.loops, self.loop_cell = survey.loops(*planes_of(self.maze))
        self.entry = read.entry if entry is None else parse_cell("entry", entry, *self.size)
        self.goals = read.goals
        if exit is not None:
            self.goals = tuple(parse_cell("exit", goal, *self.size) for goal in several_cells(exit))
        self.binding = read.kind == "hex" or config is not None
        self.scene = Scene(self.maze)
        self.moves: int | None = None

    def walls(self) -> Iterator[Check]:
        yield _check(_AGREEMENT, self.read.walls.disagreements())
        yield _check(_BORDER, self.read.walls.border_gaps())
        if uncarved := self._uncarved():
            yield _check("the maze is carved", uncarved)
        yield _check("every open cell can be reached", self._unreachable(), self.binding)
        yield _check("no 3x3 block is open", answers.open_blocks(self.maze), self.binding)

    def route(self) -> Iterator[Check]:
        """The first rule that the file's own ends break also says how they would fit."""
        is_explained = (self.entry, self.goals) != (self.read.entry, self.read.goals)
        for check in self._route():
            if check.verdict == "broken" and not is_explained:
                is_explained, hint = True, misreading(self.read, self.maze)
                check = check._replace(detail=explained(check.detail, hint))
            yield check

    def _route(self) -> Iterator[Check]:
        rule = "the entry and the exit are two open cells"
        if self.entry is None or not self.goals:
            absent = "entry" if self.entry is None else "exit"
            faults = self.read.faults or [f"the file states no {absent}"]
            yield _check(rule, faults, bool(self.read.faults or self.config))
            return
        yield _check(rule, self._misplaced_ends(self.entry), self.binding)
        if not all(cell in self.maze for cell in (self.entry, *self.goals)):
            return
        self.scene = Scene(self.maze, self.entry, self.goals)
        self.moves = answers.fewest_moves(self.maze, self.entry, self.goals)
        ends = f"from {cell_text(self.entry)} to {cell_text(self.goals[0])}"
        ends += " or another goal" * (len(self.goals) > 1)
        if self.moves is None:
            yield _check("a route exists", [f"none leads {ends}"], self.binding)
        else:
            yield Check("a route exists", "ok", f"fewest moves {ends}: {self.moves:,}")
        if self.read.kind == "hex":
            yield self._stated_path(self.entry)

    def assignment(self) -> Iterator[Check]:
        """The rules that only a config can settle."""
        config = self.config
        if not self.binding:
            return
        if config:
            yield _check("the size, entry and exit are the config's", self._unlike(config))
        yield self._pattern()
        if config.perfect if config else not self.loops:
            loops = f"loops: {self.loops:,}, one through {cell_text(self.loop_cell)}"
            yield _check("it has no loop, as a perfect maze must", [loops] * (self.loops > 0))
        else:
            few = [f"it has {self.loops}"] * (self.loops < MIN_PACMAN_LOOPS)
            yield _check("Pac-Man: there are two loops or more", few, bool(config))
            blocked = answers.blocked_landmarks(self.maze)
            yield _check("Pac-Man: the corners and the centre are corridors", blocked, bool(config))
            dead_ends = survey.dead_ends(*planes_of(self.maze))
            avoidable = _counted(dead_ends & self.read.walls.could_open(), "avoidable")
            yield _check("Pac-Man, at best: no dead end could be opened", avoidable, False)
        yield _check("the text is exactly in the format", self.read.quirks, False)

    def _is_closed(self, cell: Cell) -> bool:
        return get_cell(self.closed, self.closed.shape[1], *cell)

    def _uncarved(self) -> list[str]:
        closed, cells = count_cells(self.closed), self.maze.width * self.maze.height
        if closed == cells:
            return ["no cell is open"]
        if self.binding and 2 * closed > cells and not digits.usual_place(self.closed):
            return [f"{closed:,} of its {cells:,} cells have all four walls"]
        return []

    def _unreachable(self) -> list[str]:
        if answers.region_count(self.maze, count_cells(self.closed), self.loops) <= 1:
            return []
        ordinary, start = ~self.closed & full_row(self.maze.width), self.entry
        if start is None or start not in self.maze or self._is_closed(start):
            start = next(cells_of(ordinary))
        cut_off = ordinary & ~answers.reachable(self.maze, start)
        return _counted(cut_off, f"cells cut off from {cell_text(start)}")

    def _misplaced_ends(self, entry: Cell) -> Iterator[str]:
        for name, cell in [("the entry", entry)] + [("the exit", goal) for goal in self.goals]:
            try:
                if self._is_closed(parse_cell(name, cell, *self.size)):
                    yield f"{name} {cell_text(cell)} is a closed cell"
            except InputError as error:
                yield str(error)
        if entry in self.goals:
            yield f"both are {cell_text(entry)}"

    def _stated_path(self, entry: Cell) -> Check:
        rule, path = "the stated path is legal and shortest", self.read.path
        if path is None:
            return _check(rule, ["the file states no path"], bool(self.config))
        if (entry, self.goals) != (self.read.entry, self.read.goals):
            return Check(rule, "note", "not checked, as it is for the file's own entry and exit")
        if fault := answers.path_fault(self.maze, entry, self.goals, path):
            return Check(rule, "broken", fault)
        self.scene = self.scene._replace(path=path)
        if len(path) != self.moves:
            return Check(rule, "broken", f"it has {len(path):,} moves, and {self.moves:,} will do")
        return Check(rule, "ok")

    def _unlike(self, config: Settings) -> Iterator[str]:
        if self.size != (config.width, config.height):
            yield f"the maze is {self.size[0]}x{self.size[1]}, not {config.width}x{config.height}"
        if self.entry and self.entry != config.entry:
            yield f"the entry is {cell_text(self.entry)}, not {cell_text(config.entry)}"
        if self.goals and self.goals != (config.exit,):
            yield f"the exit is {cell_text(self.goals[0])}, not {cell_text(config.exit)}"

    def _pattern(self) -> Check:
        rule, config, count = PATTERN_RULE, self.config, count_cells(self.closed)
        if not count:
            ends = [cell for cell in (self.entry, *self.goals) if cell]
            place = pattern.nearest_place(*self.size, ends, bool(config and not config.perfect))
            if place is None:
                return Check(rule, "note", "it is left out, as there is no room for it")
            return _check(
                rule, [f"it is missing, and would fit at {cell_text(place)}"], bool(config)
            )
        if place := digits.usual_place(self.closed):
            return Check(rule, "ok", f"{count} cells from {cell_text(place)}")
        if fault := digits.why_no_digits(self.closed):
            return _check(rule, [fault], bool(config))
        return Check(rule, "note", f"{count:,} cells in another shape, which the assignment allows")
