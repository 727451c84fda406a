"""Charts of cost against time, and of what a parameter changes."""

import json
from collections.abc import Iterator
from typing import Any

import altair as alt
import pandas as pd

from ..analysis import tradeoffs
from ..analysis.cases import showcases
from ..text import counted
from . import axes, svg
from .axes import Rivals, chart_of, encoded, framed, linear_axis, log_axis
from .charts import joined, titled
from .document import Drawing
from .palette import Palette
from .words import clipped

MAX_FRONTS = 3
MAX_PARAMETERS = 3
MAX_CURVES = 12
MAX_NAMED_POINTS = 20
_MEASURES = {"seconds": "Time", "nodes": "Nodes", "cost": "Cost"}


def tradeoff_charts(cases: pd.DataFrame, palette: Palette) -> Iterator[Drawing]:
    points = tradeoffs.pareto(cases)
    contested = points[points.duplicated("instance", keep=False)]
    for instance in showcases(contested)["instance"].unique()[:MAX_FRONTS]:
        yield cost_against_time(points[points["instance"] == instance], palette)
    for _, (name, curves) in zip(range(MAX_PARAMETERS), tradeoffs.sweeps(cases), strict=False):
        curves = curves[curves["solver"].isin(curves["solver"].unique()[:MAX_CURVES])]
        for measure in _MEASURES:
            if (measured := curves[curves[measure].notna()])["value"].size > 1:
                yield against_parameter(measured, name, measure)


def cost_against_time(points: pd.DataFrame, palette: Palette) -> Drawing:
    """Of a large field, the front is named first and the rest are grey."""
    title = titled("Cost against time", points["instance"].iloc[0])
    ordered = points.sort_values("front", ascending=False, kind="stable")
    named = ordered.head(MAX_NAMED_POINTS)[["solver", "seconds", "cost"]]
    rest = ordered[["seconds", "cost"]].iloc[MAX_NAMED_POINTS:]
    front = chart_of(points.loc[points["front"], ["seconds", "cost"]])
    chart = encoded(
        alt.layer(
            front.mark_line(interpolate="step-after", color=svg.INK, strokeWidth=1),
            chart_of(rest).mark_point(filled=True, size=20, color=svg.SOFT_INK),
            Rivals(named["solver"], palette).markers(named),
        ),
        x=log_axis("seconds", points["seconds"], "time", axes.seconds_label, most_ticks=5),
        y=linear_axis("cost", points["cost"], "cost"),
    )
    return framed(title, "The line is the Pareto front: none is faster and cheaper.", chart)


def against_parameter(points: pd.DataFrame, name: str, measure: str) -> Drawing:
    """A curve is several solvers, so it takes none of their colours from the tables."""
    x, values = _parameter_axis(points["value"].tolist(), clipped(name, 40))
    shown = points[["solver", measure]].assign(value=values)
    if measure == "cost":
        y = linear_axis(measure, shown[measure], None)
    else:
        label = axes.seconds_label if measure == "seconds" else axes.count_label
        y = log_axis(measure, shown[measure], None, label)
    rivals = Rivals(shown["solver"], Palette(shown.assign(task="")))
    counts = points["instances"].unique()
    over = counted(counts[0], "case") if len(counts) == 1 else "each solver's cases"
    subtitle = "On one case." if list(counts) == [1] else f"The mean over {over}."
    title = f"{_MEASURES[measure]} against {clipped(name, 40)}"
    return framed(title, subtitle, encoded(joined(rivals, shown), x=x, y=y))


def _parameter_axis(values: list[Any], title: str) -> tuple[dict[str, Any], list[Any]]:
    """The axis, and the values as it takes them."""
    if all(type(value) in (int, float) and abs(value) < 1e100 for value in values):
        numbers = [float(value) for value in values]
        if min(numbers) > 0 and max(numbers) >= 8 * min(numbers):
            return log_axis("value", numbers, title, axes.number_label, ticks=numbers), numbers
        return linear_axis("value", numbers, title), numbers
    texts = [value if isinstance(value, str) else json.dumps(value) for value in values]
    labels = {
        text: clipped(text, 16) + " " * (1 + n) for n, text in enumerate(dict.fromkeys(texts))
    }
    axis = {"field": "value", "type": "ordinal", "title": title, "axis": {"labelAngle": -30}}
    return axis | {"scale": {"domain": list(labels.values())}}, [labels[text] for text in texts]
