"""Facts about a prepared problem that are worked out once for all its rivals, off the clock."""

import functools
import weakref
from collections.abc import Callable
from typing import TypeVar

P = TypeVar("P")
T = TypeVar("T")


def once_per_problem(function: Callable[[P], T]) -> Callable[[P], T]:
    """A cache by identity: problems with the mazes of two seeds are equal."""
    known: dict[int, T] = {}

    @functools.wraps(function)
    def cached(problem: P) -> T:
        if id(problem) not in known:
            known[id(problem)] = function(problem)
            weakref.finalize(problem, known.pop, id(problem), None)
        return known[id(problem)]

    return cached
