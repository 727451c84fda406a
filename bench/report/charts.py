"""The charts. Each takes a frame from bench.analysis and only draws it."""

from typing import Any

import altair as alt
import pandas as pd

from ..analysis import growth
from ..analysis.cases import OUTCOMES
from . import axes, svg, words
from .axes import Rivals, chart_of, encoded, framed, log_axis, share_axis
from .document import Drawing
from .palette import Palette
from .words import clipped

_CROSS = "M-1,-1L1,1M-1,1L1,-1"
_ANSWERED, _FAILED = "#0072b2", "#e69f00"


def joined(rivals: Rivals, points: pd.DataFrame, **style: Any) -> Any:
    """Joined markers, or bare lines where there are too many points to tell apart."""
    lines = rivals.chart(points).mark_line(**{"strokeWidth": 1.5} | style)
    ends = points.groupby("solver").tail(1)
    return alt.layer(lines, rivals.markers(points if len(points) <= 200 else ends))


def _crosses(rivals: Rivals, points: pd.DataFrame) -> Any:
    return rivals.chart(points).mark_point(shape=_CROSS, size=70, strokeWidth=2, opacity=1)


def titled(title: str, series: str) -> str:
    return f"{title}: {clipped(series, 110)}" if series else title


def against_size(
    points: pd.DataFrame, fits: pd.DataFrame, measure: str, series: str, palette: Palette
) -> Drawing:
    is_time = measure == "seconds"
    measured = points.loc[points[measure] > 0, ["solver", "size", measure]]
    measured = measured.sort_values(["size", measure])
    stopped = points.loc[(points["stopped"] > 0) & is_time, ["solver", "size", "stopped"]]
    stopped = stopped.rename(columns={"stopped": measure})
    everything = pd.concat([measured, stopped])
    curves = growth.curves(fits, measure)
    laws = {
        fit.solver: f" (n^{fit.slope:.2f})" if fit.law == "power" else " (exp.)"
        for fit in words.records(fits)
    }
    rivals = Rivals(
        points.loc[points["solver"].isin(everything["solver"]), "solver"], palette, laws
    )
    layers = [
        rivals.chart(curves).mark_line(strokeWidth=6, opacity=0.2, strokeCap="round"),
        joined(rivals, measured, strokeWidth=1),
        _crosses(rivals, stopped),
    ]
    label = axes.seconds_label if is_time else axes.bytes_label
    chart = encoded(
        alt.layer(*layers),
        x=log_axis("size", everything["size"], "size n", axes.count_label),
        y=log_axis(measure, everything[measure], None, label),
    )
    legend = ["Log axes.", "Pale bands are fits." * (not curves.empty)]
    legend.append("× is a timeout." * (not stopped.empty))
    title = titled("Time against size" if is_time else "Peak memory against size", series)
    return framed(title, " ".join(filter(None, legend)), chart)


def _shared_words(names: list[str]) -> int:
    """How many characters of whole words all the names start with."""
    first, last = min(names), max(names)
    ends = (n + 1 for n, letter in enumerate(first) if letter == " ")
    return max((end for end in ends if first[:end] == last[:end]), default=0)


def by_case(cases: pd.DataFrame, measure: str, palette: Palette) -> Drawing:
    """A line for each instance, with a marker for each solver."""
    is_time = measure == "seconds"
    instances = cases.sort_index().sort_values("size", kind="stable")["instance"].unique()
    same = _shared_words(list(instances))
    labels = {name: clipped(name[same:], 40) + " " * (1 + n) for n, name in enumerate(instances)}
    cases = cases.assign(instance=cases["instance"].map(labels))
    measured = cases.loc[cases[measure] > 0, ["solver", "instance", measure]]
    timed_out = (cases["status"] == "timeout") & (cases["time_limit"] > 0) & is_time
    stopped = cases.loc[timed_out, ["solver", "instance", "time_limit"]]
    stopped = stopped.rename(columns={"time_limit": measure})
    rivals = Rivals(cases["solver"], palette)
    label = axes.seconds_label if is_time else axes.count_label
    names = {"grid": True, "labelLimit": 110, "minExtent": 100}
    chart = encoded(
        alt.layer(rivals.markers(measured), _crosses(rivals, stopped)),
        x=log_axis(measure, [*measured[measure], *stopped[measure]], None, label, most_ticks=5),
        y={"field": "instance", "type": "nominal", "title": None, "axis": names}
        | {"scale": {"domain": list(labels.values())}},
    )
    legend = f"{clipped(instances[0][:same], 24)}… " * (same > 0) + "Log axis."
    legend += " × is a timeout." * (not stopped.empty)
    legend += " Units differ." * (not is_time and cases["unit"].nunique() > 1)
    height = max(axes.PLOT_HEIGHT, 18 * len(labels))
    return framed("Time by case" if is_time else "Nodes by case", legend, chart, 220, height)


