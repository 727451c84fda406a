"""What the charts share: axes with readable units, solvers' styles, and the frame around them.

A chart is a Vega-Lite specification: https://vega.github.io/vega-lite/docs/spec.html
"""

import itertools
import json
import math
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd

from . import svg
from .document import Drawing
from .words import clipped

Spec = dict[str, Any]

PLOT_WIDTH, PLOT_HEIGHT = 270, 185
TITLE_COLUMNS = 40  # fits in the wider font that a machine without Arial falls back on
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
_CROSS = "M-1,-1L1,1M-1,1L1,-1"
_MULTIPLES: list[list[float]] = [
    [tenths / 10 for tenths in range(10, 100, 2)],
    [1, 1.2, 1.5, 2, 3, 4, 5, 6, 8],
    [1, 2, 3, 5],
    [1, 2, 5],
    [1, 3],
]


def _in_units(value: float, step: int, units: list[str], base: float = 1) -> str:
    power = min(max(math.floor(math.log(value / base, step) + 1e-9), 0), len(units) - 1)
    return f"{value / base / step**power:.3g}{units[power]}"


def seconds_label(seconds: float) -> str:
    units = [" ns", " µs", " ms", " s"]
    return f"{seconds:,.0f} s" if seconds >= 1000 else _in_units(seconds, 1000, units, 1e-9)


def count_label(count: float) -> str:
    return _in_units(count, 1000, ["", "k", "M", "G", "T"]) if count >= 1000 else f"{count:g}"


def bytes_label(size: float) -> str:
    return _in_units(size, 1024, [" B", " KiB", " MiB", " GiB", " TiB"])


def factor_label(ratio: float) -> str:
    return f"{ratio:,g}×" if ratio < 1e5 else count_label(ratio) + "×"


def channel(field: str, kind: str = "quantitative", title: str | None = None, **more: Any) -> Spec:
    return {"field": field, "type": kind, "title": title, **more}


def log_axis(
    values: "pd.Series[Any]",
    title: str | None,
    label: Callable[[float], str],
    most_ticks: int = 6,
    ticks: Iterable[float] = (),
) -> Spec:
    """For the column `values`. It has round ticks, unless those given are far enough apart."""
    low, high = values[values > 0].min(), values.max()
    room = max((high / low) ** 0.05, 1.08 if high > 1.2 * low else 1.3)
    low, high = low / room, high * room
    ticks = sorted(set(ticks))
    if not ticks or any(b / a < (high / low) ** 0.12 for a, b in itertools.pairwise(ticks)):
        ticks = _ticks(low, high, most_ticks, binary=label is bytes_label)
    labels = f"{json.dumps([label(tick) for tick in ticks])}[indexof({ticks}, datum.value)]"
    scale = {"type": "log", "domain": [low, high], "nice": False}
    axis = {"values": ticks, "labelExpr": labels, "labelFlush": False}
    return channel(str(values.name), title=title, scale=scale, axis=axis)


def _ticks(low: float, high: float, most: int, binary: bool) -> list[float]:
    """The finest round values between the two of which there are few enough."""
    base = 2 if binary else 10
    powers = range(math.floor(math.log(low, base)), math.ceil(math.log(high, base)) + 1)
    choices = [[float(f"{m}e{power}") for power in powers for m in each] for each in _MULTIPLES]
    choices = [] if binary else choices
    for stride in (1, 2, 3, 5, 10, 30, 100):
        choices.append([float(base) ** power for power in powers if power % stride == 0])
    inside = ([tick for tick in ticks if low <= tick <= high] for ticks in choices)
    return next((ticks for ticks in inside if len(ticks) <= most), [])


def linear_axis(values: "pd.Series[Any]", title: str | None) -> Spec:
    low, high = values.min(), values.max()
    room = (high - low) * 0.06 or abs(high) * 0.1 or 1
    scale = {"domain": [low - room, high + room], "nice": False, "zero": False}
    axis = {"tickCount": 5, "labelFlush": False, "format": "~s" if high - low > 1e5 else ",~f"}
    return channel(str(values.name), title=title, scale=scale, axis=axis)


def share_axis(field: str) -> Spec:
    axis = {"format": "%", "values": [0, 0.25, 0.5, 0.75, 1]}
    return channel(field, scale={"domain": [-0.03, 1.03], "nice": False}, axis=axis)


def named_axis(field: str, labels: Iterable[str], title: str | None = None, **axis: Any) -> Spec:
    return channel(field, "nominal", title, scale={"domain": list(labels)}, axis=axis)


def distinct(labels: Mapping[Any, str]) -> dict[Any, str]:
    """Trailing spaces are not drawn. They keep clipped names apart, and `constructor` a word."""
    return {key: label + " " * n for n, (key, label) in enumerate(labels.items(), start=1)}


def marks(kind: str, points: pd.DataFrame, encoding: Spec | None = None, **style: Any) -> Spec:
    """One layer of a chart."""
    data = {"values": points.to_dict("records")}
    return {"data": data, "mark": {"type": kind, **style}, "encoding": encoding or {}}


def framed(
    title: str,
    subtitle: str,
    layers: list[Spec],
    width: int = PLOT_WIDTH,
    height: int = PLOT_HEIGHT,
    **encoding: Spec,
) -> Drawing:
    chart = {"layer": layers, "encoding": encoding, "width": width, "height": height}
    return svg.draw(title or subtitle, chart | heading(title, subtitle))


def heading(title: str, subtitle: str) -> Spec:
    if not title:
        return {"title": {"text": subtitle, **svg.SMALL_PRINT}}
    return {"title": {"text": textwrap.wrap(title, TITLE_COLUMNS), "subtitle": subtitle}}


class Palette:
    """One colour and marker for each solver: the first that no rival, in any task, has taken."""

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


class Rivals:
    """The solvers on one chart: their marks, and the legend that names them."""

    def __init__(
        self, solvers: Iterable[str], palette: Palette, remarks: Mapping[str, str] = {}
    ) -> None:
        self.palette = palette
        self.labels = distinct({s: clipped(s, 26) + remarks.get(s, "") for s in solvers})

    def marks(self, kind: str, points: pd.DataFrame, **style: Any) -> Spec:
        named = points.assign(solver=points["solver"].map(self.labels))
        return marks(kind, named, {"color": self._channel(self.palette.colour)}, **style)

    def markers(self, points: pd.DataFrame) -> Spec:
        layer = self.marks("point", points, filled=True, size=55, opacity=1)
        layer["encoding"]["shape"] = self._channel(self.palette.shape)
        return layer

    def crosses(self, points: pd.DataFrame) -> Spec:
        return self.marks("point", points, shape=_CROSS, size=70, strokeWidth=2, opacity=1)

    def joined(self, points: pd.DataFrame, width: float = 1.5) -> list[Spec]:
        """Joined markers, or bare lines where there are too many points to tell apart."""
        marked = points if len(points) <= 200 else points.groupby("solver").tail(1)
        return [self.marks("line", points, strokeWidth=width), self.markers(marked)]

    def _channel(self, style: Callable[[str], str]) -> Spec:
        longest = max(len(label.strip()) for label in self.labels.values())
        scale = {"domain": list(self.labels.values()), "range": list(map(style, self.labels))}
        legend = {"columns": 2 if longest > 11 else 3, "symbolOpacity": 1, "symbolSize": 60}
        return channel("solver", "nominal", scale=scale, legend=legend)
