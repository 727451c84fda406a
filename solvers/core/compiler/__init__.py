"""Numba's side of the core. It is imported with numba, and serves users' functions too."""

from ...runtime import clock
from .. import alignment
from . import notes, pointers

__all__ = ["alignment", "notes", "pointers"]

clock.stop_for_compiling()
