"""Inside a worker: a test runs as pytest would run it, but the lab times its benchmark.

Every sample is a whole run of the test, so its asserts judge every sample.
"""

import contextlib
import functools
import hashlib
import itertools
import os
import statistics
import tempfile
import time
import types
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from unittest import mock

import pytest
from filelock import FileLock
from pytest_benchmark.fixture import BenchmarkFixture

from solverlab.solvers import registry
from solverlab.solvers.errors import InputError, describe, shown
from solverlab.solvers.interface import Result, Solver

from ..worker import sample as solvers
from ..worker.protocol import Message, Outcome
from .session import Session
from .task import IN_USERS_FOLDER, TASK

SHORTEST_SOLVE_SECONDS = 2e-4  # quicker calls are looped, or the lab's own time would dilute them
MOST_LAZY_ITEMS = 10**6  # a generator may be endless
_LAZY = {types.GeneratorType, map, filter, zip, enumerate, itertools.chain, itertools.starmap}
_PEDANTIC = BenchmarkFixture.pedantic

session_of = functools.cache(Session)
_calls: dict[str, int] = {}  # in one solve, by test
_counting_rounds: set[str] = set()  # tests that fail unless `pedantic` does all that they ask


@contextlib.contextmanager
def _fixture_does(call: Callable[..., Any], pedantic: Callable[..., Any]) -> Iterator[None]:
    """Both are called with the fixture first."""
    with mock.patch.multiple(
        BenchmarkFixture,
        __call__=lambda fixture, /, *args, **kwargs: call(fixture, *args, **kwargs),
        pedantic=lambda fixture, /, *args, **kwargs: pedantic(fixture, *args, **kwargs),
    ):
        yield


@contextlib.contextmanager
def turn_of(path: str) -> Iterator[None]:
    """In the user's own folder, one worker's fixtures are torn down before the next sets up."""
    if IN_USERS_FOLDER not in os.environ:
        yield
        return
    name = hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    with FileLock(Path(tempfile.gettempdir(), f"solverlab-{name}.lock")):
        session = session_of(path)
        try:
            yield
        finally:
            session.finish()


def groups(path: str) -> Iterator[tuple[str, pytest.Item, object]]:
    """Each benchmark's id, test and group. A test may set its group as it runs, so each is run
    up to its benchmark. One that fails before that is listed, and one that is skipped is not."""
    session, reached = session_of(path), []

    def stop(fixture: Any, /, *_: Any, **__: Any) -> None:
        reached.append(fixture.group)
        pytest.skip("only listed")

    for test, item in session.items.items():
        reached.clear()
        with _fixture_does(stop, stop):
            session.run(item)
        marker = item.get_closest_marker("benchmark")
        if reached or session.errors:
            yield test, item, reached[0] if reached else marker and marker.kwargs.get("group")


def sample(request: Message) -> Outcome:
    with turn_of(request["keys"]["path"]):
        return _sample(request)


def _sample(request: Message) -> Outcome:
    keys = request["keys"]
    session, test = session_of(keys["path"]), keys["tests"][request["solver"]]
    if test not in session.items:
        raise InputError(f"there is no benchmark {shown(test, 200)}")
    item, run = session.items[test], _Run(test, request)
    with _fixture_does(run.call, run.pedantic):
        session.run(item)
        if session.errors and run.cut_short:
            _counting_rounds.add(test)
            return _sample(request)
        while run.outcomes and not (session.errors or session.skipped or run.has_enough()):
            session.run(item)
    if run.stopped:
        return run.stopped
    if session.errors:
        error = session.errors[0]
        status = "wrong" if isinstance(error, AssertionError | pytest.fail.Exception) else "error"
        return Outcome(status=status, message=describe(error, Path(item.path)))
    if session.skipped or not run.outcomes:
        return Outcome(status="unsupported", message="it was skipped, or timed nothing")
    return _joined(run.outcomes)


def finish(request: Message) -> Message:
    """Tear down the fixtures that outlast a test."""
    if session_of.cache_info().currsize:
        session_of(request["suite"]).finish()
    return {}


