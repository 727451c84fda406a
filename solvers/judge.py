"""Holding a result to its task's checker."""

import numbers
import typing
from collections.abc import Mapping

from .errors import TaskError, WrongAnswer, shown
from .interface import ANSWERED, Figures, Result, Status
from .registry import task_of


def judge(problem: object, result: Result) -> Result:
    """Check a result in place: it ends up verified, with its task's figures, or `wrong`.

    A task with `remarks` adds to the message what is odd about the question itself.
    """
    task = task_of(problem).referee(problem)
    try:
        _check_form(result)
        if result.status == "solved":
            result.answer = task.accept(problem, result.answer)
            result.verified = task.check(problem, result.answer)
            result.figures |= task.figures(problem, result.answer)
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
