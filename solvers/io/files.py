"""Reading text as people really save it, and writing files without ever losing the old one."""

import contextlib
import math
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError
from . import outputs

StrPath = str | os.PathLike[str]

LINE_ENDS = ("\r\r\n", "\r\n", "\r")  # the first is \r\n written in text mode on Windows

_NARROW = ["utf_8", "cp1252", "utf_16"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]  # only these write NULs


def read_bytes(path: StrPath, max_bytes: int) -> bytes:
    """A file's contents; one past the limit is refused before it is read."""
    outputs.note_input(Path(path))
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            if size <= max_bytes:
                data = file.read() if size else file.read(max_bytes + 1)
                if len(data) <= max_bytes:
                    return data
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {reason(error)}") from None
    raise InputError(f"{path} is larger than the limit of {max_bytes / 2**20:g} MiB")


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with no BOM and `\\n` for line ends."""
    import charset_normalizer  # here, since every plug-in imports this module

    # Our files are drawings and numbers, which the library cannot judge as it judges a language.
    # So it drops no reading as a mess, and UTF-8 is taken wherever it fits.
    encodings = _WIDE if b"\0" in data[:4] else _NARROW
    readings = charset_normalizer.from_bytes(
        data, threshold=math.inf, cp_isolation=encodings, preemptive_behaviour=False
    )
    if not readings:
        raise InputError("it is not text in UTF-8, UTF-16 or Windows-1252")
    text = str(min(readings, key=lambda each: "utf_8" not in each.could_be_from_charset))
    for line_end in LINE_ENDS if "\r" in text else ():
        text = text.replace(line_end, "\n")
    return text.replace("\ufeff", "").rstrip("\x1a")


def read_text(path: StrPath, max_bytes: int) -> str:
    data = read_bytes(path, max_bytes)
    try:
        return decode(data)
    except InputError as error:
        raise InputError(f"cannot read {path}: {error}") from None


@contextlib.contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once it is whole."""
    if outputs.is_stream(Path(path)):
        with open(path, "ab") as file:
            yield file
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with open(draft, "xb") as file:
            yield file
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


@contextlib.contextmanager
def writing(path: StrPath, header: str | None = None) -> Iterator[BinaryIO]:
    """`replacing` for a user's file, if `outputs.check` allows it. A failure is theirs to read."""
    try:
        outputs.check(Path(path), header)
        with replacing(path) as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot write {path}: {reason(error)}") from None


def reason(error: Exception) -> str:
    """Why a file could not be used, without the path and the number."""
    return (getattr(error, "strerror", None) or str(error)).lower()
