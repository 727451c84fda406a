"""The charts. Each kind yields those that a task's cases support, and draws one only when asked."""

import itertools
import json
import math
import os
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from ..analysis import ranking, series
from ..analysis.cases import OUTCOMES, showcases
from ..text import counted, duration
from . import axes, svg, words
from .axes import Palette, Rivals, Spec, channel, distinct, framed, log_axis, marks, named_axis
from .document import Drawing
from .words import clipped, sentences

MAX_SERIES = 3  # charts against size, of each kind
MAX_SERIES_POINTS = 400  # over all of them; the richest series is always drawn
MAX_SIZES = 40
MAX_POINTS = 250  # of a chart against size
MAX_CASES = 16
ON_CURVES = 0.7  # with less than this share of the cases on the curves, they are shown one by one
MAX_MAPS = 6
MAX_MAP_SOLVERS = 6
MAX_MAP_SQUARES = 3000  # over all of a task's maps
MAX_BARS = 6
MAX_FRONTS = 3
MAX_PARAMETERS = 3
MAX_CURVES = 12
MAX_NAMED_POINTS = 20

_ANSWERED, _FAILED = "#0072b2", "#e69f00"
_MEASURES = {  # the name of each, and how its axis is labelled
    "seconds": ("Time", axes.seconds_label),
    "nodes": ("Nodes", axes.count_label),
    "peak_bytes": ("Peak memory", axes.bytes_label),
}
_LINE_HEIGHT = 12
_IN_LINES: Spec = {  # an axis whose labels hold line breaks
    "labelExpr": r"split(datum.value, '\n')",
    "labelLineHeight": _LINE_HEIGHT,
    "labelOffset": {"expr": rf"{_LINE_HEIGHT / 2} * (1 - length(split(datum.value, '\n')))"},
}
Drawings = Iterator[Drawing]


def of_task(
    cases: pd.DataFrame, best: pd.DataFrame, points: pd.DataFrame, palette: Palette
) -> Drawings:
    """`best` are the cases of the best few solvers, and `points` those by size."""
    yield from _cost_against_time(cases, palette)
    for name, curves in itertools.islice(series.sweeps(cases), MAX_PARAMETERS):
        yield from _against_parameter(curves, clipped(name, 40))
    played = best[best["wins"].notna()]
    if played.size:
        yield _outcomes(played)
    on_curves, size = 0, clipped(series.size_title(cases), 40) or "size of the input"
    for name, own in _richest(points[points["seconds"].notna() | points["stopped"].notna()]):
        on_curves += own["instances"].sum()
        for measure in ["seconds", *["peak_bytes"] * _memory_tells(own)]:
            fits = series.fits(points[points["series"] == name], measure)
            fits = fits[fits["solver"].isin(own["solver"])]
            yield _against_size(own, fits, measure, size, palette)
    if on_curves < ON_CURVES * best["success"].count():
        yield from _by_case(best, palette)
    yield from _time_per_node(best, palette)
    if played.empty:
        yield from _profile(best, palette)
    yield from _success_by_size(points, size, palette)
    yield from itertools.islice(_success_maps(best, palette), MAX_MAPS)


def titled(title: str, detail: str) -> str:
    return f"{title}: {clipped(detail, 110)}" if detail else title


def _cost_against_time(cases: pd.DataFrame, palette: Palette) -> Drawings:
    """Of a large field, the front is named first and the rest are grey."""
    contested = ranking.pareto(cases).groupby("instance").filter(lambda own: len(own) > 1)
    for instance in showcases(contested)["instance"].unique()[:MAX_FRONTS]:
        points = contested.loc[
            contested["instance"] == instance, ["solver", "seconds", "cost", "front"]
        ]
        points = points.sort_values("front", ascending=False, kind="stable")
        named, front = points.head(MAX_NAMED_POINTS), points[points["front"]]
        layers = [
            marks("line", front, interpolate="step-after", color=svg.INK, strokeWidth=1),
            marks("point", points.iloc[len(named) :], filled=True, size=20, color=svg.SOFT_INK),
            Rivals(named["solver"], palette).markers(named),
        ]
        x = log_axis(points["seconds"], "time", axes.seconds_label, most_ticks=5)
        y = axes.linear_axis(points["cost"], "cost")
        legend = "The line is the Pareto front: none is faster and cheaper."
        yield framed(titled("Cost against time", instance), legend, layers, x=x, y=y)


