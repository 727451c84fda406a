import itertools
import time
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor

import pytest

from solverlab.solvers.interface import Result, Solver
from solverlab.solvers.runtime.budget import Budget

WORK_SECONDS = 0.02
Pair = namedtuple("Pair", "value moves")


def work(value):
    time.sleep(WORK_SECONDS)
    return value


def steps():
    yield from work([1, 2])


async def later():
    return work([1, 2])


async def steps_later():
    for step in work([1, 2]):
        yield step


class Spent:
    def __init__(self):
        self.steps = steps()

    def __iter__(self):
        yield from self.steps


class Again:
    def __iter__(self):
        return steps()


class Indexed:
    def __len__(self):
        return 1

    def __getitem__(self, index):
        return work(index)


class Number:
    def __index__(self):
        return work(16)


def solve(function, seconds=None, memory_bytes=None):
    solver = Solver("any", "lazy", "", lambda *_: function())
    return solver.solve(None, Budget(seconds, memory_bytes), 0)


@pytest.mark.parametrize(
    ("function", "answer"),
    [
        (steps, [1, 2]),
        (lambda: map(work, [1, 2]), [1, 2]),
        (later, [1, 2]),
        (steps_later, [1, 2]),
        (Spent, [1, 2]),
        (lambda: ThreadPoolExecutor(1).submit(lambda: work(work([1, 2]))), [1, 2]),
        (lambda: Result(answer=steps(), nodes=3), [1, 2]),
        (lambda: ("win", steps()), ("win", [1, 2])),
        (lambda: Pair(0, steps()), Pair(0, [1, 2])),
        (lambda: [[0], [steps()]], [[0], [[1, 2]]]),
        (lambda: {"path": steps()}, {"path": [1, 2]}),
        (lambda: (steps() for _ in "a"), [[1, 2]]),
    ],
)
def test_a_lazy_answer_is_worked_out_on_the_clock(function, answer):
    result = solve(function)
    assert (result.status, result.answer, type(result.answer)) == ("solved", answer, type(answer))
    assert result.seconds >= WORK_SECONDS


@pytest.mark.parametrize("kind", [Again, Indexed, Number])
def test_an_object_is_read_on_the_clock_and_stays_what_it_is(kind):
    result = solve(kind)
    assert isinstance(result.answer, kind)
    assert result.seconds >= WORK_SECONDS


def test_an_endless_answer_meets_the_limits():
    assert solve(lambda: map(work, itertools.count()), seconds=0.05).status == "timeout"
    assert solve(itertools.count, memory_bytes=2**24).status == "memory"


def test_an_answer_that_holds_itself_is_left_alone():
    knot = []
    knot += [knot] * 100
    assert solve(lambda: knot).answer is knot
