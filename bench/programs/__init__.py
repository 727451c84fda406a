"""Programs in any language as rivals: a suite's [[program]] tables."""

from .process import build
from .table import Program, programs_of

__all__ = ["Program", "build", "programs_of"]
