"""How far costs lie above the best: in the end, and on the way there."""

import json
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..store.reader import numbers_in
from . import words
from .axes import Palette, Rivals, channel, framed, log_axis, seconds_label
from .document import MAX_ROWS, Cell, Drawing, Line, Table, left_out
from .words import clipped, records

MAX_CHARTS, MAX_SOLVERS, STEPS = 2, 8, 50
_TICKS = [-100, -10, -1, 0, 1, 3, 10, 30, 100, 300, 1000, 10_000]


def found(rows: pd.DataFrame, cases: pd.DataFrame) -> pd.DataFrame:
    """The answers that count, with their `cost` and the `best`, which is `known` or else was found
    on the same input. Their `gap` is in per cent, or plain where the best is 0."""
    counting = cases.loc[cases["counts"] & cases["cost"].notna(), ["instance", "solver"]]
    rows = rows[rows["status"] == "solved"].merge(counting)
    figures = pd.DataFrame([*map(numbers_in, rows["figures"])], columns=["cost", "best_known"])
    rows = rows.assign(cost=figures["cost"].astype(float), known=figures["best_known"].notna())
    # One rival whose cost is no draw shows that all seeds had the same input.
    is_fixed = ~rows.groupby("instance")["varies"].transform("all") & (rows["curve"] != "")
    inputs = [rows["instance"], rows["seed"].astype(str).mask(is_fixed, "")]
    least = rows["cost"].groupby(inputs, dropna=False).transform("min")
    rows["best"] = figures["best_known"].astype(float).fillna(least)
    rows["plain"] = rows["best"].eq(0).groupby(rows["instance"]).transform("any")
    rows["unit"] = (rows["best"].abs() / 100).mask(rows["plain"], 1)
    return rows.assign(gap=(rows["cost"] - rows["best"]) / rows["unit"]).dropna(subset="cost")


def table(answers: pd.DataFrame) -> Table:
    by_seed = answers.groupby(["instance", "solver", "seed"], dropna=False, sort=False)
    means = by_seed[["gap", "plain", "known"]].mean().groupby(level=[0, 1], sort=False).mean()
    lines: list[Line] = [
        {
            "instance": clipped(line.instance),
            "solver": Cell(clipped(line.solver), solver=line.solver),
            "mean gap": words.cost(line.gap) if line.plain else f"{line.gap:,.2f}%",
            "to the best": "known" if line.known else "found",
        }
        for _, own in means.reset_index().groupby("instance", sort=False)
        for line in records(own.sort_values("gap"))
    ]
    return Table("Gap to the best", lines[:MAX_ROWS], note=left_out(len(lines), MAX_ROWS))


def charts(answers: pd.DataFrame, palette: Palette) -> Iterator[Drawing]:
    """For the largest instances on which an answer was improved, or a search ran to its limit."""
    answers = answers[answers["curve"].str.contains("[0-9]")]
    improved = answers["curve"].str.count(r"\[").gt(2) | answers["seconds"].ge(
        answers["time_limit"]
    )
    largest = answers[improved].sort_values("size", ascending=False, kind="stable")
    for instance in largest["instance"].unique()[:MAX_CHARTS]:
        own = answers[answers["instance"] == instance]
        solvers = own.groupby("solver")["gap"].mean().nsmallest(MAX_SOLVERS).index
        points = _bands(own[own["solver"].isin(solvers)])
        rivals, sign = Rivals(solvers, palette), "" if own["plain"].any() else "%"
        band = rivals.marks("area", points, interpolate="step-after", opacity=0.2)
        band["encoding"] |= {"y": channel("low"), "y2": {"field": "high"}}
        line = rivals.marks("line", points, interpolate="step-after", strokeWidth=1.5)
        low, high = min(points["low"].min(), 0), max(points["high"].max(), 1)
        ticks = [tick for tick in _TICKS if low <= tick <= high]
        axis = {"values": ticks, "labelExpr": f"datum.value + '{sign}'"}
        scale = {"type": "symlog", "domain": [low - 0.1, high * 1.2], "nice": False}
        best = "known" if own["known"].all() else "found"
        yield framed(
            f"Gap to the best {best}, against time: {clipped(instance, 110)}",
            "The median over the seeds, and their middle half.",
            [line, band, rivals.markers(points.groupby("solver").tail(1))],
            x=log_axis(points["seconds"], "time", seconds_label, most_ticks=5),
            y=channel("gap", scale=scale, axis=axis),
        )


def _bands(answers: pd.DataFrame) -> pd.DataFrame:
    """The quartiles of each solver's gap, from when it has an answer on every seed."""
    curves = [np.array(json.loads(text), float) for text in answers["curve"]]
    end = np.fmax(answers["time_limit"].max(), max(1e-9, *(curve[-1, 0] for curve in curves)))
    start = np.clip(min(curve[0, 0] for curve in curves), end / 1000, end / 10)
    times = np.geomspace(start, end, STEPS)
    costs = [np.r_[np.nan, c[:, 1]][c[:, 0].searchsorted(times * 1.0001, "right")] for c in curves]
    gaps = pd.DataFrame(costs, answers.index).sub(answers["best"], axis=0)
    gaps = gaps.div(answers["unit"], axis=0)
    bands = []
    for solver, own in gaps.groupby(answers["solver"]):
        by_seed = own.groupby(answers["seed"], dropna=False).mean(skipna=False)
        low, gap, high = np.quantile(by_seed, [0.25, 0.5, 0.75], axis=0)
        columns = {"solver": solver, "seconds": times, "low": low, "gap": gap, "high": high}
        bands.append(pd.DataFrame(columns).dropna())
    return pd.concat(bands)
