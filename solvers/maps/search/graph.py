"""A graph whose edges can be added and removed.

Each vertex has a stretch of one pool, and moves to the pool's end when it outgrows that. An edge
is three numbers: its target, its cost, and the vertex that it skips if it is a shortcut.
"""

from typing import NamedTuple

import numpy as np

from ...core.jit import jit
from ...core.types import I32s, I64s
from .points import Cost

Vertex = int
Edge = int  # its place in the pool

NO_MIDDLE: Vertex = -1
NO_EDGE: Edge = -1
MAX_COST: Cost = 2**31 - 1
EDGE_BYTES = 12


class Graph(NamedTuple):
    size: int
    stretches: I32s  # for each vertex: its first edge, the end of its edges, the end of its room
    pool: I32s
    used: I64s  # one item: the edges handed out so far
    capacity: int


def new_graph(size: int, capacity: int) -> Graph:
    stretches, pool = np.zeros(3 * size, np.int32), np.empty(3 * capacity, np.int32)
    return Graph(size, stretches, pool, np.zeros(1, np.int64), capacity)


@jit
def first_edge(graph: Graph, vertex: Vertex) -> Edge:
    return graph.stretches[3 * vertex]


@jit
def end_edge(graph: Graph, vertex: Vertex) -> Edge:
    """One past the vertex's last edge."""
    return graph.stretches[3 * vertex + 1]


@jit
def degree(graph: Graph, vertex: Vertex) -> int:
    return end_edge(graph, vertex) - first_edge(graph, vertex)


@jit
def target(graph: Graph, edge: Edge) -> Vertex:
    return graph.pool[3 * edge]


@jit
def edge_cost(graph: Graph, edge: Edge) -> Cost:
    return graph.pool[3 * edge + 1]


@jit
def middle(graph: Graph, edge: Edge) -> Vertex:
    return graph.pool[3 * edge + 2]


@jit
def edge_between(graph: Graph, source: Vertex, other: Vertex) -> Edge:
    for edge in range(first_edge(graph, source), end_edge(graph, source)):
        if target(graph, edge) == other:
            return edge
    return NO_EDGE


@jit
def _copy(graph: Graph, edge: Edge, place: Edge) -> None:
    for part in range(3):
        graph.pool[3 * place + part] = graph.pool[3 * edge + part]


@jit
def allot(graph: Graph, vertex: Vertex, room: int) -> None:
    """Move a vertex's edges to a new stretch. The caller sees to it that the pool has the room."""
    first, count, stretch = graph.used[0], degree(graph, vertex), graph.stretches[3 * vertex :]
    for index in range(count):
        _copy(graph, stretch[0] + index, first + index)
    stretch[0], stretch[1], stretch[2] = first, first + count, first + room
    graph.used[0] += room


@jit
def add_edge(graph: Graph, source: Vertex, other: Vertex, cost: Cost, skipped: Vertex) -> None:
    stretch = graph.stretches[3 * source :]
    if stretch[1] == stretch[2]:
        allot(graph, source, 2 * degree(graph, source) + 1)
    edge = graph.pool[3 * stretch[1] :]
    edge[0], edge[1], edge[2] = other, cost, skipped
    stretch[1] += 1


@jit
def remove_edge(graph: Graph, source: Vertex, other: Vertex) -> None:
    """Remove it from the source's edges, if it is there."""
    edge = edge_between(graph, source, other)
    if edge != NO_EDGE:
        graph.stretches[3 * source + 1] -= 1
        _copy(graph, end_edge(graph, source), edge)