def split(cases: pd.DataFrame, palette: Palette) -> Drawing:
    """Nodes against time a node, on one instance, of solvers that count the same thing."""
    points = cases[["solver", "nodes", "node_seconds"]]
    chart = Rivals(points["solver"], palette).markers(points)
    chart = encoded(
        chart,
        x=log_axis(
            "nodes",
            points["nodes"],
            f"nodes ({clipped(cases['unit'].iloc[0], 30)})",
            axes.count_label,
        ),
        y=log_axis("node_seconds", points["node_seconds"], None, axes.seconds_label),
    )
    title = titled("Time per node", cases["instance"].iloc[0])
    return framed(title, "Further left is less search; lower is faster code.", chart)


def profile(points: pd.DataFrame, palette: Palette) -> Drawing:
    rivals = Rivals(points["solver"], palette)
    # The marker stands where a curve reaches its top, so that curves that end alike stay apart.
    tops = points.loc[points.groupby("solver")["share"].idxmax()]
    steps = rivals.chart(points).mark_line(interpolate="step-after", strokeWidth=1.5)
    chart = encoded(
        alt.layer(steps, rivals.markers(tops)),
        x=log_axis("factor", points["factor"], "time, as a factor of the best", axes.factor_label),
        y=share_axis("share"),
    )
    return framed("Performance profile", "The share of its cases answered within that time.", chart)


def outcomes(cases: pd.DataFrame) -> Drawing:
    """A bar for each solver, split into its wins, draws and losses."""
    totals = cases.groupby("solver", sort=False)[OUTCOMES].sum()
    labels = [clipped(str(name), 26) + " " * (1 + n) for n, name in enumerate(totals.index)]
    bars = [
        {"solver": label, "outcome": name, "place": place, "games": games}
        for label, counts in zip(labels, totals.to_numpy().tolist(), strict=True)
        for place, (name, games) in enumerate(zip(OUTCOMES, counts, strict=True))
    ]
    scale = {"domain": OUTCOMES, "range": [_ANSWERED, "#8a8a8a", _FAILED]}
    chart = chart_of(pd.DataFrame(bars)).mark_bar()
    chart = encoded(
        chart,
        x={"field": "games", "type": "quantitative", "stack": "normalize", "title": None},
        y={"field": "solver", "type": "nominal", "sort": None, "title": None},
        color={"field": "outcome", "type": "nominal", "scale": scale, "title": None},
        order={"field": "place", "type": "quantitative"},
    )
    height = max(axes.PLOT_HEIGHT, 16 * len(labels))
    return framed("Wins, draws and losses", "Over all of a solver's games.", chart, 250, height)


def success_by_size(points: pd.DataFrame, series: str, palette: Palette) -> Drawing:
    rivals = Rivals(points["solver"], palette)
    chart = encoded(
        joined(rivals, points[["solver", "size", "success"]].sort_values("size")),
        x=log_axis("size", points["size"], "size", axes.count_label),
        y=share_axis("success"),
    )
    return framed(titled("Success against size", series), "The share of tries answered.", chart)


