"""C twins of the knight's kernels, under the same Python wrappers."""

import functools
from typing import Any

import numpy as np

from bench.peers import native
from solvers.budget import Budget
from solvers.interface import Result
from solvers.knight.backtracking import count_tours
from solvers.knight.degrees import run_heuristic
from solvers.knight.moves import one_word
from solvers.knight.problems import Count, Tour
from solvers.registry import solver

_call = functools.partial(native.call, "knight_twins.c")


def _count(function: str, *arguments: Any) -> tuple[int, int]:
    nodes = np.empty(1, np.int64)
    return _call(function, *arguments, nodes), int(nodes[0])


def _count_limits(problem: Count) -> str | None:
    return native.no_compiler() or one_word(problem)


@solver("count", "c:recursive", limits=_count_limits)
def recursive(problem: Count, budget: Budget, seed: int) -> Result:
    """The C twin of `recursive`."""
    return count_tours(functools.partial(_count, "count_recursive"), problem, budget)


@solver("count", "c:iterative", limits=_count_limits)
def iterative(problem: Count, budget: Budget, seed: int) -> Result:
    """The C twin of `iterative`."""
    return count_tours(functools.partial(_count, "count_iterative"), problem, budget)


@solver("tour", "c:warnsdorff", limits=lambda problem: native.no_compiler())
def warnsdorff(problem: Tour, budget: Budget, seed: int) -> Result:
    """The C twin of `warnsdorff`."""
    return run_heuristic(functools.partial(_call, "warnsdorff"), problem, budget)
