"""The tic-tac-toe page: the computer's moves, and the value of each of the user's."""

from solverlab._play.forms import Form, Reply, board_size, describe, time_limit
from solverlab._play.jobs import Job
from solverlab._play.limits import MAX_GAME_SIDE
from solverlab._play.race import run_lap
from solverlab.solvers.errors import InputError
from solverlab.solvers.io import parse
from solverlab.solvers.mnk.analysis import move_values
from solverlab.solvers.mnk.check import verdicts
from solverlab.solvers.mnk.match.players import one_move
from solverlab.solvers.mnk.problems.game import Game

_SECONDS = 1.0
_OPENING_SECONDS = 0.5


def move(form: Form, job: Job) -> Reply:
    level, seed = form.get("level", "trapper"), parse.seed(form.get("seed"))
    result = one_move(problem_of(form), level, time_limit(form, _SECONDS), seed)
    cell, _, proved = result.answer or (None, None, False)
    return describe(result) | {"move": cell, "proved": proved}


def values(form: Form, job: Job) -> Reply:
    """Each move's value, or None, and how many of them the checker's own search confirms."""
    game, seconds = problem_of(form), time_limit(form, _SECONDS)
    found, confirmed = move_values(game, job.budget(seconds)), 0
    with job.budget(seconds) as checking:
        for cell, value in found.items():
            if value and not checking.expired and (reply := verdicts.settled(game.after(cell))):
                if verdicts.opposite(reply) == value:
                    confirmed += 1
                else:
                    found[cell] = None
    return {"values": found, "confirmed": confirmed}


def opening(form: Form, job: Job) -> Reply:
    """The value for the side to move, or None where a short search does not settle it."""
    result = job.solve(problem_of(form), None, _OPENING_SECONDS)
    return {"value": result.answer.value if result.status == "solved" else None}


def race(form: Form, job: Job) -> Reply:
    return run_lap(problem_of(form), form, job)


def problem_of(form: Form) -> Game:
    game = Game(
        board_size(form, "3x3", MAX_GAME_SIDE), form.get("k", 3), "", form.get("first", "o")
    )
    for cell in form.get("moves", "").split():
        game = game.after(parse.integer("a move", cell, 0, game.size - 1))
    if not game.moves:
        raise InputError("the game is over")
    return game
