"""A carver of your own. Try it:

solverlab maze --plugin examples/carve_random_walls.py --solver random-walls
"""

import random

from solverlab import solver


@solver("carve", "random-walls", random=True)
def random_walls(problem, budget, seed):
    """Prim's algorithm on walls: open a random one between the tree and a new cell."""
    rng, maze = random.Random(seed), problem.blank()
    start = next(cell for cell in maze.cells() if cell not in maze.pattern)
    taken, walls = {start, None, *maze.pattern}, [(start, side) for side in "NESW"]
    while walls and not budget.expired:
        cell, side = walls.pop(rng.randrange(len(walls)))
        other = maze.neighbour(cell, side)  # None at the border
        if other not in taken:
            maze.open_wall(cell, side)
            taken.add(other)
            walls += [(other, side) for side in "NESW"]
    return maze
