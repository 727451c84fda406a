"""One solver's recording on a page's board. The page asks for two, and plays them side by side."""

from solverlab._play import knight, maze, mnk
from solverlab._play.forms import Form, Reply
from solverlab._play.jobs import Job
from solverlab._play.limits import MAX_SECONDS
from solverlab._replay.boards import board_of
from solverlab.solvers.errors import unknown
from solverlab.solvers.io import parse

_PROBLEMS = {
    "tour": lambda form, _: knight.problem_of(form),
    "count": lambda form, _: knight.count_of(form),
    "game": lambda form, _: mnk.problem_of(form),
    "carve": maze.problem_of,
    "braid": maze.problem_of,
    "route": maze.problem_of,
}


def replay(form: Form, job: Job) -> Reply:
    if (task := form.get("task", "tour")) not in _PROBLEMS:
        raise unknown("task to replay", task, _PROBLEMS)
    problem, seed = _PROBLEMS[task](form, job), parse.seed(form.get("seed", 0))
    recording = job.record(problem, form.get("solver"), MAX_SECONDS, seed)
    return {"board": board_of(problem), "trace": recording.for_player()}
