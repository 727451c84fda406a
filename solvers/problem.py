"""The base of the built-in problems. A user's problem is a frozen dataclass instead."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar


class Problem(ABC):
    """One question: a small immutable value that validates itself.

    A subclass takes its task's keys as the arguments of `__init__`, and stores them with `_set`.
    Its members are public API, so what only the lab needs of it belongs to its `Task`.
    """

    task: ClassVar[str]

    @property
    @abstractmethod
    def name(self) -> str:
        """The stable text name: short, with no path, and different for different questions."""

    @property
    @abstractmethod
    def size(self) -> int:
        """Squares or cells."""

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