@dataclass
class _Run:
    """One request's stand-in for the fixture's two ways of timing."""

    test: str
    request: Message
    outcomes: list[Outcome] = field(default_factory=list)
    stopped: Outcome | None = None  # by a limit
    cut_short: bool = False
    value: Any = None
    started: float = field(default_factory=time.perf_counter)

    @property
    def min_seconds(self) -> float:
        return self.request.get("min_seconds", 0.0)

    def has_enough(self) -> bool:
        return time.perf_counter() - self.started >= self.min_seconds

    def call(self, fixture: Any, function_to_benchmark: Any, *args: Any, **kwargs: Any) -> Any:
        calls = _calls.get(self.test, 1) if self.min_seconds else self.request.get("calls", 1)
        while True:
            outcome = self._time(function_to_benchmark, args, kwargs, calls, self.min_seconds)
            if not self.min_seconds or outcome.seconds * calls >= SHORTEST_SOLVE_SECONDS:
                break
            _calls[self.test] = calls = calls * 4
        self.outcomes.append(outcome)
        return self._conclude(fixture)

    def pedantic(
        self,
        fixture: Any,
        target: Any,
        args: Any = (),
        kwargs: Any = None,
        setup: Any = None,
        teardown: Any = None,
        rounds: int = 1,
        warmup_rounds: int = 0,
        iterations: int = 1,
    ) -> Any:
        """Never more rounds than the test asks for, since they may use up its input."""
        is_whole = self.test in _counting_rounds
        spare = is_whole and iterations > 1  # pytest-benchmark calls once more, for the result
        self.cut_short = not is_whole and (rounds, warmup_rounds, iterations) != (1, 0, 1)
        once = min(self.min_seconds, 1e-9)  # with none at all, a sample is taken for a warm-up
        untimed = warmup_rounds * is_whole
        for done in range(-untimed, rounds + spare):
            positional, named = (setup and setup()) or (args, kwargs or {})
            outcome = self._time(
                target, positional, named, 1 if done == rounds else iterations, once
            )
            if teardown:
                teardown(*positional, **named)
            self.outcomes += [outcome] if 0 <= done < rounds else []
            if self.has_enough() and not is_whole:
                break
        return self._conclude(fixture)

    def _conclude(self, fixture: Any) -> Any:
        """Leave the fixture as used, with a time for a test that reads its statistics."""
        _PEDANTIC(fixture, lambda: None)
        if fixture.stats:
            fixture.stats.stats.data[:] = [self.outcomes[-1].seconds]
        return self.value

    def _time(self, target: Any, args: Any, kwargs: Any, calls: int, seconds: float) -> Outcome:
        """A sample of a solver that is `calls` calls of the target. Times are for one call."""
        raised: list[BaseException] = []

        def solve(*_: object) -> Result:
            self.value = value = None
            try:
                for _call in range(calls):
                    if type(value := target(*args, **kwargs)) in _LAZY:
                        value = _worked_out(value)
            except MemoryError:
                raise
            except BaseException as error:
                raised.append(error)
                return Result("error")
            self.value = value
            return Result(answer=True)

        registry.add(Solver(TASK, self.request["solver"], "", solve))
        outcome = solvers.sample(self.request | {"min_seconds": seconds})
        if raised:
            raise raised[0]
        if outcome.status != "solved":
            self.stopped, self.cut_short = outcome, False
            pytest.skip(outcome.status)
        times = {name: getattr(outcome, name) / calls for name in _TIMES}
        return replace(outcome, iterations=outcome.iterations * calls, **times)


_TIMES = ("seconds", "cpu_seconds", "setup_seconds")


def _worked_out(lazy: Iterator[Any]) -> Iterator[Any]:
    """The same items, with the work of making them done now."""
    items = list(itertools.islice(lazy, MOST_LAZY_ITEMS))
    return (item for part in (items, lazy) for item in part)


def _joined(outcomes: list[Outcome]) -> Outcome:
    weights = [outcome.iterations for outcome in outcomes]
    means: dict[str, Any] = {
        name: statistics.fmean([getattr(outcome, name) for outcome in outcomes], weights)
        for name in _TIMES
    }
    return replace(outcomes[-1], iterations=sum(weights), **means)
