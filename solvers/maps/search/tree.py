"""A best-first search's tree: each node's cost and parent, and the open list.

A node is one word, `number << 34 | heading << 32 | point`, where the number names its record.

No query clears the records. Each stores its costs on top of a floor that lies FAR below the last
query's, so whatever an earlier query left behind reads as out of reach.
"""

from typing import NamedTuple

import numpy as np

from ...core.jit import jit
from ...core.trace import note
from ...core.types import I64s
from .board import Cost, Heading, Point
from .heap import Heap, clear, is_empty, is_full, pop, push

Node = int

NO_NODE: Node = -1
FAR: Cost = 1 << 42  # more than any path costs on the largest map
RECORD_BYTES = 16
CLOSED: Cost = -1  # no way to a node beats this

_LOWEST_FLOOR: Cost = -(2**62)
_FLOOR, _EXPANDED = range(2)


class Tree(NamedTuple):
    size: int
    records: I64s  # cost, parent; cost, parent; ...
    counters: I64s
    heap: Heap

    @property
    def expanded(self) -> int:
        """The nodes of all queries so far."""
        return int(self.counters[_EXPANDED])


def new_tree(nodes: int, heap: Heap) -> Tree:
    return Tree(nodes, np.zeros(2 * nodes, np.int64), np.zeros(2, np.int64), heap)


@jit
def node_at(number: int, point: Point, heading: Heading) -> Node:
    return number << 34 | heading << 32 | point


@jit
def number_in(node: Node) -> int:
    return node >> 34


@jit
def heading_in(node: Node) -> Heading:
    return node >> 32 & 3


@jit
def point_in(node: Node) -> Point:
    return node & 0xFFFF_FFFF


@jit
def restart(tree: Tree) -> None:
    """Forget the last search, in constant time but for once in a million."""
    if tree.counters[_FLOOR] == _LOWEST_FLOOR:
        for number in range(tree.size):
            tree.records[2 * number] = 0
        tree.counters[_FLOOR] = 0
    tree.counters[_FLOOR] -= FAR
    clear(tree.heap)


@jit
def cost_of(tree: Tree, number: int) -> Cost:
    """The cost of the best way found so far; at least FAR - 1 where there is none."""
    return tree.records[2 * number] - tree.counters[_FLOOR]


@jit
def parent_of(tree: Tree, node: Node) -> Node:
    """A root is its own parent."""
    return tree.records[2 * number_in(node) + 1]


@jit
def set_cost(tree: Tree, node: Node, cost: Cost) -> None:
    tree.records[2 * number_in(node)] = cost + tree.counters[_FLOOR]


@jit
def record(tree: Tree, node: Node, parent: Node, cost: Cost) -> None:
    """Note a better way to a node."""
    set_cost(tree, node, cost)
    tree.records[2 * number_in(node) + 1] = parent


@jit(inline=True)
def reach(tree: Tree, node: Node, parent: Node, cost: Cost, estimate: Cost) -> None:
    """Record a better way to a node, and open it. Of equal totals the nearer to the goal wins."""
    record(tree, node, parent, cost)
    push(tree.heap, (cost + estimate) << 20 | estimate >> 18, node)


@jit(inline=True)
def close(tree: Tree, node: Node) -> Cost:
    """Close a node, and return its cost: CLOSED if it was reached twice, and this is the worse."""
    cost = cost_of(tree, number_in(node))
    if cost != CLOSED:
        set_cost(tree, node, CLOSED)
        tree.counters[_EXPANDED] += 1
        if parent_of(tree, node) == node:
            note("node", point_in(node))
        else:
            note("node", point_in(node), point_in(parent_of(tree, node)))
    return cost


@jit(inline=True)
def close_best(tree: Tree) -> tuple[Node, Cost]:
    """Take the best open node, with its cost. NO_NODE ends the search."""
    while not (is_empty(tree.heap) or is_full(tree.heap)):
        node = pop(tree.heap)
        cost = close(tree, node)
        if cost != CLOSED:
            return node, cost
    return NO_NODE, FAR
