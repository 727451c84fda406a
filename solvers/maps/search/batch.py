"""Answering all of a problem's queries inside one kernel call, or as few as memory allows.

A solver's kernel is a loop: while there `is_next` query, search, and `finish` it. The kernel
returns early when the waypoints or the heap need more room, and `answer_all` calls it again.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol, Self, TypeVar

import numpy as np

from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.trace import note_grid
from ...core.types import I32s, I64s
from ...interface import Result
from ...runtime.budget import Budget
from ..paths import Paths
from ..problems import Pathfind, scenario_of
from .board import ROW, Point, bend
from .heap import Heap, is_full, new_heap
from .tree import NO_NODE, RECORD_BYTES, Node, Tree, new_tree, parent_of, point_in

_QUERY, _WRITTEN, _QUERIES, _ROOM = range(4)
_CHUNK = 1 << 15  # waypoints between two calls, at least


class Batch(NamedTuple):
    ends: I32s  # start, goal; start, goal; ...
    waypoints: I32s
    sizes: I64s  # how many waypoints each query's path has
    counters: I64s
    flag: Flag


class _Space(Protocol):
    """What a kernel searches in."""

    @property
    def heap(self) -> Heap: ...
    @property
    def expanded(self) -> int: ...
    def _replace(self, *, heap: Heap) -> Self: ...


Space = TypeVar("Space", bound=_Space)


def answer_all(
    problem: Pathfind, budget: Budget, nodes: int, kernel: Callable[[Tree, Batch], None]
) -> Result:
    """Run a solver's kernel, whose nodes are numbered below `nodes`, until all is answered."""
    budget.reserve((RECORD_BYTES + 8) * nodes)
    heap = new_heap(min(8 * (problem.width + problem.height), 4 * nodes + 8))
    return answer_with(problem, budget, nodes, new_tree(nodes, heap), kernel)


def answer_with(
    problem: Pathfind,
    budget: Budget,
    nodes: int,
    space: Space,
    kernel: Callable[[Space, Batch], None],
) -> Result:
    """The same, for a kernel that searches in something other than a tree."""
    scenario = scenario_of(problem)
    ends, longest = scenario.posed, 2 * nodes + 4  # a path may bend between any two nodes
    counters = np.array([0, 0, len(ends), _CHUNK], np.int64)
    waypoints, sizes = np.empty(_CHUNK + longest, np.int32), np.zeros(len(ends), np.int64)
    batch = Batch(ends.view(np.int32), waypoints, sizes, counters, budget.flag)
    note_grid(problem.width, ROW)
    chunks = [waypoints[:0]]
    while counters[_QUERY] < len(ends):
        counters[_WRITTEN] = 0
        kernel(space, batch)
        if budget.expired:
            return Result("timeout", nodes=space.expanded)
        chunks.append(waypoints[: counters[_WRITTEN]].copy())
        if counters[_QUERY] < len(ends) and counters[_WRITTEN] < _CHUNK:
            space = space._replace(heap=new_heap(2 * len(space.heap)))
        elif len(chunks) % 256 == 0:
            budget.reserve(2 * sum(chunk.nbytes for chunk in chunks))
    paths = Paths(scenario, np.concatenate(chunks).view(np.int16).reshape(-1, 2), sizes)
    return Result("solved" if len(paths.waypoints) else "impossible", paths, space.expanded)


@jit
def is_next(batch: Batch) -> bool:
    """Is there a query left, with room and time for it?"""
    counters = batch.counters
    has_room = counters[_WRITTEN] < counters[_ROOM]
    return counters[_QUERY] < counters[_QUERIES] and has_room and not stopped(batch.flag)


@jit
def next_ends(batch: Batch) -> tuple[Point, Point]:
    query = batch.counters[_QUERY]
    return batch.ends[2 * query], batch.ends[2 * query + 1]


@jit
def next_path(batch: Batch) -> I32s:
    """Where to write the waypoints of the next query."""
    return batch.waypoints[batch.counters[_WRITTEN] :]


@jit
def finish(batch: Batch, size: int) -> None:
    """The query is answered with this many waypoints; none says that there is no path."""
    batch.sizes[batch.counters[_QUERY]] = size
    batch.counters[_QUERY] += 1
    batch.counters[_WRITTEN] += size


@jit
def append(path: I32s, size: int, point: Point) -> int:
    """Add a waypoint unless it repeats the last one. Returns the new size."""
    path[size] = point
    return size + (point != path[size - 1])


@jit
def reverse(items: I32s, size: int) -> None:
    for low in range(size >> 1):
        items[low], items[size - 1 - low] = items[size - 1 - low], items[low]


@jit
def finish_at(batch: Batch, tree: Tree, node: Node, moves: int) -> bool:
    """Answer with the tree's branch that ends at `node`, if any. False if the heap ran full."""
    if is_full(tree.heap):
        return False
    path, size = next_path(batch), 0
    if node != NO_NODE:
        path[0], size = point_in(node), 1
        while parent_of(tree, node) != node:
            parent = parent_of(tree, node)
            size = append(path, size, bend(point_in(parent), point_in(node), moves))
            size = append(path, size, point_in(parent))
            node = parent
        reverse(path, size)
    finish(batch, size)
    return True
