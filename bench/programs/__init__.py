"""Programs in any language as solvers: a suite's [[program]] tables."""

from .building import build
from .solving import solver_of
from .table import Program, programs_of

__all__ = ["Program", "build", "programs_of", "solver_of"]
