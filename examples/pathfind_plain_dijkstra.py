"""Dijkstra's algorithm on a tile map, with a heap and dicts.

solverlab solve pathfind terrain=rooms --plugin examples/pathfind_plain_dijkstra.py --solver plain
"""

import heapq
import math

from solverlab import solver

STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]


@solver("pathfind", "plain")
def plain(problem, budget, seed):
    """Dijkstra's algorithm in plain Python."""
    walls = problem.grid.tolist()
    costs = problem.costs.tolist() if problem.costs is not None else None
    tiles = {
        (x, y): costs[y][x] if costs else 1
        for y, row in enumerate(walls)
        for x, wall in enumerate(row)
        if not wall
    }
    return [path(tiles, STEPS[: problem.moves], start, goal) for start, goal in problem.queries]


def path(tiles, steps, start, goal):
    came_from, queue = {}, [(0.0, start, start)]
    while queue and goal not in came_from:
        length, (x, y), before = heapq.heappop(queue)
        if (x, y) not in came_from:
            came_from[x, y] = before
            for dx, dy in steps:
                if {(x + dx, y + dy), (x + dx, y), (x, y + dy)} <= tiles.keys():  # cut no corner
                    step = math.hypot(dx, dy) * tiles[x + dx, y + dy]
                    heapq.heappush(queue, (length + step, (x + dx, y + dy), (x, y)))
    if goal not in came_from:
        return None
    back = [goal]
    while back[-1] != start:
        back.append(came_from[back[-1]])
    return back[::-1]
