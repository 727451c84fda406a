"""The one interface: results, solvers, and the tasks that pose problems and judge answers."""

import contextlib
import functools
import hashlib
import inspect
import json
import math
import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, Literal, Self, TypeVar, cast

from . import parameters
from .errors import InputError, WrongAnswer, shown, unknown
from .io.plain import plain
from .runtime import clock, with_numba
from .runtime.budget import Budget, offers_of
from .runtime.lazy import worked_out
from .runtime.offers import Offer, last_moment, queued_seconds
from .upward import upward

with_numba.follow()

Status = Literal[
    "solved", "impossible", "gave-up", "timeout", "memory", "unsupported", "wrong", "error"
]
Verified = Literal["certificate", "published", "agreement", "none"]
Keys = dict[str, Any]
Figures = dict[str, int | float]

ANSWERED = ("solved", "impossible")
# What a case in a suite may have beside its task's keys.
CASE_KEYS = (
    "race",
    "task",
    "solvers",
    "params",
    "time_limit",
    "memory_limit",
    "seeds",
    "samples",
    "threshold",
)


@dataclass
class Course:
    """How a solve went on its way to an answer with a cost."""

    offers: list[Offer] = field(default_factory=list)
    at_limit: bool = False  # it searched until it was stopped
    curve: list[tuple[float, float]] = field(default_factory=list)  # seconds and cost, once judged


class _Unlisted:
    __slots__ = ("_course", "_problem")  # no fields of a result, since only the lab needs them
    _course: Course
    _problem: object


@dataclass(slots=True)
class Result(_Unlisted):
    """What a solve came to. A solver fills in the first five fields at most."""

    status: Status = "solved"
    answer: Any = None
    nodes: int | None = None
    figures: Figures = field(default_factory=dict)
    message: str = ""
    solver: str = ""
    seed: int = 0
    seconds: float = 0.0
    verified: Verified = "none"

    def __str__(self) -> str:
        return upward(Result).text(self)

    def _repr_html_(self) -> str:
        return upward(Result).html(self)


def draw_with(result: _Unlisted, problem: object) -> None:
    """Let a checked result draw its answer."""
    result._problem = problem


def problem_of(result: Result) -> object:
    return getattr(result, "_problem", None)


def with_offers(result: Result, offers: list[Offer], at_limit: bool) -> Result:
    """Where it has no answer, its last offer stands in. The judge then picks the best."""
    if offers and result.status in ("timeout", "memory", "gave-up"):
        result.status, result.answer = "solved", pickle.loads(offers[-1][1])
        result.message = result.message and f"{result.message}; its best offer stands"
    course = course_of(result)
    course.offers, course.at_limit = offers, at_limit
    return result


def course_of(result: _Unlisted) -> Course:
    if not hasattr(result, "_course"):
        result._course = Course()
    return result._course


SolveFunction = Callable[..., Any]  # (problem, budget, seed, *, its parameters)
Limits = Callable[[Any], str | None]


