"""The knight's page: finishing a partial tour, which also gives the hints."""

import time

from solverlab._play.forms import Form, Reply, board_size, describe, time_limit
from solverlab._play.jobs import Job
from solverlab._play.limits import MAX_KNIGHT_SIDE
from solverlab._play.race import run_lap
from solverlab.solvers.knight.existence import obstacle
from solverlab.solvers.knight.problems import Count, Tour

_SECONDS = 3.0
_RESCUE_SECONDS = 3.0


def finish(form: Form, job: Job) -> Reply:
    """The whole tour, as row × columns + column; or, if there is none, how many squares to keep."""
    problem = problem_of(form)
    result = job.solve(problem, form.get("solver"), time_limit(form, _SECONDS))
    reply = describe(result)
    if result.status == "solved":
        reply["tour"] = [row * problem.cols + col for row, col in result.answer]
    elif result.status == "impossible":
        reply["keep"] = _squares_to_keep(problem, job)
    return reply


def obstacles(form: Form, job: Job) -> Reply:
    """Why the board has no such tour, and why none starts from each square; None where one does."""
    tour = problem_of(form)
    starts = [None, *(divmod(square, tour.cols) for square in range(tour.size))]
    board, *squares = (obstacle(tour.rows, tour.cols, start, tour.closed) for start in starts)
    return {"board": board, "squares": squares}


def race(form: Form, job: Job) -> Reply:
    return run_lap(problem_of(form), form, job)


def problem_of(form: Form) -> Tour:
    board = board_size(form, "8x8", MAX_KNIGHT_SIDE)
    return Tour(board, closed=form.get("closed", False), played=form.get("moves"))


def count_of(form: Form) -> Count:
    """All the tours of the board, whatever has been played on it."""
    return Count(board_size(form, "8x8", MAX_KNIGHT_SIDE), closed=form.get("closed", False))


def _squares_to_keep(lost: Tour, job: Job) -> int:
    """The longest beginning that a tour was found for, by bisection; 0 if there is none."""
    good, bad = 0, len(lost.played)
    deadline = time.monotonic() + _RESCUE_SECONDS
    while bad - good > 1 and time.monotonic() < deadline:
        middle = (good + bad) // 2
        shorter = Tour((lost.rows, lost.cols), closed=lost.closed, played=lost.played[:middle])
        if job.solve(shorter, None, _RESCUE_SECONDS / 10).status == "solved":
            good = middle
        else:
            bad = middle
    return good
