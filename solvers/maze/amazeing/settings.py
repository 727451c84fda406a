"""What a user asks of a maze, from a config, flags or a form."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...errors import InputError
from ...io import parse
from ..names import algorithm_named
from ..problems import DEFAULT_CARVER, DEFAULT_WIDTH
from ..sides import Cell, cell_text
from ..sizes import MAX_SIDE, parse_cell, parse_size, why_no_pacman


@dataclass(frozen=True)
class Settings:
    width: int
    height: int
    entry: Cell
    exit: Cell
    perfect: bool
    pattern: bool
    carver: str
    seed: int


def parse_settings(values: Mapping[str, object], origins: Mapping[str, str] = {}) -> Settings:
    """Settings from text or plain values, keyed by the field names. None means the default: a
    perfect square maze, corner to corner, with no "42" and a fresh seed.

    An error starts with the key's entry in `origins`, such as a file and a line.
    """

    @contextlib.contextmanager
    def reading(key: str, default: object = None) -> Iterator[object]:
        try:
            yield default if values.get(key) is None else values[key]
        except InputError as error:
            raise InputError(f"{origins[key]}: {error}" if key in origins else error) from None

    with reading("width", DEFAULT_WIDTH) as value:
        width = parse.integer("width", value, 1, MAX_SIDE)
    with reading("height") as value:
        width, height = parse_size(width, value)
    with reading("entry", (0, 0)) as value:
        entry = parse_cell("entry", value, width, height)
    with reading("exit", (width - 1, height - 1)) as value:
        exit = parse_cell("exit", value, width, height)
        if exit == entry:
            raise InputError(f"the entry and the exit are the same cell, {cell_text(entry)}")
    with reading("perfect", True) as value:
        perfect = parse.boolean("perfect", value)
        if not perfect and (why := why_no_pacman(width, height)):
            raise InputError(why)
    with reading("pattern", False) as value:
        pattern = parse.boolean("pattern", value)
    with reading("carver", DEFAULT_CARVER) as value:
        carver = algorithm_named("carve", value)
    seed = parse.seed(values.get("seed"))
    return Settings(width, height, entry, exit, perfect, pattern, carver, seed)
