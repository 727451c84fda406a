"""The speed targets, held against a run of the peers suite: `python -m tools.targets RUN.csv`."""

import math
import re
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from solverlab.bench import peers, text
from solverlab.bench.analysis.cases import cases
from solverlab.bench.analysis.runs import labelled, latest
from solverlab.bench.report.words import algorithm
from solverlab.bench.store.reader import load
from solverlab.solvers.io.files import StrPath

BETTER, IN_PYTHON = "a better one", "A is Python"
BUCKETS = "B has buckets where A has a heap"
_OUR_OWN = ("c", "python", "solverlab")
_MOST_OF_C = 1.1


class Target(NamedTuple):
    """The time of `slow` ÷ the time of `quick`, which may run on another instance."""

    task: str
    instance: str
    slow: str
    quick: str
    remark: str = ""  # the names decide whether the algorithm is the same
    least: float = 0.0
    most: float = math.inf
    quick_instance: str | None = None  # if so, times are taken for each cell or query


AGAINST_C = [
    Target(task, instance, solver, f"c:{solver}", most=_MOST_OF_C)
    for task, instance, solver in [
        ("count", "5x5 from 0,0", "recursive"),
        ("count", "5x5 from 0,0", "iterative"),
        ("tour", "200x200 from 0,0", "warnsdorff"),
        ("carve", "1000x1000", "dfs"),
        ("carve", "1000x1000", "kruskal"),
        ("route", "1000x1000 dfs", "bfs"),
        ("route", "1000x1000 dfs pacman", "bfs"),
        ("game", "3x3 k=3", "minimax"),
        ("game", "4x4 k=3", "alphabeta"),
    ]
]
AGAINST_PYTHON = [
    Target("count", "4x5", "python:recursive", "recursive"),
    Target("carve", "100x100", "python:dfs", "dfs"),
    Target("game", "3x3 k=3", "python:minimax", "minimax"),
]
AGAINST_LIBRARIES = [
    Target("tour", "50x50 closed from 0,0", "ortools:cp-sat", "construct", BETTER, 1_000),
    Target("count", "6x6 closed", "graphillion:cycles", "frontier", "the same idea", 2),
    Target("carve", "1000x1000", "scipy:kruskal", "kruskal", "scipy also sorts", 8),
    Target("route", "1000x1000 dfs pacman", "scipy:bfs", "bfs", "", 4),
    Target("carve", "100x100", "mazelib:dfs", "dfs", IN_PYTHON, 500),
    Target("game", "4x4 k=4", "easyai:negamax", "table", IN_PYTHON, 20),
    Target("game", "4x4 k=3", "openspiel:alphabeta", "alphabeta", IN_PYTHON, 100),
]
# On 40 queries, the target is how far the C++ library warthog's JPS2 is ahead of scipy.
ON_REAL_MAPS = [
    Target("pathfind", f"{name} 40 queries", "scipy:dijkstra", "jps", BETTER, least)
    for name, least in [
        ("Berlin_0_512", 1050),
        ("maze512-32-0", 1380),
        ("16room_000", 420),
        ("random512-10-0", 47),
    ]
] + [
    Target(
        *("pathfind", "maze512-1-0 40 queries", "scipy:dijkstra", "hierarchy"),
        remark=f"{BETTER}, with its index on the clock",
        least=50,
        quick_instance="maze512-1-0 11960 queries",
    )
]
WITH_COSTS = [
    Target(
        "pathfind", f"1000x1000 rough, costs 1 to 10, {asked}, 4-way moves", slow, ours, BUCKETS, 2
    )
    for asked, slow, ours in [
        ("from 0,0 to 999,999, 1 query", "pyastar2d:astar", "buckets"),
        ("100 queries within 15 tiles", "tcod:classic", "solverlab:map"),
        ("1 query", "tcod:field", "solverlab:field"),
        ("1 query", "skimage:field", "solverlab:field"),
    ]
]
AMONG_OUR_OWN = [
    Target("tour", "2000x2000 from 0,0", "warnsdorff-roth", "construct", BETTER, 3),
    Target(
        *("tour", "10000x10000 from 0,0", "construct", "construct"),
        most=1.5,
        quick_instance="1000x1000 from 0,0",
    ),
    Target("count", "5x6", "iterative", "pruned", BETTER, 400),
    Target("count", "6x8 closed", "pruned", "frontier", BETTER, 5),
    Target("carve", "1000x1000", "dfs", "binary-tree", "", 100),
]
GROUPS = {
    "Kernels against their C twins": AGAINST_C,
    "Against plain Python": AGAINST_PYTHON,
    "Against other libraries": AGAINST_LIBRARIES,
    "Shortest paths on the Moving AI maps": ON_REAL_MAPS,
    "Maps with costs": WITH_COSTS,
    "Among our own": AMONG_OUR_OWN,
}


