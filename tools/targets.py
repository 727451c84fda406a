"""The speed targets, held against a run of the peers suite: `python -m tools.targets RUN.csv`."""

import math
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from solverlab.bench import peers, text
from solverlab.bench.analysis.cases import cases
from solverlab.bench.analysis.runs import labelled
from solverlab.bench.store.reader import load
from solverlab.solvers.io.files import StrPath

SAME, BETTER = "the same algorithm", "a better algorithm"
_TWINS = ("c", "python")
_MOST_OF_C = 1.1


class Target(NamedTuple):
    """The time of `slow` ÷ the time of `quick`, which may run on another instance."""

    task: str
    instance: str
    slow: str
    quick: str
    compares: str
    least: float = 0.0
    most: float = math.inf
    quick_instance: str | None = None  # if so, times are taken for each square or cell


AGAINST_C = [
    Target(task, instance, solver, f"c:{solver}", SAME, most=_MOST_OF_C)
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
    Target("count", "4x5", "python:recursive", "recursive", SAME),
    Target("carve", "100x100", "python:dfs", "dfs", SAME),
    Target("game", "3x3 k=3", "python:minimax", "minimax", SAME),
]
AGAINST_LIBRARIES = [
    Target("tour", "50x50 closed from 0,0", "ortools:cp-sat", "construct", BETTER, 10_000),
    Target("count", "6x6 closed", "graphillion:cycles", "frontier", BETTER, 20),
    Target("carve", "1000x1000", "scipy:kruskal", "kruskal", f"{SAME}; scipy also sorts", 8),
    Target("route", "1000x1000 dfs", "scipy:bfs", "bfs", f"{SAME}; ours stops at the exit", 4),
    Target("route", "1000x1000 dfs pacman", "scipy:bfs", "bfs", SAME, 4),
    Target("carve", "100x100", "mazelib:dfs", "dfs", SAME, 500, quick_instance="1000x1000"),
    Target("game", "4x4 k=4", "easyai:negamax", "pairing", BETTER, 5_000),
    Target("game", "4x4 k=3", "openspiel:alphabeta", "alphabeta", SAME, 100),
]
AMONG_OUR_OWN = [
    Target("tour", "2000x2000 from 0,0", "warnsdorff-roth", "construct", BETTER, 3),
    Target(
        *("tour", "10000x10000 from 0,0", "construct", "construct", SAME),
        most=1.5,
        quick_instance="1000x1000 from 0,0",
    ),
    Target("count", "5x6", "iterative", "pruned", BETTER, 400),
    Target("count", "6x8 closed", "pruned", "frontier", BETTER, 5),
    Target("carve", "1000x1000", "dfs", "binary-tree", "another algorithm", 100),
]
GROUPS = {
    "Kernels against their C twins": AGAINST_C,
    "Against plain Python": AGAINST_PYTHON,
    "Against other libraries": AGAINST_LIBRARIES,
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


def _cells(rows: pd.DataFrame, target: Target) -> list[str]:
    slow, quick = _lines(rows, target)
    case, other = f"{target.task} {target.instance}", f"`{target.quick}`"
    if target.quick_instance:
        other += f" at {target.quick_instance}"
    if slow is None:
        return [case, f"`{target.slow}`", other, "not measured", "", target.compares]
    ratio = (slow["seconds"] / slow["size"]) / (quick["seconds"] / quick["size"])
    bound = f"at least {target.least:,g}×" if target.least else f"at most {target.most:g}×"
    met = "met" if target.least <= ratio <= target.most else "**missed**"
    return [
        case,
        f"`{target.slow}` {text.duration(slow['seconds'])}",
        f"{other} {text.duration(quick['seconds'])}",
        f"**{text.factor(ratio)}**" + (" a cell" if slow["size"] != quick["size"] else ""),
        f"{bound}: {met}" if target.least or target.most < math.inf else "",
        target.compares,
    ]


def closest_library(rows: pd.DataFrame) -> str:
    """A sentence on the outside library that came nearest to our best solver of a case."""
    lines = cases(rows[rows["status"] == "solved"])
    library = lines["solver"].map(peers.library_of)
    ours = lines[library == ""].groupby(["task", "instance"])["seconds"].min().rename("ours")
    theirs = lines[~library.isin(["", *_TWINS])].join(ours, on=["task", "instance"], how="inner")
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
    rows = labelled(load(csv))
    headings = ["Case", "A", "B", "A ÷ B", "Target", "B is"]
    for title, targets in GROUPS.items():
        yield f"## {title}\n\n{table(headings, [_cells(rows, target) for target in targets])}"
        if targets is AGAINST_LIBRARIES:
            yield closest_library(rows) + "\n"


if __name__ == "__main__":
    print("\n".join(sections(sys.argv[1])))
