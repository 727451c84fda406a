"""Importing `core.compiler` as soon as anybody imports numba, and never before.

A user's numba function needs it as our kernels do: it stops the clock during compiling, and
teaches numba `note`. A plain Python solver should not pay for it.
"""

import contextlib
import gc
import importlib
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType

from . import clock


def follow() -> None:
    if "numba" in sys.modules:
        _import_compiler()
    elif _Watcher not in sys.meta_path:
        sys.meta_path.insert(0, _Watcher)


@contextlib.contextmanager
def without_collecting() -> Iterator[None]:
    """Numba makes objects so fast that collecting would take a tenth of its time."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # count them as old, which leaves them to a full collection
            gc.freeze()
            gc.unfreeze()
        gc.enable()


def _import_compiler() -> None:
    importlib.import_module("..core.compiler", __package__)


class _Watcher:
    """Finds numba where Python would, and adds a step to the end of its import."""

    @classmethod
    def find_spec(cls, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name != "numba":
            return None
        others = (finder for finder in sys.meta_path if finder is not cls)
        spec = next(filter(None, (finder.find_spec(name, None) for finder in others)), None)
        if spec and spec.loader:
            run = spec.loader.exec_module

            @clock.untimed()
            @without_collecting()
            def run_both(module: ModuleType) -> None:
                run(module)
                _import_compiler()

            spec.loader.exec_module = run_both  # type: ignore[method-assign]
        return spec