def _against_parameter(curves: pd.DataFrame, name: str) -> Drawings:
    """A curve is several solvers, so it takes none of their colours from the tables."""
    curves = curves[curves["solver"].isin(curves["solver"].unique()[:MAX_CURVES])]
    for measure in ("seconds", "nodes", "cost"):
        if len(points := curves[curves[measure].notna()]) < 2:
            continue
        x, values = _parameter_axis(points["value"], name)
        what, label = _MEASURES.get(measure, ("Cost", None))
        y = (
            log_axis(points[measure], None, label)
            if label
            else axes.linear_axis(points[measure], None)
        )
        rivals = Rivals(points["solver"], Palette(points.assign(task="")))
        layers = rivals.joined(points[["solver", measure]].assign(value=values))
        counts = points["instances"].unique()
        over = counted(counts[0], "case") if len(counts) == 1 else "each solver's cases"
        legend = "On one case." if list(counts) == [1] else f"The mean over {over}."
        yield framed(f"{what} against {name}", legend, layers, x=x, y=y)


def _parameter_axis(values: "pd.Series[Any]", title: str) -> tuple[Spec, "pd.Series[Any]"]:
    """The axis, and the values as it takes them."""
    if all(type(value) in (int, float) and abs(value) < 1e100 for value in values):
        numbers = values.astype(float)
        if numbers.min() > 0 and numbers.max() >= 8 * numbers.min():
            return log_axis(numbers, title, axes.count_label, ticks=numbers), numbers
        return axes.linear_axis(numbers, title), numbers
    texts = values.map(lambda value: value if isinstance(value, str) else json.dumps(value))
    labels = distinct({text: clipped(text, 16) for text in texts})
    return named_axis("value", labels.values(), title, labelAngle=-30), texts.map(labels)


def _outcomes(cases: pd.DataFrame) -> Drawing:
    """A bar for each solver, split into its wins, draws and losses."""
    labels = distinct({name: clipped(name, 26) for name in cases["solver"]})
    totals = cases.groupby(cases["solver"].map(labels))[OUTCOMES].sum().reset_index()
    bars = totals.melt("solver", var_name="outcome", value_name="games").reset_index()
    scale = {"domain": OUTCOMES, "range": [_ANSWERED, "#8a8a8a", _FAILED]}
    layer = marks("bar", bars, {"color": channel("outcome", "nominal", scale=scale)})
    x, y = channel("games", stack="normalize"), named_axis("solver", labels.values())
    height = max(axes.PLOT_HEIGHT, 16 * len(labels))
    title, legend = "Wins, draws and losses", "Over all of a solver's games."
    return framed(title, legend, [layer], 250, height, x=x, y=y, order=channel("index"))


def _memory_tells(points: pd.DataFrame) -> bool:
    """Is there more to see than the few pages that any solve touches?"""
    used = points[points["peak_bytes"] > 0]
    enough = min(series.FLOORS["peak_bytes"], 8 * used["peak_bytes"].min())
    return bool(used["size"].nunique() > 1 and used["peak_bytes"].max() >= enough)


