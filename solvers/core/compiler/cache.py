"""Compiled kernels on disk.

The cache is only a convenience: a damaged entry is compiled again, and a full or read-only disk
means compiling in every process.
"""

import contextlib
import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from ...io.files import replacing
from ...runtime.caches import keep_recent
from ...runtime.trace import KINDS, MAX_EVENTS, TRACED, note
from ..alignment import ALIGNED
from ..types import CHECKED

_CHECKSUM_BYTES = 32


class KernelCache(NullCache):
    """One checksummed file for each compiled form of one kernel."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._folder = folder
        self._name = f"{function.__module__}.{function.__name__}"
        self._traced = TRACED and _may_note(function) and (MAX_EVENTS, KINDS)

    def _path(self, form: str, codegen: Any) -> Path:
        modes = CHECKED, ALIGNED, self._traced
        target = (sys.version, numba.__version__, codegen.magic_tuple(), *modes)
        mark = hashlib.sha256(repr(target).encode()).hexdigest()[:8]
        return self._folder / f"{self._name}.{form}.{mark}"

    def load(self, form: str, codegen: Any) -> Any:
        """What was saved for the kernel's `entry` or `body`, or None."""
        try:
            stored = self._path(form, codegen).read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if hashlib.sha256(payload).digest() != checksum:
            return None
        keep_recent(self._folder)
        return pickle.loads(payload)

    def save(self, form: str, library: Any, content: Any) -> None:
        if library.has_dynamic_globals:
            return  # it holds addresses of this process
        payload = dumps(content)
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            keep_recent(self._folder)
            with replacing(self._path(form, library.codegen)) as file:
                file.write(hashlib.sha256(payload).digest() + payload)

    def load_overload(self, signature: Any, context: Any) -> Any:
        stored = self.load("entry", context.codegen())
        return stored and CompileResult._rebuild(context, *stored)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        self.save("entry", compiled.library, compiled._reduce())


def _may_note(kernel: Any) -> bool:
    """If neither it nor a callee can, a traced process runs the same code as any other."""
    functions = [kernel]
    for function in functions:
        for name in function.__code__.co_names:
            meaning = function.__globals__.get(name)
            if name == "TRACED" or meaning is note or inspect.ismodule(meaning):
                return True
            if (callee := getattr(meaning, "__wrapped__", function)) not in functions:
                functions.append(callee)
    return False
