"""One colour and one marker for each solver, the same in every chart and table."""

import itertools
from collections import defaultdict

import pandas as pd

# Okabe and Ito's colour-blind safe set first, then Paul Tol's, without those that vanish on
# white or on black. No sixteen colours are all distinct to everyone, so the markers differ too.
COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8a8a8a", "#999933"),
    *("#aa4499", "#44aa99", "#ee3377", "#7d6fe0", "#a6611a", "#228833", "#ccbb44", "#ee8866"),
)
SHAPES = (
    *("circle", "square", "triangle-up", "diamond"),
    *("triangle-down", "cross", "triangle-right"),
)


class Palette:
    """Gives each name the first style that none of its rivals, in any task, has taken."""

    def __init__(self, rows: pd.DataFrame) -> None:
        tasks = rows[["solver", "task"]].drop_duplicates().groupby("solver", sort=False)["task"]
        taken: dict[str, set[int]] = defaultdict(set)
        self._styles: dict[str, int] = {}
        for solver, own in tasks.agg(list).items():
            start = min(len(taken[task]) for task in own) // len(COLOURS) * len(COLOURS)
            style = next(s for s in itertools.count(start) if all(s not in taken[t] for t in own))
            self._styles[str(solver)] = style
            for task in own:
                taken[task].add(style)

    def colour(self, solver: str) -> str:
        return COLOURS[self._styles.get(solver, 0) % len(COLOURS)]

    def shape(self, solver: str) -> str:
        return SHAPES[self._styles.get(solver, 0) % len(SHAPES)]
