"""Reading a maze file of any kind, however it was saved."""

import codecs
import dataclasses
import re
from typing import Any

from ...errors import InputError
from ...io import parse
from ...io.files import StrPath, decode, read_bytes
from ...io.literals import MAX_PYTHON_LENGTH, literal, under_key
from ...io.plain import plain
from .hexfile import parse_hex
from .mazefile import MazeFile
from .micromouse import read_binary, read_drawing, read_numbers

MAX_FILE_BYTES = 400 * 2**20  # the largest maze, with a path through all of it
MAX_DECODED_BYTES = 64 * 2**20  # of a file that is not ASCII: a character may take four bytes

_PREAMBLE = re.compile(rb"\s*+(?:#[^\n]*+\s*+){0,10000}+")
_HEAD_BYTES = 2**16
_TILE_ROWS = re.compile(r"[01SsEeGgAB#@█■*.Xx_\s,;\[\]()'\"]+")
_BINARY_ROWS = re.compile(r"[\s,;\[\]()01SsGg]*(?:[Ee][\s,;\[\]()01SsGg]*)?")

# The first that knows a text reads it, and what none of them knows is hex.
_READERS = (read_numbers, read_drawing)


def read_maze(path: StrPath) -> MazeFile:
    data = read_bytes(path, MAX_FILE_BYTES)
    try:
        return parse_maze(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_maze(content: bytes | str) -> MazeFile:
    """A maze in any of the formats; its contents tell which."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if read := read_binary(data):
        return read
    text = _as_utf8(data)
    value = literal(text.decode()) if len(text) <= 16 * MAX_PYTHON_LENGTH else None
    if value is not None:
        listed = _parse_text(_spelt_out(value).encode(errors="replace"), data)
        return dataclasses.replace(listed, kind="list", quirks=())
    return _parse_text(text, data)


def _spelt_out(value: Any) -> str:
    """The file that a list of rows stands for. A dict may hold the ends beside it."""
    rows = under_key(value, "maze", ("maze", "rows", "grid", "walls", "cells"))
    if not isinstance(rows, list) or not all(isinstance(row, list | str) for row in rows):
        raise InputError("a maze in JSON or Python is a list of rows")
    keys = {str(key).lower(): each for key, each in value.items()} if rows is not value else {}
    ends = (
        [str(plain(keys[key])) for key in ("entry", "exit")]
        if keys.keys() >= {"entry", "exit"}
        else []
    )
    return "\n".join([*("".join(map(_digit, row)) for row in rows), "", *ends])


def _digit(cell: object) -> str:
    """A sign of a row as it is, and a sum of walls in hex."""
    if isinstance(cell, str) and len(cell) == 1:
        return cell
    return f"{parse.integer('a sum of walls', plain(cell), 0, 15):X}"


def _parse_text(text: bytes, data: bytes) -> MazeFile:
    """`data` is the file as it was saved."""
    start = next(_PREAMBLE.finditer(text)).end()
    first_line = 1 + text.count(b"\n", 0, start)
    body = text[text.rfind(b"\n", 0, start) + 1 :]
    for reader in _READERS:
        if read := reader(body, first_line):
            return read
    if _is_tiles(text[:_HEAD_BYTES], body[:_HEAD_BYTES]):
        raise InputError(
            "this is a grid of tiles, not a maze of walls; `solverlab pathfind` reads it"
        )
    if start == len(text):
        raise InputError("the file holds no maze")
    read = parse_hex(text[start:], first_line)
    quirks = {
        r"lines end in \r\n, not \n": b"\r" in data,
        "it is not plain ASCII": not _is_ascii(data),
        "the first row is not at the very start": start > 0,
    }
    found = (quirk for quirk, holds in quirks.items() if holds)
    return dataclasses.replace(read, quirks=(*read.quirks, *found))


def _is_tiles(head: bytes, after_comments: bytes) -> bool:
    """Rows of 0 and 1, which as hex would have no border; rows of `#`; or a Moving AI map."""
    text, rows = (part.decode(errors="ignore").strip() for part in (head, after_comments))
    if text.startswith("type octile") or (len(rows) > 1 and _BINARY_ROWS.fullmatch(rows)):
        return True
    has_walls = "\n" in text and any(wall in text for wall in "#@█■")
    return has_walls and bool(_TILE_ROWS.fullmatch(text)) and sum(map(text.count, "ABE")) <= 2


def _is_ascii(data: bytes) -> bool:
    return data.isascii() and b"\0" not in data


def _as_utf8(data: bytes) -> bytes:
    """The text with `\\n` line ends, as bytes, on which the parsers are faster."""
    if len(data) > MAX_DECODED_BYTES and not _is_ascii(data.removeprefix(codecs.BOM_UTF8)):
        limit = f"{MAX_DECODED_BYTES // 2**20} MiB"
        raise InputError(f"a maze file that is not ASCII text is past the limit of {limit}")
    return decode(data).encode(errors="replace")
