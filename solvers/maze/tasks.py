"""How the lab makes the inputs of the three maze tasks, and checks and describes their answers."""

import math
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

from ..core.planes import cells_of, count_cells
from ..errors import InputError, WrongAnswer, shown
from ..interface import Figures, Keys, Task, Verified, digest
from ..judge import judge
from ..registry import solver_named, task
from ..runtime.budget import Budget, StoppedByCtrlC
from . import programs, survey
from .check import answers, small
from .drawing.pictures import svg
from .drawing.scene import Scene
from .maze import Maze, from_planes, gaps_in_pattern, planes_of
from .pattern import place_of
from .problems import Braid, Carve, Recipe, Route, once_per_problem, recipe_of, with_maze
from .sides import SIDE_OF, STEPS, cell_text
from .sizes import MIN_PACMAN_LOOPS

MAX_PICTURE_CELLS = 64 * 64

P = TypeVar("P", Carve, Braid)

_LETTER_OF_STEP = {STEPS[side]: letter for letter, side in SIDE_OF.items()}


class _MazeTask(Task[P, Maze]):
    """A task whose answer is a maze."""

    program_names = ("config", "maze")

    def accept(self, problem: P, answer: object) -> Maze:
        try:
            maze = answer if isinstance(answer, Maze) else Maze.from_rows(answer)
        except InputError as fault:
            raise WrongAnswer(str(fault)) from None
        if (maze.width, maze.height) != (problem.width, problem.height):
            size = f"{problem.width}x{problem.height}"
            raise WrongAnswer(f"the maze is {maze.width}x{maze.height}, not {size}")
        maze = from_planes(maze.width, *planes_of(maze.copy()), problem.pattern)
        if answers.leaks(maze):
            raise WrongAnswer("a passage leads through the border")
        _refuse_any(gaps_in_pattern(maze))
        return maze

    def summary(self, answer: Maze) -> str:
        return digest(*planes_of(answer))

    def figures(self, problem: P, answer: Maze) -> Figures:
        counts = survey.texture(*planes_of(answer))
        cells = problem.size - len(problem.pattern)
        shares = {f"{kind}_share": round(count / cells, 5) for kind, count in counts.items()}
        return {"dead_ends": counts["dead_end"], **shares}

    def picture(self, problem: P, answer: Maze) -> str | None:
        return svg(Scene(answer)) if problem.size <= MAX_PICTURE_CELLS else None

    def plain(self, answer: Maze) -> list[list[int]]:
        return answer.rows()

    def program_value(self, name: str, problem: P, seed: int, folder: Path) -> Path:
        if name == "config":
            return programs.config_file(problem, seed, folder)
        return programs.maze_file(problem, folder)

    def read(self, problem: P, text: str) -> object:
        return programs.read_maze_answer(problem, text)


@task("carve")
class CarveTask(_MazeTask[Carve]):
    description = "Make a maze with exactly one way between any two cells."
    problem = Carve
    examples = ({"width": 4, "height": 3}, {"width": 11, "height": 9, "pattern": True})

    def keys(self, problem: Carve) -> Keys:
        return _board_keys(problem)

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

    def from_keys(self, keys: Mapping[str, Any]) -> Braid:
        problem = super().from_keys(keys)
        _carving_for(problem, problem.carver)
        return problem

    def keys(self, problem: Braid) -> Keys:
        return _board_keys(problem) | {"carver": problem.carver, "share": problem.share}

    def is_random(self, problem: Braid) -> bool:
        return True

    def prepare(self, problem: Braid, seed: int) -> Braid:
        if hasattr(problem, "maze"):
            return problem
        return with_maze(problem, _make(problem, Recipe(problem.carver), seed))

    def best(self, problem: Braid) -> str:
        return "pacman" if problem.share == 1 else "partial"

    def check(self, problem: Braid, answer: Maze) -> Verified:
        planes = zip(planes_of(problem.maze), planes_of(answer), strict=True)
        closed = sum(count_cells(old & ~new) for old, new in planes)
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
            if loops < MIN_PACMAN_LOOPS:
                raise WrongAnswer(f"a Pac-Man board needs 2 loops, and this one has {loops}")
        if closed > had + MIN_PACMAN_LOOPS:
            raise WrongAnswer(f"it closes {closed:,} passages, so it is another maze, not a braid")
        return "certificate"

    def check_impossible(self, problem: Braid) -> Verified:
        inner_walls = 2 * problem.size - problem.width - problem.height
        if problem.share < 1 or inner_walls - (problem.size - 1) >= MIN_PACMAN_LOOPS:
            raise WrongAnswer("this maze can be braided")
        return "certificate"

    def figures(self, problem: Braid, answer: Maze) -> Figures:
        return super().figures(problem, answer) | {"loops": _spare_passages(answer)}


