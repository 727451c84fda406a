"""Reading a maze file of either kind, however it was saved."""

import dataclasses
import re

from solvers.errors import InputError
from solvers.files import StrPath, decode, read_bytes
from solvers.maze.formats.hexfile import parse_hex
from solvers.maze.formats.mazefile import MazeFile
from solvers.maze.formats.micromouse import POSTS, parse_micromouse

MAX_FILE_BYTES = 400 * 2**20  # the largest maze, with a path through all of it

_PREAMBLE = re.compile(rb"(?:[ \t\v\f]*+(?:#[^\n]*+)?\n)*+[ \t\v\f]*+")


def read_maze(path: StrPath) -> MazeFile:
    data = read_bytes(path, MAX_FILE_BYTES)
    try:
        return parse_maze(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_maze(content: bytes | str) -> MazeFile:
    """A hex or micromouse maze; its first character tells which."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    # Most files are plain, and a huge one is not worth decoding.
    plain = data.isascii() and not any(code in data for code in b"\0\r\x1a")
    text = data if plain else decode(data).encode(errors="replace")
    start = next(_PREAMBLE.finditer(text)).end()
    if start == len(text):
        raise InputError("the file holds no maze")
    first_line = 1 + text.count(b"\n", 0, start)
    if text[start] in POSTS:
        return parse_micromouse(text[text.rfind(b"\n", 0, start) + 1 :], first_line)
    read = parse_hex(text[start:], first_line)
    if b"\r" in data:
        return dataclasses.replace(read, quirks=(*read.quirks, r"lines end in \r\n, not \n"))
    return read
