"""How the lab accepts, checks and describes the answers of the three maze tasks."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, TypeVar

from ..core.planes import cells_of, count_cells
from ..errors import InputError, WrongAnswer, shown
from ..interface import Figures, Task, Verified, digest
from ..registry import task
from . import survey
from .check import answers
from .drawing.pictures import svg
from .drawing.scene import Scene
from .maze import Maze
from .problems import Braid, Carve, Route
from .sides import SIDE_OF, STEPS, cell_text

MAX_PICTURE_CELLS = 64 * 64

P = TypeVar("P", Carve, Braid)

_LETTER_OF_STEP = {STEPS[side]: letter for letter, side in SIDE_OF.items()}


class _MazeTask(Task[P, Maze]):
    """A task whose answer is a maze."""

    def accept(self, problem: P, answer: object) -> Maze:
        try:
            maze = answer if isinstance(answer, Maze) else Maze.from_rows(answer)
            if (maze.width, maze.height) != (problem.width, problem.height):
                size = f"{problem.width}x{problem.height}"
                raise WrongAnswer(f"the maze is {maze.width}x{maze.height}, not {size}")
            east, south = maze._east.copy(), maze._south.copy()
            return Maze._from_planes(maze.width, maze.height, problem._place, east, south)
        except InputError as fault:
            raise WrongAnswer(str(fault)) from None

    def summary(self, answer: Maze) -> str:
        return digest(answer._east, answer._south)

    def figures(self, problem: P, answer: Maze) -> Figures:
        counts = survey.texture(answer._east, answer._south)
        cells = problem.size - len(problem.pattern)
        shares = {f"{kind}_share": round(count / cells, 5) for kind, count in counts.items()}
        return {"dead_ends": counts["dead_end"], **shares}

    def picture(self, problem: P, answer: Maze) -> str | None:
        return svg(Scene(answer)) if problem.size <= MAX_PICTURE_CELLS else None


@task("carve")
class CarveTask(_MazeTask[Carve]):
    description = "Make a maze with exactly one way between any two cells."
    problem = Carve
    examples = ({"width": 4, "height": 3}, {"width": 11, "height": 9, "pattern": True})

    def best(self, problem: Carve) -> str:
        return "dfs"  # the row-wise carvers are faster, but their mazes solve themselves

    def check(self, problem: Carve, answer: Maze) -> Verified:
        if loops := _loops_if_connected(answer):
            raise WrongAnswer(f"a perfect maze has no loop, and this one has {loops:,}")
        return "certificate"

    def check_impossible(self, problem: Carve) -> Verified:
        raise WrongAnswer("every size has a perfect maze")


@task("braid")
class BraidTask(_MazeTask[Braid]):
    description = "Open walls of a maze until its dead ends are gone."
    problem = Braid
    examples = ({"width": 4, "height": 3}, {"width": 11, "height": 9, "pattern": True})

    def is_random(self, problem: Braid) -> bool:
        return problem._random

    def prepare(self, problem: Braid, seed: int) -> Braid:
        return problem._prepared(seed)

    def best(self, problem: Braid) -> str:
        return "pacman" if problem.share == 1 else "partial"

    def check(self, problem: Braid, answer: Maze) -> Verified:
        closed = count_cells(problem.maze._east & ~answer._east)
        closed += count_cells(problem.maze._south & ~answer._south)
        # A maze that has only gained passages is still in one piece.
        loops = _loops_if_connected(answer) if closed else _spare_passages(answer)
        _refuse_any(answers.open_blocks(answer))
        before, left = (answers.avoidable_dead_ends(maze) for maze in (problem.maze, answer))
        had, has = count_cells(before), count_cells(left)
        if has > had - math.floor(problem.share * had + 0.5):
            raise WrongAnswer(
                f"{has:,} avoidable dead ends are left of {had:,}, "
                f"the first at {cell_text(next(cells_of(left)))}"
            )
        if problem.share == 1:
            _refuse_any(answers.blocked_landmarks(answer))
            if loops < answers.MIN_PACMAN_LOOPS:
                raise WrongAnswer(f"a Pac-Man board needs 2 loops, and this one has {loops}")
        if closed > had + answers.MIN_PACMAN_LOOPS:
            raise WrongAnswer(f"it closes {closed:,} passages, so it is another maze, not a braid")
        return "certificate"

    def check_impossible(self, problem: Braid) -> Verified:
        if problem.share < 1 or not answers.why_no_pacman(problem.width, problem.height):
            raise WrongAnswer("this maze can be braided")
        return "certificate"

    def figures(self, problem: Braid, answer: Maze) -> Figures:
        return super().figures(problem, answer) | {"loops": _spare_passages(answer)}


@task("route")
class RouteTask(Task[Route, str]):
    description = "Find the shortest way through a maze."
    problem = Route
    pair_keys = ("entry", "exit")
    file_keys = ("file",)
    examples = ({"width": 4, "height": 3}, {"width": 5, "height": 5, "braider": "pacman"})

    def is_random(self, problem: Route) -> bool:
        return problem._random

    def prepare(self, problem: Route, seed: int) -> Route:
        return problem._prepared(seed)

    def best(self, problem: Route) -> str:
        return "bfs"

    def accept(self, problem: Route, answer: Any) -> str:
        if isinstance(answer, str):
            return str(answer)
        try:
            items = list(answer)
            if all(isinstance(item, str) for item in items):
                return "".join(items)
            cells = [(x, y) for x, y in items]
            if cells[0] != problem.entry:
                raise WrongAnswer(f"the path starts at {shown(cells[0])}, not at the entry")
            steps = [(x - from_x, y - from_y) for (from_x, from_y), (x, y) in pairwise(cells)]
            return "".join(_LETTER_OF_STEP[step] for step in steps)
        except KeyError:
            raise WrongAnswer("the path jumps between cells that are not neighbours") from None
        except (TypeError, ValueError, OverflowError):
            raise WrongAnswer(f"a path is letters or (x, y) cells, not {shown(answer)}") from None

    def check(self, problem: Route, answer: str) -> Verified:
        if fault := answers.path_fault(problem.maze, problem.entry, problem.goals, answer):
            raise WrongAnswer(fault)
        if len(answer) != problem._fewest_moves:
            raise WrongAnswer(f"the path has {len(answer):,} moves; {problem._fewest_moves:,} do")
        return "certificate"

    def check_impossible(self, problem: Route) -> Verified:
        if problem._fewest_moves is not None:
            raise WrongAnswer(f"there is a route of {problem._fewest_moves:,} moves")
        return "certificate"

    def summary(self, answer: str) -> str:
        return str(len(answer))

    def figures(self, problem: Route, answer: str) -> Figures:
        return {"moves": len(answer)}

    def picture(self, problem: Route, answer: str) -> str | None:
        if problem.size > MAX_PICTURE_CELLS:
            return None
        return svg(Scene(problem.maze, problem.entry, problem.goals, answer))


def _loops_if_connected(maze: Maze) -> int:
    loops = maze.loop_count()
    regions = answers.region_count(maze, len(maze.pattern), loops)
    if regions > 1:
        raise WrongAnswer(f"the maze falls into {regions:,} parts")
    return loops


def _spare_passages(maze: Maze) -> int:
    """The loops of a maze that is in one piece: its passages beyond those of a tree."""
    return answers.passage_count(maze) - (maze.width * maze.height - len(maze.pattern) - 1)


def _refuse_any(faults: Iterable[str]) -> None:
    for fault in faults:
        raise WrongAnswer(fault)
