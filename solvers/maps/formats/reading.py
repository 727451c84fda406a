"""Reading a map and its costs in whichever form they have, and finding what a file names."""

import contextlib
import math
import os
from collections.abc import Iterator
from dataclasses import replace
from os.path import isfile
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, shown
from ...io.files import decode, read_bytes
from ..scenario import MAX_TILES, Queries, Sheet, check_inside, check_size
from . import images, movingai, tables
from .grids import parse_grid
from .mapfile import MapFile
from .values import costs_of, walls_of

MAX_BYTES = 2**28
MAX_COSTS_BYTES = 8 * MAX_TILES + 2**20


def map_of(grid: Any, file: object, costs: object) -> MapFile:
    """The map that a user's arguments give. Costs alone are a map with no other walls."""
    if isinstance(grid, os.PathLike) or (isinstance(grid, str) and isfile(grid)):
        raise InputError(f"{shown(str(grid))} is a file, so give it as file=")
    if isinstance(grid, list | tuple) and grid and all(isinstance(row, str) for row in grid):
        grid = "\n".join(grid)
    if grid is not None:
        read = map_from_text(grid) if isinstance(grid, str) else MapFile(Sheet(walls_of(grid)))
    elif isinstance(file, str | Path):
        read = read_map(Path(file))
    elif file is not None:
        raise InputError(f"file must be a path, not {shown(file)}")
    else:
        return MapFile(_costed(None, costs))
    if costs is not None and read.queries and read.queries.corners is not None:
        raise InputError("costs are for one map, and the scenario names several")
    costs = read.sheet.costs if costs is None else costs
    return read if costs is None else replace(read, sheet=_costed(read.sheet, costs))


def map_from_text(text: str) -> MapFile:
    text = text.replace("\r\n", "\n")
    if movingai.is_scenario(text):
        raise InputError("it is a scenario, where a map is needed")
    return MapFile(movingai.parse_map(text)) if movingai.is_map(text) else parse_grid(text)


def read_map(path: Path, may_be_scenario: bool = True) -> MapFile:
    """A map, or a scenario with its maps."""
    data = read_bytes(path, MAX_BYTES)
    with _naming(path):
        if images.is_picture(path.name, data):
            return images.parse_picture(data)
        if tables.is_array(data):
            return MapFile(Sheet(walls_of(tables.parse_array(data))))
        text = decode(data)
        if images.is_ros_map(path.name, text):
            ros = images.parse_ros_map(text)
            picture = _locate(ros.image, path, "picture")
            with _naming(picture):
                return images.parse_ros_picture(read_bytes(picture, MAX_BYTES), ros)
        if may_be_scenario and movingai.is_scenario(text):
            return _with_maps(movingai.parse_scenario(text), path)
        return map_from_text(text)


def _costed(sheet: Sheet | None, given: object) -> Sheet:
    shape = sheet.walls.shape if sheet else None
    if isinstance(given, str | os.PathLike):
        data = read_bytes(given, MAX_COSTS_BYTES)
        with _naming(Path(given)):
            costs = costs_of(tables.parse_costs(data), shape)
    else:
        costs = costs_of(given, shape)
    walls = np.isinf(costs)
    if sheet is None:
        return Sheet(walls, None, costs)
    return Sheet(walls | sheet.walls, None if sheet.water is None else sheet.water & ~walls, costs)


def _with_maps(scenario: movingai.ScenarioFile, path: Path) -> MapFile:
    sizes = np.array([(named.width, named.height) for named in scenario.maps])
    corners, width, height = _side_by_side(sizes)
    walls, water = np.ones((height, width), bool), np.zeros((height, width), bool)
    for named, (x, y) in zip(scenario.maps, corners, strict=True):
        found = _locate(named.path, path, "map", by_own_name=len(sizes) == 1)
        sheet = read_map(found, may_be_scenario=False).sheet
        if sheet.walls.shape != (named.height, named.width):
            raise InputError(
                f"it is for a {named.width}x{named.height} map, "
                f"but {found} is {sheet.walls.shape[1]}x{sheet.walls.shape[0]}"
            )
        place = np.s_[y : y + named.height, x : x + named.width]
        walls[place], water[place] = sheet.walls, False if sheet.water is None else sheet.water
    check_inside(scenario.ends, sizes[scenario.which])
    each = corners[scenario.which] if len(sizes) > 1 else None
    sheet = Sheet(walls, water if water.any() else None)
    return MapFile(sheet, queries=Queries(scenario.ends, scenario.stated, each))


def _side_by_side(sizes: NDArray[np.int64]) -> tuple[NDArray[np.int64], int, int]:
    """Each map's corner on a sheet that is about square, a wall apart, and the sheet's size."""
    for size in sizes.tolist():
        check_size(*size)
    side, corners, x, y, bottom = math.isqrt(int((sizes + 1).prod(axis=1).sum())), [], 0, 0, 0
    for width, height in sizes.tolist():
        x, y = (0, bottom) if x >= side else (x, y)
        corners.append((x, y))
        x, bottom = x + width + 1, max(bottom, y + height + 1)
    width, height = (corners + sizes).max(axis=0).tolist()
    try:
        check_size(width, height)
    except InputError as error:
        raise InputError(f"with its {len(sizes):,} maps side by side, {error}") from None
    return np.array(corners), width, height


def _locate(named: str, owner: Path, what: str, by_own_name: bool = False) -> Path:
    """A path in a file is often stale, so what it names is also looked for by its name alone."""
    given, folder = PureWindowsPath(named), owner.absolute().parent  # with either slash
    places = [folder / given.as_posix(), folder / given.name]
    if what == "map":
        places += [root / given.as_posix() for root in (*folder.parents[:2], Path())]
    if by_own_name and owner.suffix.lower() == ".scen":
        places += [owner.with_suffix(""), owner.with_suffix(".map")]
    for place in filter(isfile, places):
        return place
    raise InputError(f"its {what} {shown(given.name, 100)} is missing; put it in the same folder")


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
