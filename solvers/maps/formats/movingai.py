"""The `.map` and `.scen` files of the Moving AI benchmarks."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, shown
from ..scenario import Scenario, Sheet, Walls, check_query_count, check_size
from .mapfile import signs_in

_OPEN, _WATER, _WALLS = ".GSE", "W", "@OT"  # S is swamp or, like E, a station in a warehouse
_SIGNS = _OPEN + _WATER + _WALLS
_HEADER_LINES = 20
_MAP_LINE = re.compile(r"^[ \t]*map[ \t]*$", re.IGNORECASE | re.MULTILINE)
_SIDE = re.compile(r"^\s*(height|width)[\s:=]+(\d{1,9})\s*$", re.IGNORECASE | re.MULTILINE)
_QUERY = re.compile(
    r"\d+[\s,;]+(.+?)" + r"[\s,;]+(-?\d{1,9})" * 6 + r"[\s,;]+(-?\d+(?:[.,]\d*)?(?:e[+-]?\d+)?)",
    re.IGNORECASE,
)
_MAX_QUERY_LENGTH = 1000


class NamedMap(NamedTuple):
    path: str
    width: int
    height: int


class ScenarioFile(NamedTuple):
    maps: list[NamedMap]
    which: NDArray[np.int64]  # of the maps, for each query
    ends: NDArray[np.int64]
    stated: NDArray[np.float64]


def is_map(text: str) -> bool:
    head = "\n".join(_head(text))
    return bool(_SIDE.search(head) or re.match(r"\s*type\s+octile", head, re.IGNORECASE))


def is_scenario(text: str) -> bool:
    return any(
        line.lower().startswith("version") or (".map" in line and _QUERY.fullmatch(line))
        for line in _head(text)
    )


def parse_map(text: str) -> Sheet:
    start = _MAP_LINE.search(text)
    header = text[: start.end()] if start else ""
    sides = {name.lower(): int(number) for name, number in _SIDE.findall(header)}
    if len(sides) < 2:
        raise InputError("a Moving AI map starts with the lines type, height, width and map")
    if (kind := re.search(r"type\s+(\S+)", header, re.IGNORECASE)) and kind[1].lower() != "octile":
        raise InputError(f"only maps of the type octile can be read, not {shown(kind[1])}")
    width, height = sides["width"], sides["height"]
    check_size(width, height)
    rows, stray = [], re.compile(f"[^{_SIGNS}]")
    for number, line in enumerate(text[len(header) :].split("\n"), header.count("\n") + 1):
        if row := line.strip():
            if sign := stray.search(row):
                raise InputError(f"line {number}: {sign[0]!r} is not one of {_SIGNS}")
            if len(row) != width:
                raise InputError(f"line {number} has {len(row):,} tiles, not the width {width:,}")
            rows.append(row)
    if len(rows) != height:
        raise InputError(f"the map has {len(rows):,} rows, not the height {height:,}")
    has_water = any(_WATER in row for row in rows)
    return Sheet(signs_in(rows, _WALLS), signs_in(rows, _WATER) if has_water else None)


def parse_scenario(text: str) -> ScenarioFile:
    maps: dict[NamedMap, int] = {}
    which, numbers, lengths = [], [], []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith("#") or line.lower().startswith("version"):
            continue
        query = len(line) <= _MAX_QUERY_LENGTH and _QUERY.fullmatch(line.rstrip(",;"))
        if not query:
            raise InputError(
                f"line {number} is not a query (bucket, map, width, height, start x and y, "
                f"goal x and y, length): {shown(line)}"
            )
        path, width, height, *ends, length = query.groups()
        which.append(maps.setdefault(NamedMap(path.strip('"'), int(width), int(height)), len(maps)))
        numbers.append(list(map(int, ends)))
        lengths.append(float(length.replace(",", ".")))
        check_query_count(len(lengths))
    if not maps:
        raise InputError("it has no queries")
    stated = np.array([length if 0 < length < math.inf else np.nan for length in lengths])
    pairs = np.array(numbers, np.int64).reshape(-1, 2, 2)
    return ScenarioFile([*maps], np.array(which), pairs, stated)


def map_text(walls: Walls) -> bytes:
    height, width = walls.shape
    rows = np.full((height, width + 1), ord("\n"), np.uint8)
    rows[:, :width] = np.frombuffer(b".@", np.uint8)[walls.view(np.uint8)]
    return f"type octile\nheight {height}\nwidth {width}\nmap\n".encode() + rows.tobytes()


def scenario_text(scenario: Scenario, map_name: str) -> bytes:
    """The queries with a length of 0, which gives no answer away."""
    height, width = scenario.walls.shape
    queries = ([0, map_name, width, height, *e, 0] for e in scenario.posed.reshape(-1, 4).tolist())
    return ("version 1\n" + "".join("\t".join(map(str, q)) + "\n" for q in queries)).encode()


def _head(text: str) -> Iterator[str]:
    lines = text[:10_000].strip().split("\n")[:_HEADER_LINES]
    return (line.strip()[:_MAX_QUERY_LENGTH] for line in lines)
