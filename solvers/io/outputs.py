"""Which files may be replaced. Every command and every `save` asks here.

A file that the user named is replaced unless `check` objects. A name of our own making goes through
`derived`, which steps aside for any file without our mark.
"""

import contextlib
import csv
import itertools
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError

MARK = "<!-- Made by Solverlab, which may replace this file. -->"  # follows the first tag
FOLDER_MARK = ".made-by-solverlab"  # an empty file in the folder
ANY_CSV = "any"  # in place of a header, where the caller has its own way to tell

_MARKED = rb"\s*(?i:<!doctype html>|<svg [^>]*>)\s*" + re.escape(MARK.encode())
_FOLDER = b"(?!)"  # the mark that no file has
_RESULTS = re.compile(r"\W*format\W+run\W+started\W")  # under whatever name they are kept
_HEAD_BYTES = 2**20


@dataclass
class _Command:
    tell: Callable[[str], None]
    inputs: dict[Path, None] = field(default_factory=dict)
    outputs: list[Path] = field(default_factory=list)


_running: ContextVar[_Command] = ContextVar("command")


@contextlib.contextmanager
def command(tell: Callable[[str], None]) -> Iterator[None]:
    """The span of one command, in which its inputs and outputs are kept apart."""
    token = _running.set(_Command(tell))
    try:
        yield
    finally:
        _running.reset(token)


def _current() -> _Command:
    return _running.get(_Command(lambda note: warnings.warn(note, stacklevel=4)))


def note_input(path: Path) -> None:
    _current().inputs[path] = None


def declare(inputs: Iterable[Path] = (), outputs: Iterable[Path] = ()) -> None:
    """Add to the command's files, and refuse any clash among all that it has read or declared."""
    running = _current()
    running.inputs |= dict.fromkeys(inputs)
    running.outputs += outputs
    for path in running.outputs:
        if clash := _clash(path):
            raise InputError(f"cannot write {path}: {clash}")


def check(path: Path, header: str | None = None, makes_folder: bool = False) -> None:
    """Refuse a file that may not be written. `header` is a pattern for the first lines of the
    only kind of CSV that the caller may replace."""
    if why := _clash(path) or _obstacle(path, header, makes_folder):
        raise InputError(f"cannot write {path}: {why}")


def derived(path: Path, mark: bytes = _MARKED, quiet: bool = False) -> Path:
    """`path` or, if somebody else's file is there, the first free name like it, which is told.
    `mark` is a pattern for the start of our own file."""
    tags = itertools.chain(["solverlab"], (f"solverlab-{n}" for n in itertools.count(2)))
    names = itertools.chain([path], (path.with_stem(f"{path.stem}.{tag}") for tag in tags))
    free = next(name for name in names if _is_ours(name, mark))
    if free != path and not quiet:
        _current().tell(f"{path} is not ours to replace, so {free.name} is written instead")
    return free


def derived_folder(path: Path) -> Path:
    """As `derived`, for a folder, which is made and marked."""
    folder = derived(path, _FOLDER)
    folder.mkdir(exist_ok=True)
    (folder / FOLDER_MARK).touch()
    return folder


def is_stream(path: Path) -> bool:
    """Is this a device, a pipe, or a name such as /dev/stdout for a file that is already open?"""
    is_alias = path.parent.as_posix() in ("/dev", "/dev/fd", "/proc/self/fd")
    return os.path.exists(path) and not os.path.isdir(path) and (is_alias or not path.is_file())


def _clash(path: Path) -> str | None:
    if is_stream(path):
        return None
    running = _current()
    for source in running.inputs:
        if _same(path, source):
            return f"that would overwrite the input, {source}"
    others = [other for other in running.outputs if _same(path, other)]
    return "two outputs would go to that one file" if others not in ([], [path]) else None


def _obstacle(path: Path, header: str | None, makes_folder: bool) -> str | None:
    if os.path.isdir(path):
        return "it is a folder"
    if not makes_folder and not os.path.isdir(path.parent):
        return f"there is no folder {path.parent}"
    if is_stream(path) or not os.path.isfile(path):
        return None
    if not os.access(path, os.W_OK):  # a rename would not ask
        return "it is read-only"
    if header != ANY_CSV and _is_other_csv(path, header):
        return "it is a CSV of another kind, and is not overwritten; choose another name"
    return None


def _is_other_csv(path: Path, header: str | None) -> bool:
    """A spreadsheet may have saved ours again, with its own quotes and separator."""
    if not os.path.getsize(path):
        return False
    lines = _head(path).decode("utf-8-sig", "replace").splitlines(keepends=True) or [""]
    if ".csv" not in (path.suffix.lower(), path.resolve().suffix.lower()):
        return bool(_RESULTS.match(lines[0]))
    try:
        first, *rows = csv.reader(lines, delimiter=max(",;\t", key=lines[0].count))
    except csv.Error:
        return True
    has_added_cells = len(first) > 1 and any(any(row[len(first) :]) for row in rows)
    text = "".join(",".join(row) + "\n" for row in (first, *rows))
    return has_added_cells or not (header and re.match(header + "\n", text))


def _is_ours(path: Path, mark: bytes) -> bool:
    """Is the name free, or taken by what we wrote earlier?"""
    running = _current()
    if any(_same(path, other) for other in (*running.inputs, *running.outputs)):
        return False
    if not os.path.lexists(path):
        return True
    if not os.access(path, os.R_OK | os.W_OK):
        return False
    if os.path.isdir(path):
        return mark == _FOLDER and (path / FOLDER_MARK).exists()
    return os.path.isfile(path) and bool(re.match(mark, _head(path)))


def _same(first: Path, second: Path) -> bool:
    try:
        return os.path.samefile(first, second)
    except OSError:
        return Path(os.path.realpath(first)) == Path(os.path.realpath(second))
    except ValueError:  # no file has such a name
        return False


def _head(path: Path) -> bytes:
    with contextlib.suppress(OSError), open(path, "rb") as file:
        return file.read(_HEAD_BYTES)
    return b""