@dataclass(frozen=True, slots=True)
class Solver:
    """One algorithm for one task, with values for some of its parameters."""

    task: str
    name: str
    description: str
    function: SolveFunction
    limits: Limits | None = None  # says why a problem is refused, or None
    random: bool = False  # does the outcome depend on the seed?
    plugin: Path | None = None
    unit: str = ""  # what it counts as one node, such as "wall tried"
    own_copy: Callable[[Any], Any] | None = None  # see `Task.own_copy`
    params: Keys = field(default_factory=dict, compare=False)
    has_cost: bool = False  # see `Task.has_cost`

    @property
    def label(self) -> str:
        """Its name in results: `beam`, or `beam(width=2)` once a parameter is given."""
        return parameters.label(self.name, self.params)

    @property
    def module(self) -> str:
        return getattr(self.function, "__module__", None) or ""

    @property
    def built_in(self) -> bool:
        return self.module.startswith("solverlab.solvers.")

    def with_params(self, given: Mapping[str, Any]) -> Self:
        """This solver with values for its keyword-only arguments, converted and checked."""
        return replace(self, params=parameters.bind(self.name, self.function, given))

    def refusal(self, problem: Any) -> str | None:
        return self.limits(problem) if self.limits else None

    def solve(self, problem: Any, budget: Budget, seed: int) -> Result:
        """Run on a prepared problem within the budget. The answer is not checked yet."""
        if refusal := self.refusal(problem):
            return Result("unsupported", message=refusal, solver=self.label, seed=seed)
        if self.own_copy:
            problem = self.own_copy(problem)
        if self.has_cost:
            return self._best_in_time(problem, budget, seed)
        result = self._call(problem, budget, seed, budget)
        # A stopped kernel returns whatever it had, so nothing counts once the flag is up.
        if budget.expired or (budget.seconds is not None and result.seconds > budget.seconds):
            return _timed_out(result)
        return result

    def _best_in_time(self, problem: Any, budget: Budget, seed: int) -> Result:
        """Its offers count, and so does an answer that comes just after the limit."""
        limit, offers, queued = budget.seconds, offers_of(budget), queued_seconds()
        with Budget(limit and last_moment(limit, 1), budget.memory_bytes) as overtime:
            offers.begin(clock.current().now, limit)
            result = self._call(problem, budget, seed, overtime)
        at_limit = budget.expired or result.seconds > (limit or math.inf)
        if at_limit:
            waiting = (queued_seconds() - queued) / max(result.seconds, 1e-9)
            is_late = overtime.expired or result.seconds > last_moment(limit or math.inf, waiting)
            result = _timed_out(result) if is_late or result.status != "solved" else result
        return with_offers(result, offers.kept(), at_limit)

    def _call(self, problem: Any, budget: Budget, seed: int, lazy_budget: Budget) -> Result:
        now = clock.current().now
        with budget:
            started = now()
            try:
                result = self.function(problem, budget, seed, **self.params)
                seconds = now() - started
                if not self.built_in:  # ours return arrays, and looking would cost microseconds
                    result, lazy_seconds = worked_out(result, lazy_budget)
                    seconds += lazy_seconds
            except MemoryError as error:
                result = Result("memory", message=str(error) or "out of memory")
                seconds = now() - started
        if not isinstance(result, Result):
            result = Result("gave-up" if result is None else "solved", result)
        result.solver, result.seed, result.seconds = self.label, seed, seconds
        return result


def _timed_out(result: Result) -> Result:
    message = result.message if result.status == "timeout" else ""
    return replace(result, status="timeout", answer=None, figures={}, message=message)


P = TypeVar("P")
A = TypeVar("A")


