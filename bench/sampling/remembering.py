"""Does a solver keep the results of its search between solves?

The sign is a first solve far slower than its repeats. Imports, compiling, set-up and noise give the
same sign, so a fresh worker that has warmed up on other questions has to show it again, or else
has to read a file that the first solve wrote.
"""

import contextlib

from solverlab.solvers.errors import InputError
from solverlab.solvers.interface import ANSWERED

from ..worker import kept
from ..worker.pool import Loadable, WorkerPool
from ..worker.protocol import Message, Outcome
from ..worker.watch import Lost

FACTOR = 20
LEAST_SECONDS = 2e-4  # a quicker first solve may differ that much through cold caches alone
_BEYOND_NOISE_SECONDS = 0.1  # a shorter one has to be slow in two fresh workers
_FILE_TIME_SECONDS = 0.02  # files are dated by a coarser clock


def is_suspect(first: Outcome, repeat_seconds: float) -> bool:
    return first.status in ANSWERED and first.seconds > max(LEAST_SECONDS, FACTOR * repeat_seconds)


def remembers(
    pool: WorkerPool, source: Loadable, request: Message, first: Outcome, repeat_seconds: float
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
            repeats = [pool.solve(source, request) for _ in range(2)]
            if not any(r.status in ANSWERED and is_suspect(again, r.seconds) for r in repeats):
                return False
            if again.seconds > _BEYOND_NOISE_SECONDS:
                break
    except Lost:
        return False
    finally:
        pool.retire(source)
    return True


def _first_again(
    pool: WorkerPool, source: Loadable, request: Message, started_at: float
) -> tuple[Outcome, bool]:
    """A first solve in a fresh worker, and whether its answer came from a file."""

    def ask(what: str, **more: object) -> Message:  # an older worker refuses all of these
        return pool.start(source).ask({**more, "do": f"bench.worker.kept:{what}"})

    def files() -> dict[str, str]:
        return ask("files", since=started_at - _FILE_TIME_SECONDS).get("files", {})

    ask("watch")  # before the plug-in is imported, which may be when it reads them
    pool.load(source)
    others = ask("other_questions", **request)
    if "refused" in others:
        with contextlib.suppress(InputError):
            others = kept.other_questions(request)
    seen = [files()]
    for change in others.get("changes", []):
        pool.solve(source, request | change)
        seen.append(files())
    ask("watch")  # a warm-up may have cost the worker its life
    pool.load(source)
    ask("import_untimed")
    again = pool.solve(source, request)
    # A store of answers is this question's own, or grew with the others. A table that serves all
    # questions does neither, and a log or a counter changes with this solve too.
    on_disk = any(
        file not in seen[-1]
        or (seen[-1][file] == digest and any(each.get(file, digest) != digest for each in seen))
        for file, digest in files().items()
    )
    return again, on_disk