def _lines(rows: pd.DataFrame, target: Target) -> tuple[Any, Any]:
    """Both solvers' figures. On one instance, only the cases in which they took turns count."""
    sides = (target.instance, target.slow), (target.quick_instance or target.instance, target.quick)
    answered = rows[(rows["task"] == target.task) & (rows["status"] == "solved")]
    slow, quick = (
        answered[(answered["instance"] == instance) & (answered["solver"] == solver)]
        for instance, solver in sides
    )
    if not target.quick_instance:
        slow, quick = (
            slow[slow["case"].isin(quick["case"])],
            quick[quick["case"].isin(slow["case"])],
        )
    return (
        (None, None) if slow.empty or quick.empty else (cases(slow).iloc[0], cases(quick).iloc[0])
    )


def _work(line: Any) -> tuple[int, str]:
    queries = re.search(r"(\d+) queries", line["instance"])
    return (int(queries[1]), "query") if queries else (line["size"], "cell")


def _compares(target: Target) -> str:
    kin = "the same" if algorithm(target.slow) == algorithm(target.quick) else "another"
    return "; ".join(filter(None, [f"{kin} algorithm", target.remark]))


def _cells(rows: pd.DataFrame, target: Target) -> list[str]:
    slow, quick = _lines(rows, target)
    case, other = f"{target.task} {target.instance}", f"`{target.quick}`"
    if target.quick_instance:
        other += f" at {target.quick_instance}"
    if slow is None:
        return [case, f"`{target.slow}`", other, "not measured", "", _compares(target)]
    (slow_work, unit), (quick_work, _) = _work(slow), _work(quick)
    ratio = (slow["seconds"] / slow_work) / (quick["seconds"] / quick_work)
    bound = f"at least {target.least:,g}×" if target.least else f"at most {target.most:g}×"
    met = "met" if target.least <= ratio <= target.most else "**missed**"
    return [
        case,
        f"`{target.slow}` {text.duration(slow['seconds'])}",
        f"{other} {text.duration(quick['seconds'])}",
        f"**{text.factor(ratio)}**" + (f" a {unit}" if slow_work != quick_work else ""),
        f"{bound}: {met}" if target.least or target.most < math.inf else "",
        _compares(target),
    ]


def closest_library(rows: pd.DataFrame) -> str:
    """A sentence on the outside library that came nearest to our best solver of a case."""
    lines = cases(rows[rows["status"] == "solved"])
    library = lines["solver"].map(peers.library_of)
    ours = lines[library == ""].groupby(["task", "instance"])["seconds"].min().rename("ours")
    theirs = lines[~library.isin(["", *_OUR_OWN])].join(ours, on=["task", "instance"], how="inner")
    if theirs.empty:
        return "No outside library ran."
    nearest = theirs.assign(behind=theirs["seconds"] / theirs["ours"]).sort_values("behind").iloc[0]
    return (
        f"Of {text.counted(len(theirs), 'result')} of outside libraries, the nearest to our best "
        f"solver is `{nearest['solver']}` on {nearest['task']} {nearest['instance']}, which takes "
        f"{text.factor(nearest['behind'])} its time."
    )


def table(headings: list[str], body: list[list[str]]) -> str:
    rows = [headings, ["---"] * len(headings), *body]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def sections(csv: StrPath) -> Iterator[str]:
    rows = latest(labelled(load(csv)))
    rows["instance"] = rows["instance"].str.replace(r" #\w+", "", regex=True)  # a file's digest
    headings = ["Case", "A", "B", "A ÷ B", "Target", "B is"]
    for title, targets in GROUPS.items():
        yield f"## {title}\n\n{table(headings, [_cells(rows, target) for target in targets])}"
        if targets is ON_REAL_MAPS:
            yield closest_library(rows) + "\n"


if __name__ == "__main__":
    print("\n".join(sections(sys.argv[1])))
