"""Answers that put their work off until they are read, such as generators.

Looking for them is the lab's own work and is not timed. Working them out is the solver's.
"""

import contextlib
import dataclasses
import functools
import inspect
import itertools
import sys
import types
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import Future
from typing import Any

from . import clock
from .budget import Budget

MAX_DEPTH = 32
_ITEMS_BETWEEN_LOOKS = 2**14  # at the memory that an endless answer has taken
_PLAIN = {int, float, bool, str, bytes, type(None), range}
_SEQUENCES = {list, tuple, deque, set, frozenset}
_CONVERSIONS = ("__array__", "__index__", "__int__", "__float__")


def worked_out(answer: Any, budget: Budget) -> tuple[Any, float]:
    """The answer with nothing lazy left in it, and the seconds which that took."""
    plain = _with_numpys() if "numpy" in sys.modules else _PLAIN
    if type(answer) in plain:
        return answer, 0.0
    walk = _Walk(budget, plain)
    return walk.through(answer, MAX_DEPTH), walk.seconds


@functools.cache
def _with_numpys() -> set[type]:
    import numpy as np

    return {*_PLAIN, np.ndarray, *np.sctypeDict.values()}


class _Walk:
    def __init__(self, budget: Budget, plain: set[type]) -> None:
        self.seconds = 0.0
        self._budget, self._plain = budget, plain
        self._seen: dict[int, tuple[Any, Any]] = {}  # by id: a value, and what it became

    def through(self, value: Any, depth: int) -> Any:
        if type(value) in self._plain or not depth:
            return value
        if id(value) not in self._seen:
            self._seen[id(value)] = value, value  # it may hold itself
            self._seen[id(value)] = value, self._parts(self._forced(value), depth - 1)
        return self._seen[id(value)][1]

    def _forced(self, value: Any) -> Any:
        if type(value) in _SEQUENCES or type(value).__module__.startswith("solverlab."):
            return value
        if isinstance(value, Iterator):
            return self._timed(self._drained, value)
        if isinstance(value, Future):
            return self._forced(self._timed(value.result))
        if isinstance(value, Awaitable | AsyncIterator):
            import asyncio

            with asyncio.Runner() as runner:
                return self._forced(self._timed(runner.run, self._awaited(value)))
        return self._read(value)

    def _read(self, value: Any) -> Any:
        """An object of any class may search in the methods by which a checker reads it."""
        if isinstance(value, str):
            return self._timed(str, value) if type(value).__str__ is not str.__str__ else value
        with contextlib.suppress(TypeError, ValueError, LookupError):  # it is not read that way
            if _in_python(value, "__getitem__") and not hasattr(value, "__iter__"):
                self._timed(lambda: self._drained(map(value.__getitem__, range(len(value)))))
            for name in _CONVERSIONS:
                if _in_python(value, name):
                    self._timed(getattr(value, name))
        if _in_python(value, "__iter__"):
            items = self._timed(lambda: self._drained(iter(value)))
            with (
                clock.untimed()
            ):  # a checker may want more of it than its items, unless it is spent
                if items and (self._budget.expired or not list(itertools.islice(value, 1))):
                    return items
        return value

    def _parts(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind in _SEQUENCES or (isinstance(value, tuple) and hasattr(kind, "_make")):
            if _is_flat(value, self._plain):
                return value
            parts = [self.through(part, depth) for part in value]
            if all(new is old for new, old in zip(parts, value, strict=True)):
                return value
            return getattr(kind, "_make", list if isinstance(value, set | frozenset) else kind)(
                parts
            )
        if isinstance(value, dict):
            for key, part in [] if _is_flat(value.values(), self._plain) else list(value.items()):
                value[key] = self.through(part, depth)
        elif dataclasses.is_dataclass(kind):
            for name in (field.name for field in dataclasses.fields(value)):
                if (new := self.through(old := getattr(value, name, None), depth)) is not old:
                    object.__setattr__(value, name, new)
        return value

    def _timed(self, work: Callable[..., Any], *arguments: Any) -> Any:
        now = clock.current().now
        started = now()
        try:
            return work(*arguments)
        finally:
            self.seconds += now() - started

    def _drained(self, lazy: Iterator[Any]) -> list[Any]:
        """Its items, or those that came within the budget."""
        items: list[Any] = []
        budget, resident_before = self._budget, 0
        while True:
            count = len(items)
            for item in itertools.islice(lazy, _ITEMS_BETWEEN_LOOKS):
                items.append(item)
                if budget.expired:
                    return items
            if len(items) - count < _ITEMS_BETWEEN_LOOKS:
                return items
            with clock.untimed():
                import psutil
            resident = psutil.Process().memory_info().rss
            resident_before = resident_before or resident
            budget.reserve(resident - resident_before)

    async def _awaited(self, value: Any) -> Any:
        if inspect.isawaitable(value):
            return await value
        items = []
        async for item in value:
            items.append(item)
            if self._budget.expired:
                break
        return items


def _in_python(value: object, method: str) -> bool:
    return isinstance(getattr(type(value), method, None), types.FunctionType)


def _is_flat(parts: Any, plain: set[type]) -> bool:
    """A quick look at the usual answers: plain values, or pairs of them."""
    kinds = set(map(type, parts))
    if kinds and kinds <= {tuple, list}:
        kinds = set(map(type, itertools.chain.from_iterable(parts)))
    return kinds <= plain
