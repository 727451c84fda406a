"""Reading a map in whichever form it has, and finding the map that a scenario names."""

import contextlib
from collections.abc import Iterator
from os.path import isfile
from pathlib import Path, PureWindowsPath

from ...errors import InputError, shown
from ...io.files import read_text
from . import movingai
from .grids import parse_grid
from .mapfile import MapFile

MAX_BYTES = 2**28


def map_from_text(text: str) -> MapFile:
    text = text.replace("\r\n", "\n")
    if movingai.is_scenario(text):
        raise InputError("it is a scenario, where a map is needed")
    return MapFile(movingai.parse_map(text)) if movingai.is_map(text) else parse_grid(text)


def read_map(path: Path) -> MapFile:
    """A map, or a scenario with its map."""
    text = read_text(path, MAX_BYTES)
    with _naming(path):
        if not movingai.is_scenario(text):
            return map_from_text(text)
        queries = movingai.parse_scenario(text)
        map_path = _locate(queries.map_path, path)
    text = read_text(map_path, MAX_BYTES)
    with _naming(map_path):
        walls = map_from_text(text).walls
    if walls.shape != (queries.height, queries.width):
        raise InputError(
            f"{path.name} is for a {queries.width}x{queries.height} map, "
            f"but {map_path} is {walls.shape[1]}x{walls.shape[0]}"
        )
    return MapFile(walls, ends=queries.ends, stated=queries.stated)


def _locate(named: str, scenario: Path) -> Path:
    """The path in a scenario is often stale, so the map is also looked for by its name alone."""
    given, folder = PureWindowsPath(named), scenario.absolute().parent  # with either slash
    places = [root / given.as_posix() for root in (folder, *folder.parents[:2], Path())]
    places.insert(1, folder / given.name)
    if scenario.suffix.lower() == ".scen":
        places += [scenario.with_suffix(""), scenario.with_suffix(".map")]
    for place in filter(isfile, places):
        return place
    raise InputError(f"its map {shown(given.name, 100)} is missing; put it beside the scenario")


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
