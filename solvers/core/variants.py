"""One kernel's source, compiled again with another meaning for some of its names.

It does what a macro or a template does in C. The kernel as written pays nothing for its variants,
and a variant is compiled only when it is used.
"""

import functools
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from .jit import Kernel

Function = TypeVar("Function", bound=Callable[..., Any])


class Variant:
    """Gives global names new `meanings` in a kernel and in all that it calls.

    `retyped` does the same for annotations. The `name` keeps the compiled code apart.
    """

    def __init__(
        self,
        name: str,
        meanings: Mapping[str, Any],
        retyped: Callable[[Any], Any] = lambda annotation: annotation,
    ) -> None:
        self._name, self._meanings, self._retyped = name, meanings, retyped
        self._of = functools.cache(self._rewritten)

    def __call__(self, kernel: Function) -> Function:
        """The variant of a kernel, which is the kernel itself where nothing in it changes."""
        return self._of(kernel)

    def _rewritten(self, kernel: Any) -> Any:
        function, inline, _ = kernel._recipe
        scope = function.__globals__
        names = {name: scope[name] for name in function.__code__.co_names if name in scope}
        own_names = [name for name, meaning in names.items() if meaning is kernel]
        new_names = {
            name: self._meaning(name, old) for name, old in names.items() if old is not kernel
        }
        hints = typing.get_type_hints(function, include_extras=True)
        new_hints = {name: self._retyped(hint) for name, hint in hints.items()}
        if new_hints == hints and all(new is names[name] for name, new in new_names.items()):
            return kernel
        new_names["__name__"] = function.__module__
        copy = types.FunctionType(function.__code__, new_names, argdefs=function.__defaults__)
        copy.__name__ = copy.__qualname__ = f"{function.__name__}_{self._name}"
        copy.__annotations__ = new_hints
        variant = Kernel(copy, inline)
        new_names |= dict.fromkeys(own_names, variant)
        return variant

    def _meaning(self, name: str, old: Any) -> Any:
        if name in self._meanings:
            return self._meanings[name]
        return self._of(old) if isinstance(old, Kernel) else old
