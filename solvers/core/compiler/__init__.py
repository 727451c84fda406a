"""Numba's side of the core. It is imported with numba, and serves users' functions too."""

from typing import Any

from numba.core import event

from ...runtime import clock
from .. import alignment
from . import notes, pointers

__all__ = ["alignment", "notes", "pointers"]


class _Compiling(event.Listener):
    """Stops the solve's clock while numba compiles or loads anything, a plug-in's kernels too."""

    def on_start(self, _: Any) -> None:
        clock.current().pause()

    def on_end(self, _: Any) -> None:
        clock.current().resume()


event.register("numba:compiler_lock", _Compiling())
