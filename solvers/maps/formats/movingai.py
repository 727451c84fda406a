"""The `.map` and `.scen` files of the Moving AI benchmarks."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, shown
from ..scenario import Scenario, Walls, check_query_count, check_size
from .mapfile import signs_in

_OPEN, _WALLS = ".GS", "@OTW"  # swamp can be crossed; trees and water cannot
_HEADER_LINES = 20
_MAP_LINE = re.compile(r"^[ \t]*map[ \t]*$", re.IGNORECASE | re.MULTILINE)
_SIDE = re.compile(r"^\s*(height|width)[\s:=]+(\d{1,9})\s*$", re.IGNORECASE | re.MULTILINE)
_QUERY = re.compile(
    r"\d+[\s,;]+(.+?)" + r"[\s,;]+(-?\d{1,9})" * 6 + r"[\s,;]+(-?\d+(?:[.,]\d*)?(?:e[+-]?\d+)?)",
    re.IGNORECASE,
)
_MAX_QUERY_LENGTH = 1000


@dataclass(frozen=True)
class Queries:
    map_path: str
    width: int
    height: int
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


def parse_map(text: str) -> Walls:
    start = _MAP_LINE.search(text)
    header = text[: start.end()] if start else ""
    sides = {name.lower(): int(number) for name, number in _SIDE.findall(header)}
    if len(sides) < 2:
        raise InputError("a Moving AI map starts with the lines type, height, width and map")
    if (kind := re.search(r"type\s+(\S+)", header, re.IGNORECASE)) and kind[1].lower() != "octile":
        raise InputError(f"only maps of the type octile can be read, not {shown(kind[1])}")
    width, height = sides["width"], sides["height"]
    check_size(width, height)
    rows, stray = [], re.compile(f"[^{_OPEN}{_WALLS}]")
    for number, line in enumerate(text[len(header) :].split("\n"), header.count("\n") + 1):
        if row := line.strip():
            if sign := stray.search(row):
                raise InputError(f"line {number}: {sign[0]!r} is not one of {_OPEN}{_WALLS}")
            if len(row) != width:
                raise InputError(f"line {number} has {len(row):,} tiles, not the width {width:,}")
            rows.append(row)
    if len(rows) != height:
        raise InputError(f"the map has {len(rows):,} rows, not the height {height:,}")
    return signs_in(rows, _WALLS)


def parse_scenario(text: str) -> Queries:
    maps, numbers, lengths = set(), [], []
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
        maps.add((path.strip('"'), int(width), int(height)))
        numbers.append(list(map(int, ends)))
        lengths.append(float(length.replace(",", ".")))
        check_query_count(len(lengths))
    if len(maps) != 1:
        raise InputError(f"it names {len(maps)} maps, not one" if maps else "it has no queries")
    stated = np.array([length if 0 < length < math.inf else np.nan for length in lengths])
    return Queries(*maps.pop(), np.array(numbers, np.int64).reshape(-1, 2, 2), stated)


def map_text(walls: Walls) -> bytes:
    height, width = walls.shape
    rows = np.full((height, width + 1), ord("\n"), np.uint8)
    rows[:, :width] = np.frombuffer(b".@", np.uint8)[walls.view(np.uint8)]
    return f"type octile\nheight {height}\nwidth {width}\nmap\n".encode() + rows.tobytes()


def scenario_text(scenario: Scenario, map_name: str) -> bytes:
    """The queries with a length of 0, which gives no answer away."""
    height, width = scenario.walls.shape
    queries = ([0, map_name, width, height, *e, 0] for e in scenario.ends.reshape(-1, 4).tolist())
    return ("version 1\n" + "".join("\t".join(map(str, q)) + "\n" for q in queries)).encode()


def _head(text: str) -> Iterator[str]:
    lines = text[:10_000].strip().split("\n")[:_HEADER_LINES]
    return (line.strip()[:_MAX_QUERY_LENGTH] for line in lines)
