"""The knight's kernels in C, and one in plain Python, which shows what compiling buys.

Each twin searches node for node as its kernel does, under the same wrapper.
"""

import functools
from typing import Any

import numpy as np

from solverlab.solvers.interface import Result
from solverlab.solvers.knight.problems import Count, Tour
from solverlab.solvers.knight.search.backtracking import count_tours
from solverlab.solvers.knight.search.degrees import run_heuristic
from solverlab.solvers.knight.search.moves import PLACEMENT, one_word
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget

from .. import native

_call = functools.partial(native.call, "knight/twins.c")


def _count(function: str, *arguments: Any) -> tuple[int, int]:
    nodes = np.empty(1, np.int64)
    return _call(function, *arguments, nodes), int(nodes[0])


def _count_limits(problem: Count) -> str | None:
    return native.no_compiler() or one_word(problem)


@solver("count", "c:recursive", limits=_count_limits, unit=PLACEMENT)
@native.fastest_on("count", board="5x5", start="2,2")
def recursive(problem: Count, budget: Budget, seed: int) -> Result:
    """The same search as `recursive`, written in C."""
    return count_tours(functools.partial(_count, "count_recursive"), problem, budget)


@solver("count", "c:iterative", limits=_count_limits, unit=PLACEMENT)
@native.fastest_on("count", board="5x5", start="2,2")
def iterative(problem: Count, budget: Budget, seed: int) -> Result:
    """The same search as `iterative`, written in C."""
    return count_tours(functools.partial(_count, "count_iterative"), problem, budget)


@solver("tour", "c:warnsdorff", limits=lambda problem: native.no_compiler(), unit=PLACEMENT)
@native.fastest_on("tour", board="200x200")
def warnsdorff(problem: Tour, budget: Budget, seed: int) -> Result:
    """The same rule as `warnsdorff`, written in C."""
    return run_heuristic(functools.partial(_call, "warnsdorff"), problem, budget)


def _search_in_python(
    table: Any, start: int, unvisited: Any, last: Any, flag: Any
) -> tuple[int, int]:
    attacks, ends, nodes = table.tolist(), int(last), 0

    def count(square: int, free: int) -> int:
        nonlocal nodes
        nodes += 1
        if not free:
            return ends >> square & 1
        if not nodes & 4095 and flag[0]:
            raise TimeoutError
        tours, moves = 0, attacks[square] & free
        while moves:
            target = moves & -moves
            moves ^= target
            tours += count(target.bit_length() - 1, free ^ target)
        return tours

    try:
        return count(start, int(unvisited)), nodes
    except TimeoutError:
        return 0, nodes


@solver("count", "python:recursive", limits=one_word, unit=PLACEMENT)
def recursive_in_python(problem: Count, budget: Budget, seed: int) -> Result:
    """The same search as `recursive`, in plain Python."""
    return count_tours(_search_in_python, problem, budget)
