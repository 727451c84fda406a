"""A plain function as a target. Each call gets its own copy of the arguments, off the clock."""

import copy
import functools
import gc
import inspect
import io
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import cloudpickle

from solverlab.solvers.errors import describe

from .equality import difference
from .racing import Message, kept, serve_with

if TYPE_CHECKING:
    from ..worker.main import Worker
    from ..worker.stopwatch import Sample, Stopwatch

IN_A_RACE = "SOLVERLAB_IN_A_RACE"  # or a module that races on import would do so without end
_LAP_SECONDS = 1e-4  # quicker calls share a lap, but with no more copies than the caches hold
_Cached: Any = type(functools.cache(len))


def serve(worker: "Worker", request: Message) -> None:
    os.environ[IN_A_RACE] = "1"
    serve_with(worker, request, _Function, lambda a, b: difference(_output(a), _output(b)))


def _output(file: IO[bytes]) -> Any:
    return pickle.loads(data) if (data := file.read()) else None


class _Pickler(cloudpickle.Pickler):
    """It also sends a script's cached functions, and numba's that call themselves."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.declared: dict[Any, Any] = {}  # signatures, to compile once all has arrived

    def reducer_override(self, value: Any) -> Any:
        is_numba = type(value).__name__ == "CPUDispatcher"
        if not (is_numba or isinstance(value, _Cached)):
            return super().reducer_override(value)
        home, name = value.__module__, getattr(value, "__qualname__", "")
        sent = {"__main__", *cloudpickle.list_registry_pickle_by_value()}
        if home not in sent and getattr(sys.modules.get(home), name, None) is value:
            return name
        if not is_numba:
            parts = functools.lru_cache, value.cache_parameters(), value.__wrapped__
        else:
            options = value.targetoptions | {"locals": value.locals}
            parts = sys.modules["numba"].jit, options, value.py_func
            self.declared |= {} if value._can_compile else {value: value.nopython_signatures}
        return (lambda decorator, options, function: decorator(**options)(function)), parts


def packed(value: object) -> bytes:
    (pickler := _Pickler(file := io.BytesIO())).dump(value)
    pickler.dump([*pickler.declared.items()])
    return file.getvalue()


def _unpacked(file: IO[bytes]) -> Any:
    value = (unpickler := pickle.Unpickler(file)).load()
    for function, signatures in unpickler.load():
        for signature in signatures:
            function.compile(signature)
        function.disable_compile()
    return value


class _Function:
    def __init__(self, file: IO[bytes], stopwatch: "Stopwatch") -> None:
        self._function, self._args, recursion_limit = _unpacked(file)
        sys.setrecursionlimit(recursion_limit)
        self._stopwatch, self._is_lazy, self._count = stopwatch, False, 1
        self._copy: Callable[[], Any] = functools.partial(copy.deepcopy, self._args)
        if b"cloudpickle" not in (
            frozen := packed(self._args)
        ):  # they hold none of the script's code
            self._copy = functools.partial(pickle.loads, frozen)  # far quicker
        own = getattr(self._function, "func", self._function)  # of a `partial`
        home = getattr(own, "__module__", None)
        self._caches = [o for o in gc.get_objects() if type(o) is _Cached and o.__module__ == home]
        code = getattr(inspect.unwrap(own), "__code__", None)
        self._file = Path(code.co_filename) if code else None
        gc.freeze()  # so that a collection inside a sample walks the function's objects alone

    def __call__(self, request: Message) -> Message:
        gc.collect()
        try:
            with self._stopwatch.sample(request) as sample:
                while sample.is_short():
                    output = args = None  # two huge ones need not fit at once
                    output, args = self._lap(sample)
        except BaseException as error:  # SystemExit too
            status = "memory" if isinstance(error, MemoryError) else "error"
            cause = describe(error, self._file).replace("<dynamic-code>, ", "")  # sent, so unnamed
            return {"status": status, "message": cause}
        if not sample.min_seconds:  # what a first call imported and compiled
            gc.freeze()
        return sample.reading() | (
            self._answer(output, args, request) if request["outputs"] else {}
        )

    def _lap(self, sample: "Sample") -> tuple[Any, Any]:
        """The last call's output, and its arguments as it left them."""
        began, function, outputs = self._stopwatch.clock.real(), self._function, []
        copies = [self._copy() for _ in range(self._count if sample.min_seconds else 1)]
        for cache in self._caches:
            cache.cache_clear()
        sample.start()
        for args in copies:
            outputs.append(function(*args))
        if self._is_lazy or not sample.min_seconds:  # a generator has done no work yet
            self._is_lazy = isinstance(outputs[0], Iterator)
            outputs = [*map(list, outputs)] if self._is_lazy else outputs
        sample.stop(len(copies))
        is_quick = self._stopwatch.clock.real() - began < _LAP_SECONDS
        if sample.min_seconds and is_quick and not self._caches:
            self._count *= 2
        return outputs[-1], copies[-1]

    def _answer(self, output: Any, args: Any, request: Message) -> Message:
        """A function that returns nothing is judged by the arguments that it changed."""
        try:
            if output is None:
                changed = [a for a, was in zip(args, self._args, strict=True) if difference(a, was)]
                if not changed:
                    return {}
                output = changed[0] if len(changed) == 1 else changed
            file = io.BytesIO(packed(output))
        except Exception as error:
            return {"message": f"its output cannot be compared ({describe(error)})"}
        return {"answer": kept(file, request["outputs"])}
