"""How time and memory grow with size, where the points are enough to say."""

import math
from typing import Any

import numpy as np
import pandas as pd

from .cases import OVERHEAD_SECONDS

# Below these, a measurement is mostly overhead or the operating system's rounding.
FLOORS = {"seconds": OVERHEAD_SECONDS, "peak_bytes": 2**17}
MIN_EXPLAINED = 0.98  # the share of the variance that a line must account for
MAX_POWER = 5  # a steeper power over a few sizes cannot be told from an exponential
MIN_BEND = 2  # over its larger sizes, an exponential must outgrow this power
MAX_MISS = math.log(1.6)  # how far a point may lie from a power law


def fits(points: pd.DataFrame, measure: str) -> pd.DataFrame:
    """For each series and solver that has one, a `law` and its `slope` and `intercept`.

    A `power` is a line through log(measure) against log(size), an `exponential` against size.
    Only sizes at which the solver always answered count: `smallest` to `largest`.
    """
    usable = points[(points["success"] == 1) & (points[measure] >= FLOORS[measure])]
    usable = usable[usable.groupby(["series", "solver"])["size"].transform("nunique") >= 3]
    found = []
    for (series, solver), own in usable.groupby(["series", "solver"], sort=False):
        sizes = own["size"].to_numpy()
        if law := _law(sizes, np.log(own[measure].to_numpy())):
            found.append((series, solver, *law, sizes.min(), sizes.max()))
    columns = ["series", "solver", "law", "slope", "intercept", "smallest", "largest"]
    return pd.DataFrame(found, columns=columns)


def _law(sizes: Any, logs: Any) -> tuple[str, float, float] | None:
    if np.ptp(logs) < math.log(3):
        return None
    power, power_start, power_misses = _line(np.log(sizes), logs)
    rate, rate_start, rate_misses = _line(sizes, logs)
    tolerated = (1 - MIN_EXPLAINED) * logs.var()
    power_error, rate_error = np.mean(power_misses**2), np.mean(rate_misses**2)
    distinct = len(np.unique(sizes))
    span = sizes.max() / sizes.min()
    # A constant plus a linear term also bends upwards on log axes, but never this steeply.
    order = np.argsort(sizes)[[len(sizes) // 2 - 1, -1]]
    steep = np.diff(logs[order])[0] > MIN_BEND * np.diff(np.log(sizes[order]))[0]
    if distinct >= 4 and steep and rate_error <= min(tolerated, power_error / 2):
        return "exponential", rate, rate_start
    enough = span >= (4 if distinct >= 4 else 16)
    close = power_error <= min(tolerated, rate_error) and abs(power_misses).max() <= MAX_MISS
    return ("power", power, power_start) if enough and close and 0 < power <= MAX_POWER else None


def _line(x: Any, y: Any) -> tuple[float, float, Any]:
    """Least squares: the slope, the intercept, and how far each point lies above the line."""
    slope = np.mean((x - x.mean()) * (y - y.mean())) / max(x.var(), 1e-300)
    intercept = y.mean() - slope * x.mean()
    return slope, intercept, y - intercept - slope * x


def curves(fitted: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Points along each fit, over the sizes that it rests on."""
    points = []
    for fit in fitted.to_dict("records"):
        is_power = fit["law"] == "power"
        for size in np.geomspace(fit["smallest"], fit["largest"], 2 if is_power else 12):
            value = math.exp(
                fit["intercept"] + fit["slope"] * (math.log(size) if is_power else size)
            )
            points.append((fit["solver"], size, value))
    return pd.DataFrame(points, columns=["solver", "size", measure])
