"""What the charts share: axes with readable units, solvers' styles, and the frame around them."""

import itertools
import json
import math
import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import altair as alt
import pandas as pd

from . import svg
from .document import Drawing
from .palette import Palette
from .words import clipped

PLOT_WIDTH, PLOT_HEIGHT = 270, 185
TITLE_COLUMNS = 48


def _in_units(value: float, step: int, units: list[str], base: float = 1) -> str:
    power = min(max(math.floor(math.log(value / base, step) + 1e-9), 0), len(units) - 1)
    return f"{value / base / step**power:.3g}{units[power]}"


def seconds_label(seconds: float) -> str:
    return (
        f"{seconds:,.0f} s"
        if seconds >= 1000
        else _in_units(seconds, 1000, [" ns", " µs", " ms", " s"], 1e-9)
    )


def count_label(count: float) -> str:
    return _in_units(count, 1000, ["", "k", "M", "G", "T"])


def number_label(value: float) -> str:
    return count_label(value) if value >= 1e4 else f"{value:g}"


def bytes_label(size: float) -> str:
    return _in_units(size, 1024, [" B", " KiB", " MiB", " GiB", " TiB"])


def factor_label(ratio: float) -> str:
    return f"{ratio:,g}×" if ratio < 1e5 else count_label(ratio) + "×"


def log_axis(
    field: str,
    values: Iterable[float],
    title: str | None,
    label: Callable[[float], str],
    most_ticks: int = 6,
    ticks: Iterable[float] = (),
) -> dict[str, Any]:
    """The arguments of a logarithmic channel that holds all of `values`. It has round ticks,
    unless those given are few and far enough apart."""
    known = [value for value in values if value > 0]
    low, high = min(known), max(known)
    room = max((high / low) ** 0.05, 1.08 if high > 1.2 * low else 1.3)
    low, high = low / room, high * room
    ticks = sorted(set(ticks))
    if not ticks or any(b / a < (high / low) ** 0.12 for a, b in itertools.pairwise(ticks)):
        ticks = _ticks(low, high, most_ticks, binary=label is bytes_label)
    labels = f"{json.dumps([label(tick) for tick in ticks])}[indexof({ticks}, datum.value)]"
    return {
        "field": field,
        "type": "quantitative",
        "title": title,
        "scale": {"type": "log", "domain": [low, high], "nice": False},
        "axis": {"values": ticks, "labelExpr": labels, "labelFlush": False},
    }


def _ticks(low: float, high: float, most: int, binary: bool) -> list[float]:
    """The finest round values between the two of which there are few enough."""
    base = 2 if binary else 10
    powers = range(math.floor(math.log(low, base)), math.ceil(math.log(high, base)) + 1)
    digits = [] if binary else [(1, 1.2, 1.5, 2, 3, 4, 5, 6, 8), (1, 2, 3, 5), (1, 2, 5), (1, 3)]
    choices = [[float(f"{d}e{power}") for power in powers for d in each] for each in digits]
    if not binary:
        choices.insert(
            0, [float(f"{d}e{power - 1}") for power in powers for d in range(10, 100, 2)]
        )
    for stride in (1, 2, 3, 5, 10, 30, 100):
        choices.append([float(base) ** power for power in powers if power % stride == 0])
    inside = ([tick for tick in ticks if low <= tick <= high] for ticks in choices)
    return next((ticks for ticks in inside if len(ticks) <= most), [])


def linear_axis(field: str, values: Iterable[float], title: str | None) -> dict[str, Any]:
    known = list(values)
    low, high = min(known), max(known)
    room = (high - low) * 0.06 or abs(high) * 0.1 or 1
    scale = {"domain": [low - room, high + room], "nice": False, "zero": False}
    axis = {"tickCount": 5, "labelFlush": False, "format": "~s" if high - low > 1e5 else ",~f"}
    return {"field": field, "type": "quantitative", "title": title, "scale": scale, "axis": axis}


def share_axis(field: str) -> dict[str, Any]:
    return {
        "field": field,
        "type": "quantitative",
        "title": None,
        "scale": {"domain": [-0.03, 1.03], "nice": False},
        "axis": {"format": "%", "values": [0, 0.25, 0.5, 0.75, 1]},
    }


def chart_of(points: pd.DataFrame) -> Any:
    """The data goes in as text, since Altair copies a list value by value at every step."""
    values = json.dumps(points.to_dict("records"), default=float)
    return alt.Chart({"values": values, "format": {"type": "json"}})


def encoded(chart: Any, **channels: dict[str, Any]) -> Any:
    """`chart.encode`, without the search through the schema that a plain dict would cost."""
    kinds = {name: getattr(alt, name.title()) for name in channels}
    return chart.encode(**{name: kinds[name](**channels[name]) for name in channels})


class Rivals:
    """The solvers on one chart: their marks, and the legend that names them."""

    def __init__(
        self, solvers: Iterable[str], palette: Palette, remarks: Mapping[str, str] = {}
    ) -> None:
        self.palette = palette
        # Trailing spaces are not drawn. They keep clipped names apart, and `constructor` a word.
        names = dict.fromkeys(solvers)
        self.labels = {
            name: clipped(name, 26) + remarks.get(name, "") + " " * (1 + n)
            for n, name in enumerate(names)
        }

    def chart(self, points: pd.DataFrame) -> Any:
        named = points.assign(solver=points["solver"].map(self.labels))
        return encoded(chart_of(named), color=self._channel("colour"))

    def markers(self, points: pd.DataFrame) -> Any:
        marks = self.chart(points).mark_point(filled=True, size=55, opacity=1)
        return encoded(marks, shape=self._channel("shape"))

    def _channel(self, style: str) -> dict[str, Any]:
        longest = max(len(label.strip()) for label in self.labels.values())
        styles = [getattr(self.palette, style)(name) for name in self.labels]
        return {
            "field": "solver",
            "type": "nominal",
            "scale": {"domain": list(self.labels.values()), "range": styles},
            "legend": {
                "title": None,
                "columns": 2 if longest > 11 else 3,
                "symbolOpacity": 1,
                "symbolSize": 60,
            },
        }


def framed(
    title: str, subtitle: str, chart: Any, width: int = PLOT_WIDTH, height: int = PLOT_HEIGHT
) -> Drawing:
    sized = chart.properties(title=heading(title, subtitle), width=width, height=height)
    return svg.draw(title, sized)


def heading(title: str, subtitle: str) -> dict[str, Any]:
    return {"text": textwrap.wrap(title, TITLE_COLUMNS), "subtitle": subtitle}
