"""Reading text as people really save it, and writing files without ever losing the old one."""

import codecs
import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError

StrPath = str | os.PathLike[str]

LINE_ENDS = ("\r\r\n", "\r\n", "\r")  # the first is \r\n written in text mode on Windows

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: StrPath, max_bytes: int) -> bytes:
    """A file's contents; one past the limit is refused before it is read."""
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
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and len(data) > 1 and (data[0] == 0) != (data[1] == 0):
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        text = data.decode(encoding or "cp1252", errors="replace")
    for line_end in LINE_ENDS:
        text = text.replace(line_end, "\n")
    return text.replace("\ufeff", "").rstrip("\x1a")


def read_text(path: StrPath, max_bytes: int) -> str:
    return decode(read_bytes(path, max_bytes))


@contextlib.contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once it is whole."""
    if _is_stream(Path(path)):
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


def _is_stream(path: Path) -> bool:
    """Is this a device, a pipe, or a name such as /dev/stdout for a file that is already open?"""
    is_alias = path.parent.as_posix() in ("/dev", "/dev/fd", "/proc/self/fd")
    return path.exists() and (is_alias or not path.is_file())


@contextlib.contextmanager
def writing(path: StrPath) -> Iterator[BinaryIO]:
    """`replacing` for a file that the user named, so that a failure is theirs to read."""
    try:
        if os.path.isfile(path) and not os.access(path, os.W_OK):  # a rename would not ask
            raise InputError(f"cannot write {path}: it is read-only")
        with replacing(path) as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot write {path}: {reason(error)}") from None


def reason(error: Exception) -> str:
    """Why a file could not be used, without the path and the number."""
    return (getattr(error, "strerror", None) or str(error)).lower()
