"""Cases along one key: curves against size and their laws, maps by square, parameters' sweeps."""

import itertools
import json
import math
import re
import statistics
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from solverlab.solvers import parameters

from .cases import OVERHEAD_SECONDS

# Below these, a measurement is mostly overhead or the operating system's rounding.
FLOORS = {"seconds": OVERHEAD_SECONDS, "peak_bytes": 2**17}
MIN_EXPLAINED = 0.98  # the share of the variance that a line must account for
MAX_POWER = 5  # a steeper power over a few sizes cannot be told from an exponential
MIN_BEND = 2  # over its larger sizes, an exponential must outgrow this power
MAX_MISS = math.log(1.6)  # how far a point may lie from a power law
MIN_MAP_SQUARES = 6
MIN_MAP_SHARE = 0.4  # a few scattered squares make no picture
_SIDES = re.compile(r"([0-9]{1,12})x([0-9]{1,12})")
_SQUARE = re.compile(r"([0-9]{1,4}), ?([0-9]{1,4})")

Keys = dict[str, Any]


def series(cases: pd.DataFrame) -> "pd.Series[str]":
    """For each line, the name of its curve: its race, and the keys that make it another question.

    Races are kept apart only where there are several, and one of them has several sizes.
    """
    sizes = cases.groupby("race")["size"].nunique()
    if len(sizes) < 2 or sizes.max() < 2:
        return _by_keys(cases)
    labels = [(f"{race}, " + _by_keys(own)).str.strip(", ") for race, own in cases.groupby("race")]
    return pd.concat(labels).reindex(cases.index)


def _by_keys(cases: pd.DataFrame) -> "pd.Series[str]":
    """Labels such as `closed, k 4`. Keys that spell the size or never vary are no part of them,
    and of a square they say only whether there is one."""
    instances = cases.drop_duplicates("instance")
    keys = [json.loads(text) for text in instances["keys"]]
    squares = _square_keys(keys)
    keys = [each | dict.fromkeys(squares & each.keys(), True) for each in keys]
    names = list(dict.fromkeys(name for each in keys for name in each))[:20]
    ignored = _size_keys(names, keys, instances["size"].fillna(-1).tolist())
    varying = [n for n in names if n not in ignored and len({str(k.get(n)) for k in keys}) > 1]
    labels = [_label({name: each[name] for name in varying if name in each}) for each in keys]
    by_instance = dict(zip(instances["instance"], labels, strict=True))
    return cases["instance"].map(by_instance).astype("str")


def _label(keys: Keys) -> str:
    return ", ".join(
        name if value is True else f"not {name}" if value is False else f"{name} {value}"
        for name, value in keys.items()
    )


def _size_keys(names: list[str], keys: list[Keys], sizes: list[int]) -> set[str]:
    """Keys whose value, or two whose product, is the size wherever they are given."""

    def spell_size(chosen: tuple[str, ...]) -> bool:
        given = [(k, size) for k, size in zip(keys, sizes, strict=True) if k.keys() >= {*chosen}]
        return bool(given) and all(
            math.prod(_area(each[name]) for name in chosen) == size for each, size in given
        )

    singles = {name for name in names if spell_size((name,))}
    pairs = itertools.combinations([name for name in names if name not in singles], 2)
    return singles | {name for pair in pairs if spell_size(pair) for name in pair}


def size_title(cases: pd.DataFrame) -> str:
    """What the size counts, as far as the keys tell."""
    instances = cases.dropna(subset="size").drop_duplicates("instance")
    keys = [json.loads(text) for text in instances["keys"]]
    names = list(dict.fromkeys(name for each in keys for name in each))[:20]
    found = sorted(_size_keys(names, keys, instances["size"].tolist()), key=names.index)[:2]
    if found == ["board"]:
        return "squares of the board"
    return "cells (width × height)" if found == ["width", "height"] else " × ".join(found)


def _area(value: object) -> int:
    if isinstance(value, str) and (sides := _SIDES.fullmatch(value)):
        return int(sides[1]) * int(sides[2])
    return value if type(value) is int else 0


def _square_keys(keys: list[Keys]) -> set[str]:
    return {name for each in keys for name, value in each.items() if _SQUARE.fullmatch(str(value))}


def by_size(cases: pd.DataFrame) -> pd.DataFrame:
    """One line for each series, solver and instance. Those that differ only in a square share
    one, which has the middle time.

    `cases` are by race. `stopped` is the time limit, where a try ran into it.
    Where some instances have an answer, those that have none are left out of the times.
    """
    ran = cases[cases["success"].notna() & cases["size"].gt(0).fillna(False) & ~cases["remembers"]]
    ran = ran.assign(series=series(ran), size=ran["size"].astype(float))
    ran["shape"] = _shapes(ran)
    point = ["series", "solver", "size", "shape"]
    refuted = ran["status"] == "impossible"
    aside = refuted & ~refuted.groupby([ran["series"], ran["size"]]).transform("all")
    ran = ran.assign(
        seconds=ran["seconds"].mask(aside),
        peak_bytes=ran["peak_bytes"].mask(aside),
        stopped=ran["time_limit"].where(ran["status"] == "timeout"),
    )
    points = ran.groupby(point, sort=False)
    table = points.agg(
        peak_bytes=("peak_bytes", "max"),
        instances=("instance", "size"),
        success=("success", "mean"),
        stopped=("stopped", "max"),
    )
    return table.assign(seconds=points["seconds"].quantile(0.5, "lower")).reset_index()


def _shapes(cases: pd.DataFrame) -> "pd.Series[str]":
    """The same for instances that differ only in a square, and not for 3x8 and 4x6."""
    keys = {text: json.loads(text) for text in cases["keys"].unique()}
    squares = _square_keys(list(keys.values()))
    others = {
        text: str([item for item in each.items() if item[0] not in squares])
        for text, each in keys.items()
        if squares & each.keys()
    }
    return cases["keys"].map(others).astype("str").fillna(cases["instance"])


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
    slope, intercept = statistics.linear_regression(x, y)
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


def maps(cases: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each set of instances that differ only in one key that names a square, and fill a board.

    Yields that key, a label for the others, and the cases with `row`, `col` and `refuted`, which
    says that some solver proved the instance to have no answer.
    """
    ran = cases[cases["success"].notna()]
    instances = ran.drop_duplicates("instance")
    keys = dict(zip(instances["instance"], map(json.loads, instances["keys"]), strict=True))
    refuted = ran.loc[ran["status"] == "impossible", "instance"]
    for name in sorted(_square_keys(list(keys.values())))[:4]:
        boards: dict[str, dict[str, tuple[int, int]]] = {}
        for instance, each in keys.items():
            if square := _SQUARE.fullmatch(str(each.get(name))):
                label = _label({k: v for k, v in each.items() if k != name and v is not False})
                boards.setdefault(label, {})[instance] = int(square[1]), int(square[2])
        for label, squares in boards.items():
            area = math.prod(max(line) + 1 for line in zip(*squares.values(), strict=True))
            if len(squares) >= max(MIN_MAP_SQUARES, MIN_MAP_SHARE * area):
                places = pd.DataFrame.from_dict(squares, orient="index", columns=["row", "col"])
                board = ran.join(places, on="instance", how="inner")
                yield name, label, board.assign(refuted=board["instance"].isin(refuted))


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
