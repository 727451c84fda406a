"""Which solver is likely to be the fastest. With costs it is `buckets`, if it takes them. Without,
it is `jps`, unless an index would pay for its building.

That depends on the subgoal graph. In a maze it is nearly a tree and contracts at once. Among
rooms it takes longer. On open ground it is so dense that no number of queries repays it.
"""

import numpy as np

from .pathfind.buckets import too_spread
from .pathfind.hierarchy import mean_degree
from .problems import Pathfind, cost_range, origin_of, prepared, scenario_of

# Up to this mean degree, the index pays from this many queries across the map.
_BREAK_EVEN = ((2.05, 15), (3.5, 100), (4.4, 1000))


def best_solver(problem: Pathfind) -> str:
    if costs := cost_range(problem):
        return "astar" if too_spread(*costs) else "buckets"
    fewest = _BREAK_EVEN[0][1]
    if origin_of(problem).keys.get("queries", fewest) < fewest:
        return "jps"
    problem = prepared(problem, 0)
    ends = scenario_of(problem).posed.astype(np.int64)
    spans = np.abs(ends[:, 0] - ends[:, 1]).sum(axis=1) / (problem.width + problem.height)
    work = np.minimum(1, 4 * spans).sum()  # a short query counts for less
    if work < fewest:
        return "jps"
    degree = mean_degree(problem)
    pays = any(degree <= most and work >= queries for most, queries in _BREAK_EVEN)
    return "hierarchy" if pays else "jps"
