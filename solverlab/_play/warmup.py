"""Compiling the kernels at start, with progress for the page to show."""

import functools
from collections.abc import Callable

from solverlab._play import knight, maze, mnk
from solverlab._play.forms import Form, Reply
from solverlab._play.jobs import Job
from solverlab._play.limits import MAX_SECONDS
from solverlab.solvers.registry import solvers_for, task_named

# What a first click needs comes first.
_CLICKS: tuple[tuple[str, Callable[[Form, Job], Reply], Form], ...] = (
    ("the computer's moves", mnk.move, {"moves": "0", "level": "trapper"}),
    ("the knight's hints", knight.finish, {"moves": "a1 b3"}),
    ("the knight's hints", knight.finish, {"moves": "a1"}),
    ("the mazes", maze.make, {"pattern": "true"}),
    ("the Pac-Man boards", maze.make, {"perfect": "false"}),
    ("the moves' values", mnk.values, {}),
)


class Warmup:
    def __init__(self) -> None:
        self._steps: list[tuple[str, Callable[[Job], object]]] = [
            (what, functools.partial(action, form)) for what, action, form in _CLICKS
        ]
        self._steps += [
            (f"the {task} solver {name}", functools.partial(_solve_examples, task, name))
            for task in ("carve", "tour", "game", "route")
            for name in solvers_for(task)
        ]
        self._done = 0

    @property
    def ready(self) -> bool:
        return self._done == len(self._steps)

    def progress(self) -> Reply:
        done, total = self._done, len(self._steps)
        doing = self._steps[done][0] if done < total else None
        return {"ready": done == total, "done": done, "total": total, "doing": doing}

    def run(self) -> None:
        try:
            for _, step in self._steps:
                step(Job())
                self._done += 1
        finally:  # after a failure too, or the page would wait for ever
            self._done = len(self._steps)


def _solve_examples(task: str, solver: str, job: Job) -> None:
    for keys in task_named(task).examples:
        job.solve(task_named(task).from_keys(keys), solver, MAX_SECONDS)
