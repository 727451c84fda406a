"""Contraction: take vertices out of a graph one by one, and keep all distances with shortcuts.

A vertex that is taken out keeps its own edges, which all lead to vertices that outlast it: they
lead upward. Each round takes vertices of low degree, no two of them neighbours, so a chain
halves. Contraction ends where it would cost more than it saves, and what is left is the core.
(Geisberger, Sanders, Schultes and Delling, 2008.)
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.types import I32s, U8s
from ...runtime.budget import Budget
from .graph import (
    MAX_COST,
    Graph,
    Vertex,
    add_edge,
    degree,
    edge_cost,
    end_edge,
    first_edge,
    remove_edge,
    target,
)
from .points import Cost

_MAX_DEGREE = 16
_SHORTCUTS_AN_EDGE = 2  # a vertex that needs more stays
_WORTH_A_REPEAT = 0.05  # a round that takes this share is repeated with the same degree


class _Scratch(NamedTuple):
    near: I32s  # the cost of the edge from one vertex to each other; else MAX_COST
    shortcuts: I32s  # source, target, cost; ...
    resting: U8s  # those that have lost a neighbour in this round


def contract(graph: Graph, budget: Budget) -> NDArray[np.uint8]:
    """Contract the graph in place, and say for each vertex whether it is in the core."""
    near, resting = np.full(graph.size, MAX_COST, np.int32), np.zeros(graph.size, np.uint8)
    scratch = _Scratch(near, np.empty(3 * _MAX_DEGREE**2, np.int32), resting)
    left, most = np.arange(graph.size, dtype=np.int32), 2
    while len(left) and most <= _MAX_DEGREE:
        resting[left] = 0
        kept = _contract_round(graph, scratch, left, len(left), most, budget.flag)
        if len(left) - kept < _WORTH_A_REPEAT * len(left):
            most += 1 + most // 4
        left = left[:kept]
    core = np.zeros(graph.size, np.uint8)
    core[left] = 1
    return core


@jit
def _has_witness(graph: Graph, near: I32s, vertex: Vertex, cost: Cost) -> bool:
    """Is there a way of one or two edges, from the centre of `near`, that costs no more?"""
    if near[vertex] <= cost:
        return True
    for edge in range(first_edge(graph, vertex), end_edge(graph, vertex)):
        if near[target(graph, edge)] + edge_cost(graph, edge) <= cost:
            return True
    return False


@jit
def _find_shortcuts(graph: Graph, scratch: _Scratch, vertex: Vertex, most: int) -> int:
    """List the pairs of neighbours that need the vertex, and count them; -1 past `most`."""
    near, count, end = scratch.near, 0, end_edge(graph, vertex)
    for into in range(first_edge(graph, vertex), end - 1):
        source = target(graph, into)
        for edge in range(first_edge(graph, source), end_edge(graph, source)):
            near[target(graph, edge)] = edge_cost(graph, edge)
        near[vertex] = MAX_COST
        for out in range(into + 1, end):
            cost = edge_cost(graph, into) + edge_cost(graph, out)
            if cost >= MAX_COST:
                most = -1
            elif not _has_witness(graph, near, target(graph, out), cost):
                shortcut = scratch.shortcuts[3 * count :]
                shortcut[0], shortcut[1], shortcut[2] = source, target(graph, out), cost
                count += 1
        for edge in range(first_edge(graph, source), end_edge(graph, source)):
            near[target(graph, edge)] = MAX_COST
        if count > most:
            return -1
    return count


@jit
def _has_room(graph: Graph, vertex: Vertex) -> bool:
    """Would the pool hold out if every neighbour gained an edge to every other?"""
    needed = 0
    for edge in range(first_edge(graph, vertex), end_edge(graph, vertex)):
        needed += 4 * (degree(graph, target(graph, edge)) + degree(graph, vertex))
    return graph.used[0] + needed <= graph.capacity


@jit
def _take_out(graph: Graph, scratch: _Scratch, vertex: Vertex, shortcuts: int) -> None:
    for edge in range(first_edge(graph, vertex), end_edge(graph, vertex)):
        remove_edge(graph, target(graph, edge), vertex)
        scratch.resting[target(graph, edge)] = 1
    for index in range(shortcuts):
        shortcut = scratch.shortcuts[3 * index :]
        for end in range(2):
            remove_edge(graph, shortcut[end], shortcut[1 - end])  # a longer one
            add_edge(graph, shortcut[end], shortcut[1 - end], shortcut[2], vertex)


@jit
def _contract_round(
    graph: Graph, scratch: _Scratch, left: I32s, count: int, most: int, flag: Flag
) -> int:
    """Take out vertices of degree up to `most`. Those that stay move up in `left`: how many?"""
    kept = 0
    for index in range(count):
        vertex, shortcuts = left[index], -1
        edges = degree(graph, vertex)
        if edges <= most and not scratch.resting[vertex] and not stopped(flag):
            shortcuts = _find_shortcuts(graph, scratch, vertex, _SHORTCUTS_AN_EDGE * edges)
        if shortcuts >= 0 and _has_room(graph, vertex):
            _take_out(graph, scratch, vertex, shortcuts)
        else:
            left[kept] = vertex
            kept += 1
    return kept
