"""The knight's page: finishing a partial tour, which also gives the hints."""

import time

from solverlab._play.forms import Form, Reply, board_size, describe, time_limit
from solverlab._play.jobs import Job
from solverlab._play.limits import MAX_KNIGHT_SIDE
from solverlab._play.race import run_lap
from solvers.errors import InputError, shown
from solvers.knight.problems import Tour
from solvers.knight.squares import Square, is_jump, parse_square

_SECONDS = 3.0
_RESCUE_SECONDS = 3.0


def finish(form: Form, job: Job) -> Reply:
    """The whole tour, as row × columns + column; or, if there is none, how many squares to keep."""
    problem = _problem(form)
    result = job.solve(problem, form.get("solver"), time_limit(form, _SECONDS))
    reply = describe(result)
    if result.status == "solved":
        reply["tour"] = [row * problem.cols + col for row, col in result.answer]
    elif result.status == "impossible":
        reply["keep"] = _squares_to_keep(problem, job)
    return reply


def race(form: Form, job: Job) -> Reply:
    return run_lap(_problem(form), form, job, lambda _: "a tour")


def _problem(form: Form) -> Tour:
    rows, cols = board_size(form, "8x8", MAX_KNIGHT_SIDE)
    played: list[Square] = []
    for name in form.get("moves", "").split():
        square = parse_square("the square", name, rows, cols)
        if square in played:
            raise InputError(f"the square {shown(name)} is played twice")
        if played and not is_jump(played[-1], square):
            raise InputError(f"the jump to {shown(name)} is no knight's move")
        played.append(square)
    return _continuing((rows, cols), form.get("closed", False), played or [(0, 0)])


def _continuing(board: tuple[int, int], closed: object, played: list[Square]) -> Tour:
    """`Tour` promises an answer only up to 64 squares, but a hint may honestly time out."""
    problem = Tour(board, played[0], closed)
    problem._set(played=tuple(played))
    return problem


def _squares_to_keep(lost: Tour, job: Job) -> int:
    """The longest beginning that a tour was found for, by bisection; 0 if there is none."""
    good, bad = 0, len(lost.played)
    deadline = time.monotonic() + _RESCUE_SECONDS
    while bad - good > 1 and time.monotonic() < deadline:
        middle = (good + bad) // 2
        shorter = _continuing((lost.rows, lost.cols), lost.closed, list(lost.played[:middle]))
        if job.solve(shorter, None, _RESCUE_SECONDS / 10).status == "solved":
            good = middle
        else:
            bad = middle
    return good
