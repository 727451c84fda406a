"""The one decorator that turns a function into a kernel.

A kernel's annotations are its signature: `int`, `bool`, `float`, the names in `core.types`, and
tuples or named tuples of those. It is compiled for those types alone, on first use, or loaded.
It releases the GIL, allocates nothing, raises nothing, prints nothing, and may call itself.

Defining a kernel costs next to nothing: numba and `core.compiler` are imported by the first use.
"""

import functools
import typing
from collections.abc import Callable
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from ..runtime import clock
from ..runtime.caches import cache_folder, digest_files

Function = TypeVar("Function", bound=Callable[..., Any])
P = ParamSpec("P")
T = TypeVar("T")

_CORE = Path(__file__).parent


@typing.overload
def jit(function: Function, /) -> Function: ...
@typing.overload
def jit(*, inline: bool) -> Callable[[Function], Function]: ...
def jit(function: Any = None, /, *, inline: bool = False) -> Any:
    """Make a kernel. `inline=True` insists where LLVM would judge a helper too large."""
    if function is None:
        return lambda function: Kernel(function, inline)
    return Kernel(function, inline)


def intrinsic(emit: Callable[Concatenate[Any, P], T]) -> Callable[P, T]:
    """Make an operation that only kernels can use, from a function that emits its LLVM code.

    That gets a builder, and then values of the types that it declares; `Any` takes any type.
    """
    return typing.cast("Callable[P, T]", _Intrinsic(emit))


class Kernel:
    """Stands for a numba dispatcher, which is made when it is first needed."""

    __slots__ = ("__call__", "__dict__")  # a slot, so that a call passes through no Python

    def __init__(self, function: Callable[..., Any], inline: bool) -> None:
        if function.__closure__:
            raise TypeError(f"kernel {function.__name__} is a closure, which cannot be cached")
        self.__call__: Callable[..., Any] = self._first_call
        functools.update_wrapper(self, function)
        # The sources are read now, at import: a later edit must not name the code already loaded.
        self._recipe = function, inline, _folder(_package(function.__code__.co_filename))

    @functools.cached_property
    def dispatcher(self) -> Any:
        return _compiler().KernelDispatcher(*self._recipe)

    @property
    def _numba_type_(self) -> Any:
        return self.dispatcher._numba_type_

    def _first_call(self, *args: Any, **named: Any) -> Any:
        with clock.untimed():
            self.__call__ = self.dispatcher
        return self.__call__(*args, **named)


class _Intrinsic:
    def __init__(self, emit: Callable[..., Any]) -> None:
        self._emit = emit

    @functools.cached_property
    def _numba_type_(self) -> Any:
        return _compiler().intrinsic_type(self._emit)


def _compiler() -> Any:
    import numba  # noqa: F401  (first, so that all threads take the two import locks in one order)

    from .compiler import dispatcher

    return dispatcher


@functools.cache
def _package(file: str) -> Path:
    """The family that a file belongs to, however deep inside it the file lies."""
    source, families = Path(file), _CORE.parent
    if source.is_relative_to(families):
        return families / source.relative_to(families).parts[0]
    return source.parent


@functools.cache
def _folder(package: Path) -> Path:
    """Where its compiled code is kept: under a name for every file that a kernel can call.

    Numba's own cache looks at the kernel's file alone, and runs old code once a callee changes.
    """
    sources = sorted(_CORE.rglob("*.py")) + sorted(package.rglob("*.py"))
    return cache_folder(package.name, digest_files(sources))
