"""Mazes in plain Python, as graphs: a dict from each cell to the set of cells one move away."""

import random
from itertools import product

from hypothesis import strategies as st

from solverlab.solvers.maze.maze import Maze

STEPS = {1: (0, -1), 2: (1, 0), 4: (0, 1), 8: (-1, 0)}
LETTERS = dict(zip("NESW", STEPS.values(), strict=True))
WIDTHS = st.integers(1, 12) | st.sampled_from([63, 64, 65, 129])
SEEDS = st.integers(0, 2**64 - 1)


def around(cell):
    return [(cell[0] + dx, cell[1] + dy) for dx, dy in STEPS.values()]


def graph_of(rows):
    return {
        (x, y): {(x + dx, y + dy) for side, (dx, dy) in STEPS.items() if not walls & side}
        for y, row in enumerate(rows)
        for x, walls in enumerate(row)
    }


def distances(graph, start):
    found, queue = {start: 0}, [start]
    for cell in queue:
        for other in graph[cell]:
            if other not in found:
                found[other] = found[cell] + 1
                queue.append(other)
    return found


def regions(graph):
    """How many parts the cells with a passage fall into."""
    left, count = {cell for cell in graph if graph[cell]}, 0
    while left:
        left.difference_update(distances(graph, left.pop()))
        count += 1
    return count


def loops(graph):
    return sum(map(len, graph.values())) // 2 - sum(map(bool, graph.values())) + regions(graph)


def dead_ends(graph):
    return [cell for cell in graph if len(graph[cell]) == 1]


def avoidable_dead_ends(graph):
    return [c for c in dead_ends(graph) if sum(bool(graph.get(o)) for o in around(c)) > 1]


def has_open_3x3(graph):
    centres = (cell for cell in graph if len(graph[cell]) == 4)
    blocks = ({(x + dx, y + dy) for dx, dy in product((-1, 0, 1), repeat=2)} for x, y in centres)
    return any(sum(len(graph.get(c, set()) & block) for c in block) == 24 for block in blocks)


def assert_connected_around(maze):
    """Exactly the "42" is closed, and the rest hangs together. Returns the graph."""
    graph = graph_of(maze.rows())
    if len(graph) > 1:
        assert {cell for cell in graph if not graph[cell]} == maze.pattern
        assert regions(graph) == 1
    return graph


def walk(graph, cell, path):
    for letter in path:
        other = cell[0] + LETTERS[letter][0], cell[1] + LETTERS[letter][1]
        assert other in graph[cell]
        cell = other
    return cell


@st.composite
def any_mazes(draw):
    """Walls opened at random, so with loops, rooms and islands."""
    maze = Maze(draw(WIDTHS), draw(st.integers(1, 8)))
    chance, rng = draw(st.sampled_from([0.2, 0.5, 0.7, 0.95])), random.Random(draw(SEEDS))
    for cell, side in product(maze.cells(), "ES"):
        if maze.neighbour(cell, side) and rng.random() < chance:
            maze.open_wall(cell, side)
    return maze
