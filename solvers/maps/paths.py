"""The answer to a pathfind problem: a path for each query."""

import functools
import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.jit import jit
from ..core.types import I16s, I64s
from ..upward import upward
from .reals import Reals, bits_of, real
from .scenario import Scenario, Tile


class Paths(Sequence[list[Tile] | None]):
    """Each item is a path as its (x, y) tiles from start to goal, or None where there is none.

    Only waypoints are stored, with a straight or diagonal line from each to the next. They lie
    where the solver saw them: see `scenario`.
    """

    def __init__(
        self, scenario: Scenario, waypoints: NDArray[np.int16], sizes: NDArray[np.int64]
    ) -> None:
        """`sizes` are those of the queries that were posed."""
        self.scenario = scenario
        self.waypoints = waypoints  # x, y of all paths, one after another
        self.sizes = sizes  # how many of them each path has
        if len(sizes) < len(scenario.ends):
            self.sizes = np.zeros(len(scenario.ends), np.int64)
            self.sizes[scenario.is_posed] = sizes

    @functools.cached_property
    def lengths(self) -> list[float | None]:
        """Each path's length, where a diagonal move counts as the root of 2; or its cost."""
        moves = np.zeros((len(self), 2), np.int64)
        if (costs := self.scenario.costs) is None:
            _count_moves(self.waypoints, self.sizes, len(self), moves)
        else:
            width = costs.shape[1]
            _add_costs(self.waypoints, self.sizes, len(self), costs.view(np.int64), width, moves)
            moves = moves.view(np.float64)
        lengths = moves[:, 0] + math.sqrt(2) * moves[:, 1]
        return [n if size else None for n, size in zip(lengths.tolist(), self.sizes, strict=True)]

    @functools.cached_property
    def _starts(self) -> NDArray[np.int64]:
        return self.sizes.cumsum() - self.sizes

    def turns(self, query: int) -> NDArray[np.int64]:
        """A path's two ends and the tiles at which it turns; empty where there is no path."""
        points = self.waypoints[self._starts[query] :][: self.sizes[query]].astype(np.int64)
        steps, keep = np.sign(np.diff(points, axis=0)), np.ones(len(points), bool)
        keep[1:-1] = (steps[1:] != steps[:-1]).any(axis=1)
        return points[keep] + (self.scenario.asked.ends[query, 0] - self.scenario.ends[query, 0])

    def as_solved(self) -> list[NDArray[np.int64]]:
        """The turns of each path that there is, on the grid that the solver saw."""
        paths = ((query, self.turns(query)) for query in np.flatnonzero(self.sizes).tolist())
        return [turns - turns[0] + self.scenario.ends[query, 0] for query, turns in paths]

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, query: Any) -> Any:
        if isinstance(query, slice):
            return [self[index] for index in range(len(self))[query]]
        turns = self.turns(operator.index(query))
        if not len(turns):
            return None
        legs = np.diff(turns, axis=0)
        steps = np.sign(legs).repeat(np.abs(legs).max(axis=1, initial=0), axis=0)
        return [(x, y) for x, y in np.vstack([turns[:1], steps]).cumsum(axis=0).tolist()]

    def __repr__(self) -> str:
        lengths = ["none" if n is None else f"{n:.6g}" for n in self.lengths[:5]]
        more = f" and {len(self) - 5:,} more" if len(self) > 5 else ""
        return f"<Paths of length {', '.join(lengths)}{more}>"

    def _repr_svg_(self) -> str:
        return upward(Paths).svg(self)


@jit
def _count_moves(waypoints: I16s, sizes: I64s, count: int, moves: I64s) -> None:
    """The straight and the diagonal moves of each path."""
    for query in range(count):
        for leg in range(sizes[query] - 1):
            across = abs(waypoints[2 * leg + 2] - waypoints[2 * leg])
            down = abs(waypoints[2 * leg + 3] - waypoints[2 * leg + 1])
            moves[2 * query] += abs(across - down)
            moves[2 * query + 1] += min(across, down)
        waypoints = waypoints[2 * sizes[query] :]


@jit
def _add_costs(
    waypoints: I16s, sizes: I64s, count: int, costs: Reals, width: int, sums: Reals
) -> None:
    """The costs of the tiles that each legal path enters straight, and diagonally."""
    for query in range(count):
        for leg in range(sizes[query] - 1):
            x, y = waypoints[2 * leg], waypoints[2 * leg + 1]
            across, down = waypoints[2 * leg + 2] - x, waypoints[2 * leg + 3] - y
            step = (across > 0) - (across < 0) + width * ((down > 0) - (down < 0))
            kind = 2 * query + (across != 0 and down != 0)
            for steps in range(1, max(abs(across), abs(down)) + 1):
                sums[kind] = bits_of(real(sums[kind]) + real(costs[y * width + x + steps * step]))
        waypoints = waypoints[2 * sizes[query] :]
