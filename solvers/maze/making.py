"""The input of a braid or a route: the checked answer of the stages before it."""

from ..errors import InputError
from ..judge import judge
from ..registry import solver_named
from ..runtime.budget import Budget, StoppedByCtrlC
from .maze import Maze
from .problems import Braid, Carve, Recipe, Route, with_maze


def carving_for(problem: Braid | Route, carver: str) -> Carve:
    """The first stage. Raises InputError where the carver does not take its size."""
    carve = Carve(problem.width, problem.height, problem.pattern)
    if refusal := solver_named("carve", carver).refusal(carve):
        raise InputError(f"the carver {carver} cannot make this maze: {refusal}")
    return carve


def make(problem: Braid | Route, recipe: Recipe, seed: int) -> Maze:
    maze = _answer(carving_for(problem, recipe.carver), recipe.carver, seed)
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
