"""A case's `params`, as the sets of values that each of its solvers takes."""

import itertools
import json
from collections.abc import Iterable
from typing import NamedTuple

from solverlab.solvers.errors import InputError
from solverlab.solvers.interface import Keys, Solver
from solverlab.solvers.io.plain import plain
from solverlab.solvers.parameters import declared

from ..suite import Grid


class Sweeps(NamedTuple):
    """Worked out where the solver is imported, since its annotations convert the values."""

    parameters: tuple[str, ...] = ()
    points: dict[Grid, list[Keys]] = {}  # noqa: RUF012
    faults: dict[Grid, str] = {}  # noqa: RUF012


def sweeps_of(solver: Solver, grids: Iterable[Grid]) -> Sweeps:
    sweeps = Sweeps(tuple(declared(solver.function)), {}, {})
    for grid in filter(None, grids):
        axes = {name: values for name, values in grid if name in sweeps.parameters}
        sweeps.points[grid] = []
        for values in itertools.product(*axes.values()):
            point = dict(zip(axes, map(json.loads, values), strict=True))
            try:
                point = plain(solver.with_params(point).params)
            except InputError as error:
                sweeps.faults.setdefault(grid, f"for {solver.name}, {error}")
            sweeps.points[grid].append(point)
    return sweeps
