"""Plain Python to hold the solvers and the checker against."""

import heapq
import math

import numpy as np
import pytest


def steps_from(grid, tile, moves):
    def is_open(x, y):
        return 0 <= y < len(grid) and 0 <= x < len(grid[0]) and not grid[y][x]

    x, y = tile
    for dx in (-1, 0, 1):
        for dy in (-1, 0, 1):
            clear = is_open(x + dx, y + dy) and is_open(x + dx, y) and is_open(x, y + dy)
            if clear and (dx or dy) and (moves == 8 or not (dx and dy)):
                yield (x + dx, y + dy), math.hypot(dx, dy)


def distances(grid, start, moves):
    found, heap = {}, [(0, start)]
    while heap:
        length, tile = heapq.heappop(heap)
        if tile not in found:
            found[tile] = length
            for other, cost in steps_from(grid, tile, moves):
                heapq.heappush(heap, (length + cost, other))
    return found


def walked(grid, path, moves):
    """The length of a path of single steps. An illegal one raises KeyError."""
    return sum(dict(steps_from(grid, path[i], moves))[path[i + 1]] for i in range(len(path) - 1))


def random_maps(count, sides, seed=1):
    """Maps from empty to shattered, each with queries between any of its open tiles."""
    random = np.random.default_rng(seed)
    for index in range(count):
        height, width = random.choice(sides, 2)
        grid = random.random((height, width)) < random.choice([0, 0.02, 0.1, 0.2, 0.3, 0.4])
        if index % 3 == 0:
            grid = np.kron(grid, np.ones((3, 2), bool))[:height, :width]
        grid[0, 0] = False
        tiles = np.argwhere(~grid)[:, ::-1]
        yield grid, tiles[random.integers(len(tiles), size=(20, 2))]


def field(costs, start, moves):
    """scipy's distances from a tile, as an array. A wall costs inf."""
    sparse = pytest.importorskip("scipy.sparse")
    (height, width), walls = costs.shape, np.isinf(costs).tolist()
    edges = np.zeros((costs.size, costs.size))
    for y, x in np.argwhere(np.isfinite(costs)).tolist():
        for (to_x, to_y), length in steps_from(walls, (x, y), moves):
            edges[y * width + x, to_y * width + to_x] = length * costs[to_y, to_x]
    found = sparse.csgraph.dijkstra(sparse.csr_array(edges), indices=start[1] * width + start[0])
    return found.reshape(height, width)


def random_costs(shape, kind, random):
    return [
        random.integers(1, 11, shape).astype(float),
        random.uniform(0.001, 0.9, shape),
        random.choice([1, 1, 1, 1000.0], shape),
        random.uniform(1, 1.01, shape),
    ][kind % 4]
