"""Which instances belong on one curve or one map, judged from their keys alone."""

import itertools
import json
import math
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

MIN_MAP_SQUARES = 6
_SIDES = re.compile(r"([0-9]{1,12})x([0-9]{1,12})")
_SQUARE = re.compile(r"([0-9]{1,4}), ?([0-9]{1,4})")

Keys = dict[str, Any]


def series(cases: pd.DataFrame) -> "pd.Series[str]":
    """For each line, a label such as `closed, k 4` for the keys that make it another question.

    Keys that spell the size, name a square or never vary are no part of it.
    """
    instances = cases.drop_duplicates("instance")
    keys = [json.loads(text) for text in instances["keys"]]
    sizes = instances["size"].fillna(-1).tolist()
    names = list(dict.fromkeys(name for each in keys for name in each))[:20]
    ignored = _size_keys(names, keys, sizes) | _square_keys(keys)
    varying = [n for n in names if n not in ignored and len({str(k.get(n)) for k in keys}) > 1]
    labels = [_label({name: each[name] for name in varying if name in each}) for each in keys]
    return cases["instance"].map(dict(zip(instances["instance"], labels, strict=True)))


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
    """One line for each series, solver and size, over the instances that differ only in a square.

    `stopped` is the time limit, where a try ran into it.
    Where some instances have an answer, those that have none are left out of the times.
    """
    ran = cases[cases["success"].notna() & cases["size"].gt(0).fillna(False) & ~cases["remembers"]]
    ran = ran.assign(series=series(ran), size=ran["size"].astype(float))
    point = ["series", "solver", "size"]
    refuted = ran["status"] == "impossible"
    aside = refuted & ~refuted.groupby([ran["series"], ran["size"]]).transform("all")
    ran = ran.assign(
        seconds=ran["seconds"].mask(aside),
        peak_bytes=ran["peak_bytes"].mask(aside),
        stopped=ran["time_limit"].where(ran["status"] == "timeout"),
    )
    table = ran.groupby(point, sort=False).agg(
        seconds=("seconds", "median"),
        peak_bytes=("peak_bytes", "max"),
        instances=("instance", "size"),
        success=("success", "mean"),
        stopped=("stopped", "max"),
    )
    return table.reset_index()


def maps(cases: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each set of instances that differ only in one key that names a square.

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
                label = _label({key: value for key, value in each.items() if key != name})
                boards.setdefault(label, {})[instance] = int(square[1]), int(square[2])
        for label, squares in boards.items():
            if len(squares) >= MIN_MAP_SQUARES:
                places = pd.DataFrame.from_dict(squares, orient="index", columns=["row", "col"])
                board = ran.join(places, on="instance", how="inner")
                yield name, label, board.assign(refuted=board["instance"].isin(refuted))
