"""The maze page: a maze made from settings, or one whose `walls` came from a file."""

from typing import NamedTuple

from solverlab._play.forms import Form, Reply, describe
from solverlab._play.jobs import Job
from solverlab._play.limits import MAX_MAZE_SIDE, MAX_SECONDS, RACE_SEEDS
from solverlab._play.race import run_lap
from solverlab.solvers.errors import InputError, shown, unknown
from solverlab.solvers.interface import ANSWERED, Result
from solverlab.solvers.io import parse
from solverlab.solvers.maze.amazeing.pipeline import Unfinished, make_maze
from solverlab.solvers.maze.amazeing.settings import parse_settings
from solverlab.solvers.maze.drawing.scene import Scene
from solverlab.solvers.maze.formats.reading import parse_maze
from solverlab.solvers.maze.maze import Maze
from solverlab.solvers.maze.problems import DEFAULT_CARVER, Braid, Carve, Route, route_between
from solverlab.solvers.maze.sides import cell_text
from solverlab.solvers.maze.sizes import parse_cell
from solverlab.solvers.registry import task_of

_MAX_GOALS = 64


class Built(NamedTuple):
    route: Route
    path: str | None  # None where there is no way through
    stages: dict[str, Result]
    notes: list[str]

    def scene(self, with_path: bool) -> Scene:
        route = self.route
        return Scene(route.maze, route.entry, route.goals, self.path if with_path else None)


def make(form: Form, job: Job) -> Reply:
    route, path, stages, notes = build(form, job)
    return {
        "width": route.width,
        "height": route.height,
        "rows": hex_rows(route.maze),
        "entry": route.entry,
        "goals": route.goals,
        "path": path,
        "notes": notes,
        "loops": route.maze.loop_count(),
        "deadEnds": len(route.maze.dead_ends()),
        "stages": {task: describe(result) for task, result in stages.items()},
    }


def race(form: Form, job: Job) -> Reply:
    """A route solver finds the way through this maze, or a carver makes several of its size."""
    if (task := form.get("task", "route")) not in ("route", "carve"):
        raise unknown("maze race", task, ("route", "carve"))
    first = parse.seed(form.get("seed", 0))
    seeds = [first ^ step for step in range(RACE_SEEDS if task == "carve" else 1)]
    return run_lap(problem_of(form, job), form, job, seeds)


def problem_of(form: Form, job: Job) -> Carve | Braid | Route:
    """The stage of this maze that the form's `task` names, prepared."""
    task, route = form.get("task", "route"), build(form, job).route
    board = route.width, route.height, route.pattern
    if task == "braid":
        braid = Braid(*board, form.get("carver", DEFAULT_CARVER))
        return task_of(braid).prepare(braid, parse.seed(form.get("seed", 0)))
    return Carve(*board) if task == "carve" else route


def build(form: Form, job: Job) -> Built:
    try:
        return _given(form, job) if "walls" in form else _made(form, job)
    except Unfinished as stop:
        raise InputError(f"this maze could not be finished by {stop}") from None


def hex_rows(maze: Maze) -> list[str]:
    return ["".join(f"{walls:X}" for walls in row) for row in maze.rows()]


def check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_MAZE_SIDE:
        raise InputError(
            f"a {width}x{height} maze is past the playground's limit of {MAX_MAZE_SIDE} cells "
            "a side; the commands `solverlab maze` and `solverlab route` take larger ones"
        )


def _made(form: Form, job: Job) -> Built:
    for side in form.keys() & {"width", "height"}:
        parse.integer(side, form[side], 1, MAX_MAZE_SIDE)
    settings = parse_settings(form)
    made = make_maze(
        settings, lambda problem, name, seed: job.solve(problem, name, MAX_SECONDS, seed)
    )
    route = Route.through(made.maze, settings.entry, settings.exit)
    return Built(route, made.path, made.stages, made.notes)


def _given(form: Form, job: Job) -> Built:
    read = parse_maze(form["walls"].replace("-", "\n"))
    size = read.width, read.height
    check_size(*size)
    exits = form["exit"].split(";") if "exit" in form else [(read.width - 1, read.height - 1)]
    if len(exits) > _MAX_GOALS:
        raise InputError(f"a maze has at most {_MAX_GOALS} exits, not {shown(len(exits))}")
    entry = parse_cell("entry", form.get("entry", (0, 0)), *size)
    goals = tuple(parse_cell("exit", cell, *size) for cell in exits)
    if entry in goals:
        raise InputError(f"the entry and the exit are the same cell, {cell_text(entry)}")
    route = route_between(read.maze(), entry, goals)
    result = job.solve(route, None, MAX_SECONDS)
    if result.status not in ANSWERED:
        raise Unfinished(result)
    return Built(route, result.answer, {"route": result}, [])
