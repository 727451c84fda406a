"""Which instances belong on one curve or one map, judged from their keys alone."""

import itertools
import json
import math
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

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