class Task(ABC, Generic[P, A]):
    """All that the lab knows about one kind of question: P is its problem and A its answer."""

    name: str  # set by `registry.task`
    description: str  # one line for a reader who has never met the task
    problem: type[P]  # its arguments are the task's keys
    examples: tuple[Keys, ...] = ()  # tiny problems, on which any solver can be warmed up
    pair_keys: tuple[str, ...] = ()  # in a suite, [3, 4] is one value for these
    file_keys: tuple[str, ...] = ()  # these name files, relative to the suite
    plugin: Path | None = None  # the user's file that defines it
    reference: str | None = None  # the solver whose answers are right where no check can tell
    has_cost = False  # do its `figures` have one? Then the best answer at the time limit counts.
    built_in = True

    # Problems

    @property
    def key_names(self) -> Mapping[str, inspect.Parameter]:
        return _arguments(cast(Any, self.problem))

    def from_keys(self, keys: Mapping[str, Any]) -> P:
        known = self.key_names
        for key in keys.keys() - known.keys():
            raise unknown(f"{self.name} key", key, known)
        for key, parameter in known.items():
            if parameter.default is parameter.empty and key not in keys:
                raise InputError(f"a {self.name} case needs the key {key!r}")
        return self.problem(**keys)

    @abstractmethod
    def keys(self, problem: P) -> Keys:
        """The keys in normal form, as JSON values, without those left unset and without paths."""

    def is_one_value(self, key: str, values: list[Any]) -> bool:
        """Is this list in a suite one value, rather than a sweep?"""
        return key in self.pair_keys and len(values) == 2 and all(type(v) is int for v in values)

    def variants(self, keys: Keys) -> Iterator[Keys]:
        """The cases that one set of suite keys stands for, where a word means many values."""
        yield keys

    def instance(self, problem: P) -> str:
        """The problem's stable name: short, with no path, and different for different questions."""
        return problem.name  # type: ignore[attr-defined]

    def size(self, problem: P) -> int | None:
        return problem.size  # type: ignore[attr-defined]

    def tiny(self, problem: P) -> P | None:
        """A problem that takes next to no search, on which a program's start-up is timed."""
        return self.from_keys(self.examples[0]) if self.examples else None

    def is_random(self, problem: P) -> bool:
        """Does the seed choose the input?"""
        return False

    def prepare(self, problem: P, seed: int) -> P:
        """The problem with its input built, as solvers and the checker get it. Never timed."""
        return problem

    def own_copy(self, problem: P) -> P:
        """The problem as one solve gets it. Never timed. The built-in ones cannot be changed."""
        return problem

    # Answers

    def referee(self, problem: P) -> "Task[Any, Any]":
        """The task that judges answers to this problem."""
        return self

    @abstractmethod
    def best(self, problem: P) -> str | None:
        """The solver to use when none is named, and to ask where no check settles an answer."""

    @abstractmethod
    def accept(self, problem: P, answer: object) -> A:
        """A solver's answer in the task's own form. Raises WrongAnswer where it has none."""

    @abstractmethod
    def check(self, problem: P, answer: A) -> Verified:
        """How the answer is known to be right, or `none` to leave it to the rivals' agreement.

        Raises WrongAnswer. It shares no code with the solvers' kernels.
        """

    @abstractmethod
    def check_impossible(self, problem: P) -> Verified:
        """Likewise for the claim that there is no answer."""

    @abstractmethod
    def summary(self, answer: A) -> str:
        """The answer as a short value or a digest. Where `check` says `none`, rivals must agree
        on it."""

    def follow_up(self, problem: P, answer: A) -> tuple[Keys, str] | None:
        """For the part of an unverified answer on which right rivals may differ, such as a move:
        the keys of another problem, and the summary that its answer must then have."""
        return None

    def figures(self, problem: P, answer: A) -> Figures:
        """The task's own measures of an answer, such as dead ends. Rivals rank by one named
        `cost`, the lower the better, and reports give its gap to one named `best_known`."""
        return {}

    def picture(self, problem: P, answer: A) -> str | None:
        """A small answer as a standalone SVG, or None where it is too large to be worth a look."""
        return None

    def plain(self, answer: A) -> Any:
        """The answer as JSON values."""
        return plain(answer)

    # Programs

    program_names: tuple[str, ...] = ()  # what a program's command can be given beside the keys

    def program_value(self, name: str, problem: P, seed: int, folder: Path) -> object:
        """One of `program_names`, for a prepared problem. A file is written into `folder`, and a
        program that is told to write its answer to a file is told `folder / "answer"`."""
        raise KeyError(name)

    def read(self, problem: P, text: str) -> object:
        """What a solver would have returned, from a program's output. Raises WrongAnswer."""
        for part in (text, text.strip().rpartition("\n")[2]):  # all of it, or the last line
            with contextlib.suppress(ValueError, RecursionError):
                return json.loads(part)
        raise WrongAnswer(f"its output is not JSON: {shown(text.strip())}")


@functools.cache
def _arguments(kind: Any) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(kind).parameters


def digest(*arrays: Any) -> str:
    """A summary for an answer made of contiguous arrays. No spreadsheet takes it for a number."""
    total = hashlib.sha256()
    for array in arrays:
        total.update(array)
    return "sha256:" + total.hexdigest()[:12]
