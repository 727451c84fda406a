"""The recursive count in plain Python, which shows what compiling buys."""

from typing import Any

from solverlab.solvers.interface import Result
from solverlab.solvers.knight.problems import Count
from solverlab.solvers.knight.search.backtracking import count_tours
from solverlab.solvers.knight.search.moves import PLACEMENT, one_word
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget


def _search(table: Any, start: int, unvisited: Any, last: Any, flag: Any) -> tuple[int, int]:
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
def recursive(problem: Count, budget: Budget, seed: int) -> Result:
    """The same search as `recursive`, in plain Python."""
    return count_tours(_search, problem, budget)
