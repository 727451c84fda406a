"""Plain Python to hold the solvers and the checker against."""

import heapq
import math

import numpy as np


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
