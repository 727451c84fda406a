"""Does a solver keep the results of its search between solves?

The sign is a first solve far slower than its repeats. Imports, compiling, set-up and noise give the
same sign, so a fresh worker that has warmed up on other questions has to show it again, or else
has to read a file that the first solve wrote.
"""

from collections.abc import Iterable
from functools import partial

from solverlab.solvers.interface import ANSWERED

from ..targets import kept
from ..targets.solvers import pack
from .client import Lost
from .outcome import Message, Outcome
from .pool import Refused, WorkerPool
from .source import Source

FACTOR = 20
LEAST_SECONDS = 2e-4  # a quicker first solve may differ that much through cold caches alone
_BEYOND_NOISE_SECONDS = 0.1  # a shorter one has to be slow in two fresh workers
_FILE_TIME_SECONDS = 0.02  # files are dated by a coarser clock


def is_suspect(first: Outcome, repeat_seconds: float) -> bool:
    return first.status in ANSWERED and first.seconds > max(LEAST_SECONDS, FACTOR * repeat_seconds)


def is_always_suspect(firsts: Iterable[Outcome], repeat_seconds: float) -> bool:
    """For a test, which has no other questions: each session's first call, with no import in it."""
    return all(is_suspect(first, repeat_seconds) and not first.imported for first in firsts)


def remembers(
    pool: WorkerPool, source: Source, request: Message, first: Outcome, repeat_seconds: float
) -> bool:
    """`first` is the first solve of the request in some worker. A suspect costs the source its
    worker, which the pool replaces."""
    if not is_suspect(first, repeat_seconds):
        return False
    request = request | {"min_seconds": 0.0, "cold": True}
    try:
        for _ in range(2):
            pool.retire(source)
            again, on_disk = _first_again(pool, source, request, first.started_at)
            if on_disk and again.status in ANSWERED:
                return True
            if not is_suspect(again, repeat_seconds):
                return False
            repeats = [pool.sample(source, request) for _ in range(2)]
            if not any(r.status in ANSWERED and is_suspect(again, r.seconds) for r in repeats):
                return False
            if again.seconds > _BEYOND_NOISE_SECONDS:
                break
    except (Lost, Refused):
        return False
    finally:
        pool.retire(source)
    return True


def _first_again(
    pool: WorkerPool, source: Source, request: Message, started_at: float
) -> tuple[Outcome, bool]:
    """A first solve in a fresh worker, and whether its answer came from a file."""

    def files() -> dict[str, str]:
        return pool.call(source, partial(kept.files, started_at - _FILE_TIME_SECONDS))

    watching = pack(kept.watch)  # before the plug-in is imported, which may be when it reads them
    pool.start(source, watching)
    seen = [files()]
    for change in pool.call(source, partial(kept.other_questions, request)):
        pool.sample(source, request | change)
        pool.start(source, watching)  # a warm-up may have cost the worker its life
        seen.append(files())
    pool.call(source, kept.import_untimed)
    again = pool.sample(source, request)
    # A store of answers is this question's own, or grew with the others. A table that serves all
    # questions does neither, and a log or a counter changes with this solve too.
    on_disk = any(
        file not in seen[-1]
        or (seen[-1][file] == digest and any(each.get(file, digest) != digest for each in seen))
        for file, digest in files().items()
    )
    return again, on_disk
