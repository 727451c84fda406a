"""A user's dataclass as a task: its fields are the keys, and its methods judge the answers."""

import contextlib
import copy
import dataclasses
import inspect
import json
import math
import numbers
import typing
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from .errors import InputError, TaskError, WrongAnswer, describe, shown
from .interface import CASE_KEYS, Figures, Keys, Task, Verified, digest
from .io.convert import SCALARS, adapter_for, convert
from .io.plain import plain, spelled

MAX_SHOWN_LENGTH = 40  # of a value in an instance's name, or of an answer in the results
MAX_PICTURE_LENGTH = 2**20


class DataclassTask(Task[Any, Any]):
    built_in = False

    def __init__(self, name: str, kind: type, reference: str | None, plugin: Path | None) -> None:
        self.name, self.problem, self.reference, self.plugin = name, kind, reference, plugin
        if "__dataclass_fields__" not in vars(kind):
            raise self._fault("it must be a dataclass; put @dataclass(frozen=True) below @task")
        doc = inspect.getdoc(kind) or ""
        made_up = doc.startswith(f"{kind.__name__}(") or doc == kind.__name__  # by `dataclass`
        self.description = "" if made_up else doc.partition("\n")[0]
        self._types = dict(self._key_types())
        self.file_keys = tuple(
            key for key, hint in self._types.items() if hint in (Path, Path | None)
        )
        self.program_names = tuple(field.name for field in dataclasses.fields(kind))
        self.has_cost = self._has("cost")
        self._check_methods()

    def _key_types(self) -> Iterator[tuple[str, Any]]:
        try:
            hints = typing.get_type_hints(self.problem, include_extras=True)
        except Exception as error:
            raise self._fault(f"an annotation is wrong: {describe(error)}") from None
        for key, parameter in inspect.signature(self.problem).parameters.items():
            hint = hints.get(key, Any)
            if key in CASE_KEYS:
                raise self._fault(f"its field {key!r} is a key of every case; rename it")
            try:
                if hint not in SCALARS:
                    adapter_for(hint)
                yield key, hint
            except TypeError:
                is_type = isinstance(hint, type) or typing.get_origin(hint)
                # Such a field can only hold the input that `prepare` builds.
                if not is_type or parameter.default is parameter.empty or not self._has("prepare"):
                    raise self._fault(
                        f"no suite can give its field {key!r} a value of the type "
                        f"{getattr(hint, '__name__', None) or shown(hint)}; "
                        "use int, float, bool, str, Path, or a tuple or list of those"
                    ) from None

    def _check_methods(self) -> None:
        """A method with the wrong arguments would else make every solver look wrong."""
        arguments = dict.fromkeys(("check", "cost", "figures", "picture"), ("self", "answer"))
        arguments |= {"prepare": ("self", "seed"), "read": ("self", "text")}
        for method, names in {**arguments, "check_impossible": ("self",)}.items():
            function = inspect.getattr_static(self.problem, method, None)
            try:
                if inspect.isfunction(function):
                    inspect.signature(function).bind(*names)
            except TypeError:
                raise self._fault(f"it must define {method}({', '.join(names)})") from None

    def _has(self, method: str) -> bool:
        return callable(getattr(self.problem, method, None))

    def _fault(self, why: str) -> TaskError:
        return TaskError(f"the task {self.name!r} is at fault: {why}")

    @contextlib.contextmanager
    def _blamed(self, method: str) -> Iterator[None]:
        try:
            yield
        except (MemoryError, WrongAnswer):
            raise
        except Exception as error:
            raise self._fault(f"its {method} raised {describe(error, self.plugin)}") from None

    # Problems

    @property
    def key_names(self) -> Mapping[str, inspect.Parameter]:
        return {key: each for key, each in super().key_names.items() if key in self._types}

    def from_keys(self, keys: Mapping[str, Any]) -> Any:
        types = self._types
        values = {k: convert(k, v, types[k]) if k in types else v for k, v in keys.items()}
        for key in values.keys() & self.file_keys:
            if values[key] is not None and not values[key].exists():
                raise InputError(f"{key} must be a file, and there is no {values[key]}")
        try:
            return super().from_keys(values)
        except InputError:
            raise
        except Exception as error:  # its __post_init__ refuses these values
            raise InputError(f"{self.name}: {describe(error, self.plugin)}") from None

    def is_one_value(self, key: str, values: list[Any]) -> bool:
        with contextlib.suppress(InputError):
            convert(key, values, self._types[key])
            return self._types[key] is not Any
        return False

    def keys(self, problem: Any) -> Keys:
        values = {key: getattr(problem, key, None) for key in self._types}
        return {
            key: value.name if isinstance(value, Path) else plain(value)
            for key, value in values.items()
            if value is not None and plain(value) not in ([], {})
        }

    def instance(self, problem: Any) -> str:
        words = []
        for key, value in self.keys(problem).items():
            text = spelled(value)
            if isinstance(file := getattr(problem, key), Path) and file.is_file():
                text += f" #{digest(file.read_bytes())[-8:]}"
            elif len(text) > MAX_SHOWN_LENGTH or not text.isprintable():
                text = f"#{digest(json.dumps(value).encode())[-8:]}"
            words.append(f"{key}={text}")
        return " ".join(words) or self.name

    def size(self, problem: Any) -> int | None:
        with self._blamed("size"):
            size = getattr(problem, self._size_key(problem) or "size", None)
            size = size() if callable(size) else size
        if size is not None and not (isinstance(size, numbers.Integral) and int(size) >= 0):
            if "size" in self._types or not hasattr(problem, "size"):
                return None
            raise self._fault(f"its size must be a whole number from 0 up, not {shown(size)}")
        return None if size is None else int(size)

    def _size_key(self, problem: Any) -> str | None:
        if hasattr(self.problem, "size") or "size" in self._types:
            return "size" if "size" in self._types else None
        return next((k for k in self._types if type(getattr(problem, k, None)) is int), None)

    def tiny(self, problem: Any) -> Any:
        if key := self._size_key(problem):
            for size in (4, 8):
                with contextlib.suppress(Exception):  # the task may refuse so small a problem
                    return dataclasses.replace(problem, **{key: min(size, getattr(problem, key))})
        return None

    def is_random(self, problem: Any) -> bool:
        return self._has("prepare")

    def prepare(self, problem: Any, seed: int) -> Any:
        if not self._has("prepare"):
            return problem
        with self._blamed("prepare"):
            prepared = problem.prepare(seed)
        if not isinstance(prepared, self.problem):
            raise self._fault(f"its prepare must return the problem, not {shown(prepared)}")
        return prepared

    def own_copy(self, problem: Any) -> Any:
        """A solver may sort a list of its problem in place, and no other solve must see that."""
        try:
            hash(tuple(vars(problem).values()) if hasattr(problem, "__dict__") else problem)
        except TypeError:
            return copy.deepcopy(problem)
        return copy.copy(problem)

    # Answers

    def best(self, problem: Any) -> str | None:
        return self.reference

    def accept(self, problem: Any, answer: object) -> Any:
        return answer

    def check(self, problem: Any, answer: Any) -> Verified:
        return self._ruling(problem, "check", answer)

    def check_impossible(self, problem: Any) -> Verified:
        return self._ruling(problem, "check_impossible")

    def _ruling(self, problem: Any, method: str, *answer: Any) -> Verified:
        if not self._has(method):
            return "none"
        with self._rejecting():
            verdict = getattr(self.own_copy(problem), method)(*answer)
        if type(verdict).__module__ == "numpy" and type(verdict).__name__ == "bool":
            verdict = bool(verdict)
        if verdict is None or verdict is True:
            return "certificate"
        if verdict is False:
            raise WrongAnswer(f"the task's {method} returned False")
        raise self._fault(
            f"its {method} returned {shown(verdict)}; it must return True, False or nothing, "
            "or raise WrongAnswer"
        )

    @contextlib.contextmanager
    def _rejecting(self) -> Iterator[None]:
        try:
            yield
        except (MemoryError, WrongAnswer):
            raise
        except Exception as error:
            raise WrongAnswer(describe(error, self.plugin)) from None

    def summary(self, answer: Any) -> str:
        text = json.dumps(plain(answer), sort_keys=True, separators=(",", ":"))
        return text if len(text) <= MAX_SHOWN_LENGTH else digest(text.encode())

    def figures(self, problem: Any, answer: Any) -> Figures:
        figures = {}
        if self._has("figures"):
            with self._of_a_checked_answer("figures"):
                figures = dict(problem.figures(answer))
        if self._has("cost"):
            with self._of_a_checked_answer("cost"):
                figures["cost"] = problem.cost(answer)
            with self._blamed("best_known"):
                known = getattr(problem, "best_known", None)
                if (known := known() if callable(known) else known) is not None:
                    figures["best_known"] = known
        for name, value in figures.items():
            if not isinstance(value, numbers.Real) or not math.isfinite(value):
                raise self._fault(f"its {name} must be a finite number, not {shown(value)}")
        return {str(name): plain(value) + 0 for name, value in figures.items()}

    def _of_a_checked_answer(self, method: str) -> contextlib.AbstractContextManager[None]:
        """With no check, the answer may be anything, and a failure is as likely its fault."""
        return self._blamed(method) if self._has("check") else self._rejecting()

    def picture(self, problem: Any, answer: Any) -> str | None:
        if not self._has("picture"):
            return None
        with self._blamed("picture"):
            svg = problem.picture(answer)
        if svg is not None and not (isinstance(svg, str) and "<svg" in svg):
            raise self._fault(f"its picture must return SVG text or None, not {shown(svg)}")
        if svg is None or len(svg) > MAX_PICTURE_LENGTH:
            return None
        namespace = "" if "xmlns=" in svg else ' xmlns="http://www.w3.org/2000/svg"'
        return svg.replace("<svg", "<svg" + namespace, 1)

    # Programs

    def program_value(self, name: str, problem: Any, seed: int, folder: Path) -> object:
        return getattr(problem, name)

    def read(self, problem: Any, text: str) -> object:
        if not self._has("read"):
            return super().read(problem, text)
        with self._rejecting():
            return problem.read(text)