def _richest(points: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """The series with the most points among those in which a solver has several sizes."""
    sizes = points.groupby(["series", "solver"])["size"].transform("nunique")
    counts = points.loc[sizes > 1, "series"].value_counts().head(MAX_SERIES)
    for name in counts.index[: max(1, (counts.cumsum() <= MAX_SERIES_POINTS).sum())]:
        own = points[points["series"] == name]
        known = own["size"].sort_values().unique()
        room = min(MAX_SIZES, MAX_POINTS // own["solver"].nunique())
        yield name, own[own["size"].isin(known[:: -math.ceil(len(known) / room)])]


def _against_size(
    points: pd.DataFrame, fits: pd.DataFrame, measure: str, size: str, palette: Palette
) -> Drawing:
    measured, stopped = _measured_and_stopped(points, "size", measure)
    everything = pd.concat([measured, stopped])
    laws = {
        fit.solver: f" (size^{fit.slope:.2f})" if fit.law == "power" else " (exp.)"
        for fit in words.records(fits)
    }
    drawn = points.loc[points["solver"].isin(everything["solver"]), "solver"]
    rivals, curves = Rivals(drawn, palette, laws), series.curves(fits, measure)
    layers = [
        rivals.marks("line", curves, strokeWidth=6, opacity=0.2, strokeCap="round"),
        *rivals.joined(measured.sort_values(["size", measure]), width=1),
        rivals.crosses(stopped),
    ]
    what, label = _MEASURES[measure]
    x = log_axis(everything["size"], size, axes.count_label)
    y = log_axis(everything[measure], None, label)
    notes = "Pale bands are fits." * (not curves.empty), "× is a timeout." * (not stopped.empty)
    title = titled(f"{what} against size", points["series"].iloc[0])
    return framed(title, sentences("Log axes.", *notes), layers, x=x, y=y)


def _measured_and_stopped(points: pd.DataFrame, along: str, measure: str) -> list[pd.DataFrame]:
    """On a chart of times, a try that was `stopped` stands at its time limit."""
    stopped = points.assign(**{measure: points["stopped"] * (measure == "seconds")})
    return [each.loc[each[measure] > 0, ["solver", along, measure]] for each in (points, stopped)]


def _by_case(cases: pd.DataFrame, palette: Palette) -> Drawings:
    """A line for each of the most telling instances, with a marker for each solver."""
    few = cases[cases["instance"].isin(showcases(cases)["instance"].unique()[:MAX_CASES])]
    few = few[few["success"].notna()]
    instances = list(few.sort_index().sort_values("size", kind="stable")["instance"].unique())
    if len(instances) < 2:
        return
    same = os.path.commonprefix(instances).rfind(" ") + 1  # noqa: RUF071 (their shared words)
    labels = distinct({name: textwrap.fill(clipped(name[same:]), 20) for name in instances})
    lines = max(len(label.splitlines()) for label in labels.values())
    height = max(axes.PLOT_HEIGHT, (_LINE_HEIGHT * lines + 6) * len(labels))
    stops = few["time_limit"].where(few["status"] == "timeout")
    few = few.assign(instance=few["instance"].map(labels), stopped=stops)
    for measure in ("seconds", "nodes"):
        measured, stopped = _measured_and_stopped(few, "instance", measure)
        if measured.empty:
            continue
        rivals, (what, label) = Rivals(few["solver"], palette), _MEASURES[measure]
        x = log_axis(pd.concat([measured, stopped])[measure], None, label, most_ticks=5)
        y = named_axis("instance", labels.values(), grid=True, minExtent=130, **_IN_LINES)
        legend = sentences(
            f"{clipped(instances[0][:same], 24)}… " * (same > 0) + "Log axis.",
            "× is a timeout." * (not stopped.empty),
            "Units differ." * (measure == "nodes" and few["unit"].nunique() > 1),
        )
        layers = [rivals.markers(measured), rivals.crosses(stopped)]
        yield framed(f"{what} by case", legend, layers, 220, height, x=x, y=y)


def _time_per_node(cases: pd.DataFrame, palette: Palette) -> Drawings:
    """Nodes against time a node, on one instance, of solvers that count the same thing."""
    own = showcases(cases)
    own = own[own["node_seconds"].notna() & (own["unit"] != "")]
    own = own[own["instance"].isin(own["instance"].head(1))]
    own = own[own["unit"].isin(own["unit"].mode().head(1))]
    if len(own) > 2:  # two are plain enough in the table
        layer = Rivals(own["solver"], palette).markers(own[["solver", "nodes", "node_seconds"]])
        x = log_axis(own["nodes"], f"nodes ({clipped(own['unit'].iloc[0], 30)})", axes.count_label)
        y = log_axis(own["node_seconds"], None, axes.seconds_label)
        legend = "Left is less search; lower is cheaper nodes."
        yield framed(titled("Time per node", own["instance"].iloc[0]), legend, [layer], x=x, y=y)


def _profile(cases: pd.DataFrame, palette: Palette) -> Drawings:
    points = ranking.profile(cases)
    if points["share"].gt(0).any():
        rivals = Rivals(points["solver"], palette)
        steps = rivals.marks("line", points, interpolate="step-after", strokeWidth=1.5)
        # The marker stands where a curve reaches its top, so that curves that end alike stay apart.
        tops = rivals.markers(points.loc[points.groupby("solver")["share"].idxmax()])
        x = log_axis(points["factor"], "time, as a factor of the best", axes.factor_label)
        legend = "The share of its cases answered within that time."
        yield framed("Performance profile", legend, [steps, tops], x=x, y=axes.share_axis("share"))


def _success_by_size(points: pd.DataFrame, size: str, palette: Palette) -> Drawings:
    for name, own in _richest(points[points.groupby("series")["success"].transform("min") < 1]):
        # All or nothing at each size is plain from the chart of times.
        if own["success"].between(0, 1, "neither").any() or own["stopped"].isna().all():
            shown = own[["solver", "size", "success"]].sort_values("size")
            layers = Rivals(own["solver"], palette).joined(shown)
            x, y = log_axis(own["size"], size, axes.count_label), axes.share_axis("success")
            title = titled("Success against size", name)
            yield framed(title, "The share of tries answered.", layers, x=x, y=y)


def _success_maps(cases: pd.DataFrame, palette: Palette) -> Drawings:
    room = MAX_MAP_SQUARES
    for key, label, board in series.maps(cases):
        solvers = board["solver"].unique()
        if len(solvers) > MAX_MAP_SOLVERS:
            solvers = board.sort_values("success", kind="stable")["solver"].unique()
        board = board[board["solver"].isin(solvers[:MAX_MAP_SOLVERS])]
        small = max(board["row"].max(), board["col"].max()) < 64
        if board["success"].min() < 1 and small and len(board) <= room:
            room -= len(board)
            yield _success_map(titled(f"Success by {clipped(key, 20)}", label), board, palette)


def _success_map(title: str, board: pd.DataFrame, palette: Palette) -> Drawing:
    """A small board for each solver, with each square coloured by the success from there."""
    sides = {name: int(board[name].max()) + 1 for name in ("col", "row")}
    width, height = (150 * side / max(sides.values()) for side in sides.values())
    x, y = (
        channel(name, "ordinal", axis=None, scale={"domain": [*range(side)], "paddingInner": 0.08})
        for name, side in sides.items()
    )
    rates = board["success"].mask(board["refuted"]).groupby(board["solver"]).mean()
    labels = Rivals(board["solver"], palette).labels
    names = {name: f"{words.percent(rates[name])}  {label}" for name, label in labels.items()}
    squares = board[["row", "col", "success", "refuted"]].assign(solver=board["solver"].map(names))
    scale = {"domain": [0, 0.5, 1], "range": [_FAILED, "#f2ead8", _ANSWERED], "interpolate": "lab"}
    grey = {"test": "datum.refuted", "value": svg.GRID}
    colour = channel("success", scale=scale, legend=None, condition=grey)
    facet = channel("solver", "nominal", columns=2, spacing=14, sort=list(names.values()))
    chart = marks("rect", squares, {"x": x, "y": y, "color": colour, "facet": facet})
    refuted = " Grey: no answer exists." * bool(board["refuted"].any())
    heading = axes.heading(title, f"Blue: answered. Orange: failed.{refuted}")
    return svg.draw(title, chart | heading | {"width": width, "height": height})


def history(task: str, points: pd.DataFrame, palette: Palette) -> Drawing:
    points = points.sort_values("order")
    runs = words.records(points.drop_duplicates("order"))
    names = {r.order: (clipped(r.commit)[:7] or "run") + "+" * (r.dirty is True) for r in runs}
    named = points.assign(step=points["order"].map(distinct(names)))
    subtitle = "Time as a factor of the first run's; lower is faster."
    return ratio_lines(clipped(task), subtitle, named, palette)


def ratio_lines(
    title: str, subtitle: str, points: pd.DataFrame, palette: Palette | None = None
) -> Drawing:
    """A line for each `solver`, through its `ratio` at each `step`, in the order of the points."""
    rivals = Rivals(points["solver"], palette or Palette(points.assign(task="")))
    x = named_axis("step", points["step"].unique(), labelAngle=-45, labelOverlap=True)
    y = log_axis(points["ratio"], None, axes.factor_label)
    return framed(title, subtitle, rivals.joined(points[["solver", "step", "ratio"]]), x=x, y=y)


def verdict(title: str, cases: pd.DataFrame, field: pd.DataFrame, palette: Palette) -> Drawing:
    """Bars of what the best few are ranked by, or of a lone solver's times."""
    top, reference = field.head(MAX_BARS), field["shown_against"].iloc[0]
    spell: Callable[[float], str]
    if len(field) == 1:
        top = cases[cases["solver"] == top["solver"].iloc[0]].dropna(subset="success")
        top = top.sort_values("size", kind="stable").tail(MAX_BARS)
        values, spell, legend = top["seconds"], duration, "The time of one solve."
    elif top["wins"].notna().any():
        values = top["wins"] / top[OUTCOMES].sum(axis=1)
        spell, legend = words.percent, "Games won. Longer is better."
    elif top["cost"].notna().any():
        values, spell, legend = top["cost"], words.cost, "Mean cost. Lower is better."
    else:
        values = top["shown_ratio"].where(top["shown_against"] == reference)
        spell, legend = words.times, f"Time ÷ {clipped(reference, 26)}'s. Shorter is better."
    names = distinct(top["solver" if len(field) > 1 else "instance"].map(clipped).to_dict())
    failures = [f", answers {words.percent(s)}" * (s < 1) for s in top["success"]]
    longest = values.abs().max() if values.abs().max() > 0 else 1
    length = values.abs().clip(lower=longest / 120).fillna(0)  # so that no bar vanishes
    points = pd.DataFrame({"name": names, "length": length / longest})
    points["label"] = (values.map(spell) + failures).str.removeprefix(f"{words.NOTHING}, ")
    points["hue"] = top["solver"].map(palette.colour)
    text = {"text": channel("label", "nominal")}
    layers = [
        marks("bar", points, {"color": channel("hue", "nominal", scale=None)}, height=13),
        marks("text", points, text, align="left", dx=5, color=svg.INK),
    ]
    x = channel("length", axis=None, scale={"domain": [0, 2.2 if any(failures) else 1.35]})
    y = named_axis("name", names.values(), labelColor=svg.INK, minExtent=125, labelLimit=112)
    return framed(clipped(title, 140), legend, layers, 200, 20 * len(points), x=x, y=y)
