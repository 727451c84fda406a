"""What a solver's time buys in cost, and what its parameters do to both."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from solverlab.solvers import parameters


def pareto(cases: pd.DataFrame) -> pd.DataFrame:
    """The lines with a cost and a time from every seed, fastest first. One is on its instance's
    `front` if no other is both as fast and as good."""
    sound = cases["counts"] & (cases["success"] == 1)
    points = cases[sound & cases["cost"].notna() & cases["seconds"].notna()]
    points = points.sort_values(["seconds", "cost"])
    best = points.groupby("instance")["cost"].cummin().groupby(points["instance"]).shift()
    return points.assign(front=~(best <= points["cost"]))


def sweeps(cases: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each parameter that took several values, and the points of its curves.

    A curve's `solver` is named with its other parameters. Its points are at each `value`: the
    geometric means of `seconds` and `nodes` and the mean `cost`, over the same `instances`.
    """
    swept = cases[(cases["params"] != "{}") & cases["success"].gt(0) & ~cases["remembers"]]
    given = swept.drop_duplicates("solver")
    params = dict(zip(given["solver"], map(json.loads, given["params"]), strict=True))
    for name in dict.fromkeys(name for each in params.values() for name in each):
        takers = {solver: each for solver, each in params.items() if name in each}
        curves = {solver: _without(solver, each, name) for solver, each in takers.items()}
        own = swept[swept["solver"].isin(takers)]
        points = [
            (curve, takers[solver][name], *means)
            for curve, lines in own.groupby(own["solver"].map(curves), sort=False)
            if lines["solver"].nunique() > 1
            for solver, *means in _means(lines).itertuples()
        ]
        if points:
            measures = {"seconds": float, "nodes": float, "cost": float, "instances": int}
            table = pd.DataFrame(points, columns=["solver", "value", *measures], dtype=object)
            yield name, table.astype(measures)


def _without(solver: str, params: dict[str, Any], name: str) -> str:
    others = {key: value for key, value in params.items() if key != name}
    return solver.replace(parameters.label("", params), parameters.label("", others))


def _means(lines: pd.DataFrame) -> pd.DataFrame:
    """Over the instances that were answered at the most values, so that points compare."""
    values = lines.groupby("instance", sort=False)["solver"].agg(frozenset)
    most = max(values, key=len)
    lines = lines[lines["instance"].isin([name for name, each in values.items() if each == most])]
    measures = lines[["seconds", "nodes"]]
    means = measures.where(measures > 0).apply(np.log).groupby(lines["solver"], sort=False).mean()
    cost = lines.groupby("solver")["cost"].mean()
    return means.apply(np.exp).assign(cost=cost, instances=lines["instance"].nunique())