def success_map(key: str, label: str, board: pd.DataFrame, palette: Palette) -> Drawing:
    """A small board for each solver, with each square coloured by the success from there."""
    rivals = Rivals(board["solver"], palette)
    rows, cols = int(board["row"].max()) + 1, int(board["col"].max()) + 1
    step = 150 / max(rows, cols)
    squares = board[["solver", "row", "col", "success", "refuted"]]
    rates = board[~board["refuted"]].groupby("solver")["success"].mean()
    names = {
        n: f"{words.percent(rates.get(n, float('nan')))}  {t}" for n, t in rivals.labels.items()
    }
    squares = squares.assign(solver=squares["solver"].map(names))
    scale = {"domain": [0, 0.5, 1], "range": [_FAILED, "#f2ead8", _ANSWERED], "interpolate": "lab"}
    colour = {"field": "success", "type": "quantitative", "scale": scale, "legend": None}
    chart = encoded(
        chart_of(squares).mark_rect().properties(width=cols * step, height=rows * step),
        x=_squares_axis("col", cols),
        y=_squares_axis("row", rows),
        color={"condition": {"test": "datum.refuted", "value": svg.GRID}, **colour},
        facet={"field": "solver", "type": "nominal", "title": None, "columns": 2, "spacing": 14}
        | {"sort": list(names.values())},
    )
    legend = "Blue: answered. Orange: failed." + " Grey: no answer exists." * bool(
        board["refuted"].any()
    )
    title = titled(f"Success by {clipped(key, 20)}", label)
    return svg.draw(title, chart.properties(title=axes.heading(title, legend)))


def _squares_axis(field: str, count: int) -> dict[str, Any]:
    scale = {"domain": list(range(count)), "paddingInner": 0.08}
    return {"field": field, "type": "ordinal", "axis": None, "scale": scale}


def history(task: str, points: pd.DataFrame, palette: Palette) -> Drawing:
    runs = points.drop_duplicates("order").sort_values("order")
    labels = {
        run.order: (clipped(run.commit)[:7] or "run") + "+" * (run.dirty is True) + " " * (1 + n)
        for n, run in enumerate(words.records(runs.astype({"dirty": object})))
    }
    named = points.sort_values("order").assign(step=points["order"].map(labels))
    subtitle = "Time as a factor of the first run's; lower is faster."
    return ratio_lines(clipped(task), subtitle, named, palette)


def ratio_lines(title: str, subtitle: str, points: pd.DataFrame, palette: Palette) -> Drawing:
    """A line for each `solver`, through its `ratio` at each `step`, in the order of the points."""
    chart = encoded(
        joined(Rivals(points["solver"], palette), points[["solver", "step", "ratio"]]),
        x={"field": "step", "type": "ordinal", "title": None}
        | {"axis": {"labelAngle": -45, "labelOverlap": True}}
        | {"scale": {"domain": list(points["step"].unique())}},
        y=log_axis("ratio", points["ratio"], None, axes.factor_label),
    )
    return framed(title, subtitle, chart)


def race(title: str, field: pd.DataFrame, palette: Palette) -> Drawing:
    """A bar for each solver that has a ratio to the leader, or to the baseline."""
    reference = field["shown_against"].iloc[0]
    bars = field.assign(ratio=field["shown_ratio"]).dropna(subset="ratio")
    bars = bars[bars["shown_against"] == reference]
    rivals = Rivals(bars["solver"], palette)
    failures = [f", answers {words.percent(s)}" * (s < 1) for s in bars["success"]]
    points = bars[["solver", "ratio"]].assign(label=bars["ratio"].map(words.times) + failures)
    reach = bars["ratio"].max() * (2.2 if any(failures) else 1.3)
    points["ratio"] = points["ratio"].clip(lower=reach / 150)  # so that no bar vanishes
    names = {"labelColor": svg.INK, "minExtent": 125, "maxExtent": 125, "labelLimit": 120}
    base = encoded(
        rivals.chart(points),
        x={"field": "ratio", "type": "quantitative", "axis": None, "scale": {"domain": [0, reach]}},
        y={"field": "solver", "type": "nominal", "sort": None, "title": None, "axis": names},
    )
    colours = {
        "domain": list(rivals.labels.values()),
        "range": list(map(palette.colour, rivals.labels)),
    }
    chart = alt.layer(
        encoded(
            base.mark_bar(height=13),
            color={"field": "solver", "type": "nominal", "scale": colours, "legend": None},
        ),
        base.mark_text(align="left", dx=5).encode(text="label:N", color=alt.value(svg.INK)),
    )
    heading = axes.heading(clipped(title, 140), f"Time as a factor of {clipped(reference, 30)}'s.")
    return svg.draw(title, chart.properties(title=heading, width=200, height=20 * len(points)))
