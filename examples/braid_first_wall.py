"""A braider of your own. Race it in a suite with `task = "braid"`."""

from solverlab import solver


@solver("braid", "first-wall")
def first_wall(problem, budget, seed):
    """Open the first wall of each dead end that leaves no open 3x3 block."""
    maze = problem.maze.copy()  # the problem's own maze is shared, and cannot be changed
    for cell in maze.dead_ends():
        sides = [
            side
            for side in maze.closed_sides(cell)
            if maze.neighbour(cell, side) not in {None, *maze.pattern}
        ]
        while sides and len(maze.passages(cell)) == 1:
            side = sides.pop()
            maze.open_wall(cell, side)
            if maze.has_open_3x3():
                maze.close_wall(cell, side)
                if not sides:
                    return None  # stuck: the built-in braiders close another wall here
        if budget.expired:
            return None
    return maze if problem.share < 1 or maze.loop_count() >= 2 else None
