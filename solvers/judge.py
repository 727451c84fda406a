"""Holding a result to its task's checker."""

import numbers
import pickle
import time
import typing
from collections.abc import Mapping

from .errors import TaskError, WrongAnswer, shown
from .interface import ANSWERED, Figures, Result, Status, Task, course_of
from .registry import task_of

OFFERS_SECONDS = 5.0  # for checking them; the earliest are dropped if that is too little


def judge(problem: object, result: Result) -> Result:
    """Check a result in place: it ends up verified, with its task's figures, or `wrong`.

    A task with `remarks` adds to the message what is odd about the question itself.
    """
    task = task_of(problem).referee(problem)
    try:
        _check_form(result)
        if result.status == "solved":
            _check_answer(task, problem, result)
            if task.has_cost:
                _take_the_best(task, problem, result)
        elif result.status == "impossible":
            result.verified = task.check_impossible(problem)
        if result.status in ANSWERED and (remarks := getattr(task, "remarks", None)):
            answer = result.answer if result.status == "solved" else None
            result.message = "; ".join(filter(None, [result.message, *remarks(problem, answer)]))
    except (WrongAnswer, TaskError) as fault:
        result.status = "error" if isinstance(fault, TaskError) else "wrong"
        result.message, result.verified = str(fault), "none"
        result.answer, result.nodes, result.figures = None, None, {}
    return result


def _check_answer(task: Task[typing.Any, typing.Any], problem: object, result: Result) -> None:
    result.answer = task.accept(problem, result.answer)
    result.verified = task.check(problem, result.answer)
    result.figures |= task.figures(problem, result.answer)


def _take_the_best(task: Task[typing.Any, typing.Any], problem: object, result: Result) -> None:
    """Of its answer and its offers, which make its curve. One wrong offer makes it wrong."""
    course, ends_at = course_of(result), time.monotonic() + OFFERS_SECONDS
    points = [(result.seconds, result.figures["cost"])]
    while course.offers and (len(points) == 1 or time.monotonic() < ends_at):
        seconds, pickled = course.offers.pop()
        try:
            _check_answer(task, problem, offer := Result(answer=pickle.loads(pickled)))
        except WrongAnswer as fault:
            raise WrongAnswer(f"it offered a wrong answer after {seconds:.3g} s: {fault}") from None
        points.append((seconds, offer.figures["cost"]))
        if offer.figures["cost"] < result.figures["cost"]:
            result.answer = offer.answer
            result.figures |= offer.figures
    course.offers, course.curve = [], []
    for seconds, cost in reversed(points):
        if not course.curve or cost < course.curve[-1][1]:
            course.curve.append((seconds, cost))


def _check_form(result: Result) -> None:
    """Anyone's solver may have filled the fields, so they are held to their types."""
    if result.status not in typing.get_args(Status):
        raise WrongAnswer(f"{shown(result.status)} is not a status")
    if result.nodes is not None:
        if not isinstance(result.nodes, numbers.Integral) or result.nodes < 0:
            raise WrongAnswer(f"nodes must be a count or None, not {shown(result.nodes)}")
        result.nodes = int(result.nodes) or None
    result.figures = _figures(result.figures)
    result.message, result.verified = str(result.message), "none"


def _figures(given: object) -> Figures:
    if not isinstance(given, Mapping) or not all(
        isinstance(value, numbers.Real) for value in given.values()
    ):
        raise WrongAnswer(f"figures must map names to numbers, not {shown(given)}")
    return {
        str(name): int(value) if isinstance(value, numbers.Integral) else float(value)
        for name, value in given.items()
    }
