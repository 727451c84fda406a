"""The answers that a solver offers while it searches, and how late its last one may come.

Each offer is written down at once, so that a file of them outlives a solver that is killed:

    | where the newest is | kept | kept | ... | the newest, in one of two places |

A record points to the kept one before it. The newest is never written over, and the pointer moves
only when a record is whole.
"""

import contextlib
import math
import mmap
import os
import pickle
import struct
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

Offer = tuple[float, bytes]  # seconds from the start, and a pickled answer

GRACE_SHARE, GRACE_SECONDS = 0.05, 0.05  # past the limit: the more of the two
_MOST_WAIT_SECONDS = 0.25  # for a core, that the grace is stretched by
_SPACING, _LEAST_GAP_SECONDS = 1.1, 1e-4  # between kept offers: about 25 for each power of ten
_LARGE_BYTES = 2**22  # such answers are kept half as often
_POINTER = struct.Struct("q")
_RECORD = struct.Struct("dqq")  # its time, where the one before is, and its answer's length


class Offers:
    """In `file`, or else in memory. Of those that come close together, it keeps the last."""

    def __init__(self, file: Path | None = None) -> None:
        self._file, self._lock = file, threading.RLock()
        _everyones.add(self)
        self._buffer: Any = bytearray()
        self.begin(float, 0.0)

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        return type(None), ()  # a budget that is sent to another process takes no offers

    def begin(self, now: Callable[[], float], limit: float | None) -> None:
        """Forget the solve before."""
        self._newest = self._kept = 0
        self._end = self._free = _POINTER.size  # of the newest, and of the last that is kept
        if self._buffer:
            self._buffer[: _POINTER.size] = _POINTER.pack(0)
        self._now, self._limit = now, math.inf if limit is None else limit
        self._keep_at, self._started = 0.0, now()

    def add(self, answer: object) -> None:
        seconds = self._now() - self._started
        if seconds > self._limit:
            return
        data = frozen(answer)
        size = _RECORD.size + len(data)
        with self._lock:
            if seconds >= self._keep_at:
                spaced = seconds * (_SPACING + size / _LARGE_BYTES) + _LEAST_GAP_SECONDS
                self._keep_at = spaced if self._newest else 0.0  # the first is always kept
                self._kept, self._free = self._newest, self._end
            start = self._free if self._free + size <= self._newest else self._end
            if (end := start + size) > len(self._buffer):
                self._grow(2 * end)
            self._buffer[start:end] = _RECORD.pack(seconds, self._kept, len(data)) + data
            self._buffer[:8] = _POINTER.pack(start)
            self._newest, self._end = start, end

    def _grow(self, size: int) -> None:
        if self._file is None:
            self._buffer += bytes(size - len(self._buffer))
            return
        self.close()
        with open(self._file, "a+b") as file:
            file.truncate(size)
            self._buffer = mmap.mmap(file.fileno(), size)

    def close(self) -> None:
        with self._lock:
            if isinstance(self._buffer, mmap.mmap):
                self._buffer.close()
            self._buffer = bytearray()

    def kept(self) -> list[Offer]:
        with self._lock:
            return kept_in(self._buffer)


def _disown() -> None:
    """A fork shares the file, and must not write to it."""
    for offers in _everyones:
        offers._file, offers._buffer, offers._lock = None, bytearray(), threading.RLock()
        offers.begin(float, -1.0)


_everyones = weakref.WeakSet[Offers]()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)


def kept_in(written: bytes) -> list[Offer]:
    """The earliest first."""
    found, start = [], _POINTER.unpack_from(written)[0] if written else 0
    while start:
        seconds, before, length = _RECORD.unpack_from(written, start)
        start += _RECORD.size
        found.append((seconds, bytes(written[start : start + length])))
        start = before
    return found[::-1]


def frozen(answer: object) -> bytes:
    try:
        return pickle.dumps(answer, 5)
    except (pickle.PicklingError, AttributeError):  # its class is a notebook's or a function's own
        import cloudpickle

        return bytes(cloudpickle.dumps(answer))


def last_moment(limit: float, waiting_share: float = 0.0) -> float:
    """Until when an answer counts, from one that spends this share of its time without a core."""
    grace = max(GRACE_SHARE * limit, GRACE_SECONDS)
    stretched = grace / max(1 - waiting_share, 1e-3)
    return limit + min(stretched, grace + _MOST_WAIT_SECONDS)


def queued_seconds() -> float:
    """How long this thread has waited for a core, where the system tells."""
    with contextlib.suppress(OSError), open("/proc/thread-self/schedstat", "rb", 0) as file:
        return int(file.read(200).split()[1]) / 1e9
    return 0.0