@task("route")
class RouteTask(Task[Route, str]):
    description = "Find a way through a maze: the shortest, unless the case accepts any."
    problem = Route
    pair_keys = ("entry", "exit")
    file_keys = ("file",)
    program_names = ("maze",)
    examples = ({"width": 4, "height": 3}, {"width": 5, "height": 5, "braider": "pacman"})

    def from_keys(self, keys: Mapping[str, Any]) -> Route:
        problem = super().from_keys(keys)
        if recipe := recipe_of(problem):
            _carving_for(problem, recipe.carver)
        return problem

    def keys(self, problem: Route) -> Keys:
        keys: Keys = {"entry": cell_text(problem.entry)}
        if len(problem.goals) == 1:
            keys["exit"] = cell_text(problem.exit)
        if not problem.shortest:
            keys["shortest"] = False
        if recipe := recipe_of(problem):
            stages = {key: value for key, value in recipe._asdict().items() if value is not None}
            return _board_keys(problem) | stages | keys
        return keys

    def is_random(self, problem: Route) -> bool:
        return recipe_of(problem) is not None

    def prepare(self, problem: Route, seed: int) -> Route:
        recipe = recipe_of(problem)
        if recipe is None or hasattr(problem, "maze"):
            return problem
        return with_maze(problem, _make(problem, recipe, seed))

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
        if problem.shortest and len(answer) != (fewest := fewest_moves(problem)):
            raise WrongAnswer(f"the path has {len(answer):,} moves; {fewest:,} do")
        return "certificate"

    def check_impossible(self, problem: Route) -> Verified:
        if (fewest := fewest_moves(problem)) is not None:
            raise WrongAnswer(f"there is a route of {fewest:,} moves")
        return "certificate"

    def summary(self, answer: str) -> str:
        return str(len(answer))

    def figures(self, problem: Route, answer: str) -> Figures:
        return {"moves": len(answer)} | ({} if problem.shortest else {"cost": len(answer)})

    def picture(self, problem: Route, answer: str) -> str | None:
        if problem.size > MAX_PICTURE_CELLS:
            return None
        return svg(Scene(problem.maze, problem.entry, problem.goals, answer))

    def program_value(self, name: str, problem: Route, seed: int, folder: Path) -> Path:
        return programs.maze_file(problem, folder)

    def read(self, problem: Route, text: str) -> object:
        return programs.read_route_answer(problem, text)


def _carving_for(problem: Braid | Route, carver: str) -> Carve:
    """The first stage. Raises InputError where the carver does not take its size."""
    carve = Carve(problem.width, problem.height, problem.pattern)
    if refusal := solver_named("carve", carver).refusal(carve):
        raise InputError(f"the carver {carver} cannot make this maze: {refusal}")
    return carve


def _make(problem: Braid | Route, recipe: Recipe, seed: int) -> Maze:
    """The input of a braid or a route: the checked answer of the stages before it."""
    maze = _answer(_carving_for(problem, recipe.carver), recipe.carver, seed)
    if recipe.braider is None:
        return maze
    braid = Braid(problem.width, problem.height, problem.pattern, recipe.carver, recipe.share)
    return _answer(with_maze(braid, maze), recipe.braider, seed)


def _answer(problem: Carve | Braid, name: str, seed: int) -> Maze:
    budget = Budget()
    with StoppedByCtrlC(budget):
        result = solver_named(problem.task, name).solve(problem, budget, seed)
    if judge(problem, result).status == "solved":
        return result.answer
    if result.status == "memory":
        raise MemoryError(result.message)
    raise InputError(f"{name} made no maze to work on ({result.status}) {result.message}".strip())


@once_per_problem
def fewest_moves(problem: Route) -> int | None:
    return answers.fewest_moves(problem.maze, problem.entry, problem.goals)


def _board_keys(problem: Carve | Braid | Route) -> Keys:
    place = place_of(problem.pattern)
    pattern = cell_text(place) if place else False
    return {"width": problem.width, "height": problem.height, "pattern": pattern}


def _loops_if_connected(maze: Maze) -> int:
    if small.is_small(maze) and small.is_in_one_piece(maze):
        return _spare_passages(maze)
    loops = maze.loop_count()
    regions = answers.region_count(maze, len(maze.pattern), loops)
    if regions > 1:
        closed = count_cells(survey.sealed(*planes_of(maze), maze.width)) - len(maze.pattern)
        hint = f'; {closed} cells are closed: for a "42", set the key pattern' * (
            closed in (18, 20)
        )
        raise WrongAnswer(f"the maze falls into {regions:,} parts{hint}")
    return loops


def _spare_passages(maze: Maze) -> int:
    """The loops of a maze that is in one piece: its passages beyond those of a tree."""
    return answers.passage_count(maze) - (maze.width * maze.height - len(maze.pattern) - 1)


def _refuse_any(faults: Iterable[str]) -> None:
    for fault in faults:
        raise WrongAnswer(fault)
