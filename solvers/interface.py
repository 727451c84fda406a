"""The one interface: problems, results, solvers, and the tasks that judge them."""

import functools
import hashlib
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from solvers import clock
from solvers.budget import Budget
from solvers.errors import InputError, unknown

Status = Literal[
    "solved", "impossible", "gave-up", "timeout", "memory", "unsupported", "wrong", "error"
]
Verified = Literal["certificate", "published", "agreement", "none"]
Keys = dict[str, Any]
Figures = dict[str, int | float]

ANSWERED = ("solved", "impossible")


class Problem(ABC):
    """One question: a small immutable value that validates itself.

    A subclass takes its task's keys as the arguments of `__init__`, and stores them with `_set`.
    """

    task: ClassVar[str]
    _random: ClassVar[bool] = False  # does the seed choose the input?
    _pair_keys: ClassVar[tuple[str, ...]] = ()  # in a suite, [3, 4] is one value for these
    _file_keys: ClassVar[tuple[str, ...]] = ()  # these name files, relative to the suite

    @property
    @abstractmethod
    def name(self) -> str:
        """The stable text name: short, with no path, and different for different questions."""

    @property
    @abstractmethod
    def size(self) -> int:
        """Squares or cells."""

    @property
    @abstractmethod
    def _keys(self) -> Keys:
        """The keys in normal form, as JSON scalars, without those left unset and without paths."""

    @classmethod
    @functools.cache
    def _key_names(cls) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(cls).parameters

    @classmethod
    def _from_keys(cls, keys: Mapping[str, Any]) -> Self:
        parameters = cls._key_names()
        for key in keys.keys() - parameters.keys():
            raise unknown(f"{cls.task} key", key, parameters)
        for key, parameter in parameters.items():
            if parameter.default is parameter.empty and key not in keys:
                raise InputError(f"a {cls.task} case needs the key {key!r}")
        return cls(**keys)

    @classmethod
    def _variants(cls, keys: Keys) -> Iterator[Keys]:
        """The cases that one set of suite keys stands for, where a word means many values."""
        yield keys

    def _prepared(self, seed: int) -> Self:
        """This problem with its input built, as solvers and the checker get it. Never timed."""
        return self

    def _set(self, **values: Any) -> None:
        vars(self).update(values)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a problem cannot be changed, so {name!r} cannot be set")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Problem) and (self.task, self.name) == (other.task, other.name)

    def __hash__(self) -> int:
        return hash((self.task, self.name))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


@dataclass(slots=True)
class Result:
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


SolveFunction = Callable[[Any, Budget, int], Any]
Limits = Callable[[Any], str | None]


@dataclass(frozen=True, slots=True)
class Solver:
    """One algorithm for one task."""

    task: str
    name: str
    description: str
    function: SolveFunction
    limits: Limits | None = None  # says why a problem is refused, or None
    random: bool = False  # does the outcome depend on the seed?
    plugin: Path | None = None

    @property
    def module(self) -> str:
        return getattr(self.function, "__module__", None) or ""

    @property
    def built_in(self) -> bool:
        return self.module.startswith("solvers.")

    def refusal(self, problem: Problem) -> str | None:
        return self.limits(problem) if self.limits else None

    def solve(self, problem: Problem, budget: Budget, seed: int) -> Result:
        """Run on a prepared problem within the budget. The answer is not checked yet."""
        if refusal := self.refusal(problem):
            return Result("unsupported", message=refusal, solver=self.name, seed=seed)
        now = clock.current().now
        with budget:
            started = now()
            try:
                result = self.function(problem, budget, seed)
            except MemoryError as error:
                result = Result("memory", message=str(error) or "out of memory")
            seconds = now() - started
        if not isinstance(result, Result):
            result = Result("gave-up" if result is None else "solved", result)
        # A stopped kernel returns whatever it had, so nothing counts once the flag is up.
        if budget.expired or (budget.seconds is not None and seconds > budget.seconds):
            message = result.message if result.status == "timeout" else ""
            result = Result("timeout", nodes=result.nodes, message=message)
        result.solver, result.seed, result.seconds = self.name, seed, seconds
        return result


P = TypeVar("P", bound=Problem)
A = TypeVar("A")


class Task(ABC, Generic[P, A]):
    """All that the lab knows about one kind of question: P is its problem and A its answer."""

    problem: type[P]
    examples: tuple[Keys, Keys]  # two tiny problems, on which any solver can be warmed up

    @abstractmethod
    def best(self, problem: P) -> str:
        """The solver to use when none is named."""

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
        """The task's own measures of an answer, such as dead ends."""
        return {}

    def picture(self, problem: P, answer: A) -> str | None:
        """A small answer as a standalone SVG, or None where it is too large to be worth a look."""
        return None


def digest(*arrays: Any) -> str:
    """A summary for an answer made of contiguous arrays. No spreadsheet takes it for a number."""
    total = hashlib.sha256()
    for array in arrays:
        total.update(array)
    return "sha256:" + total.hexdigest()[:12]
