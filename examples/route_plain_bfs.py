"""A route solver of your own. Try it:

solverlab route maze.txt --plugin examples/route_plain_bfs.py --solver plain-bfs
"""

from solverlab import Result, solver


@solver("route", "plain-bfs")
def plain_bfs(problem, budget, seed):
    """Breadth-first search in plain Python."""
    parents, queue = {problem.entry: None}, [problem.entry]
    for nodes, cell in enumerate(queue, 1):
        if budget.expired:
            return None
        if cell in problem.goals:
            path = [cell]
            while parents[path[-1]]:
                path.append(parents[path[-1]])
            return Result(answer=path[::-1], nodes=nodes)
        for other in problem.maze.passages(cell):
            if other not in parents:
                parents[other] = cell
                queue.append(other)
    return Result("impossible", nodes=len(queue))
