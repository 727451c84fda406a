"""Reading a maze file of either kind, however it was saved."""

import codecs
import dataclasses
import re

from ...errors import InputError
from ...io.files import StrPath, decode, read_bytes
from .hexfile import parse_hex
from .mazefile import MazeFile
from .micromouse import POSTS, parse_micromouse

MAX_FILE_BYTES = 400 * 2**20  # the largest maze, with a path through all of it
MAX_DECODED_BYTES = 64 * 2**20  # of a file that is not ASCII: a character may take four bytes

_PREAMBLE = re.compile(rb"\s*+(?:#[^\n]*+\s*+){0,10000}+")


def read_maze(path: StrPath) -> MazeFile:
    data = read_bytes(path, MAX_FILE_BYTES)
    try:
        return parse_maze(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_maze(content: bytes | str) -> MazeFile:
    """A hex or micromouse maze; its first character tells which."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    text = _as_utf8(data)
    start = next(_PREAMBLE.finditer(text)).end()
    if start == len(text):
        raise InputError("the file holds no maze")
    first_line = 1 + text.count(b"\n", 0, start)
    if text[start] in POSTS:
        return parse_micromouse(text[text.rfind(b"\n", 0, start) + 1 :], first_line)
    read = parse_hex(text[start:], first_line)
    quirks = {
        r"lines end in \r\n, not \n": b"\r" in data,
        "it is not plain ASCII": not _is_ascii(data),
        "the first row is not at the very start": start > 0,
    }
    found = (quirk for quirk, holds in quirks.items() if holds)
    return dataclasses.replace(read, quirks=(*read.quirks, *found))


def _is_ascii(data: bytes) -> bool:
    return data.isascii() and b"\0" not in data


def _as_utf8(data: bytes) -> bytes:
    """The text with `\\n` line ends, as bytes, on which the parsers are faster."""
    if len(data) > MAX_DECODED_BYTES and not _is_ascii(data.removeprefix(codecs.BOM_UTF8)):
        limit = f"{MAX_DECODED_BYTES // 2**20} MiB"
        raise InputError(f"a maze file that is not ASCII text is past the limit of {limit}")
    return decode(data).encode(errors="replace")
