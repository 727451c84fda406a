"""Spreading cases over a Dask cluster. A case travels with the files that it needs."""

import contextlib
import functools
import itertools
import logging
import queue
import re
import secrets
import shutil
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import TracebackType
from typing import Any, NamedTuple

from solverlab.solvers.errors import InputError, describe, shown

from .. import machine, programs, text
from ..sampling.pool import WorkerPool
from ..sampling.source import Source
from ..store.row import Row
from .measure import Measured, measure
from .resuming import lab_digest, python_files
from .rivals import Contest, Rival

CONNECT_SECONDS = 5
WORKER_WAIT_SECONDS = 60  # for a first worker, or for another when the last one is gone
QUEUED_PER_THREAD = 4  # cases are submitted as others finish, so a sweep's size costs nothing
IDLE_SECONDS = 60
OTHER_CODE = "runs other solver code; install this same solverlab there and restart it"

MAX_PROGRAM_BYTES = 64 * 2**20  # of a program's folder


class Cluster:
    """A connection to a scheduler whose workers run the same code as this process."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--cluster needs Dask: install the `cluster` extra") from None
        # They log a traceback for each lost message.
        for library in ("distributed", "distributed.client", "tornado"):
            logging.getLogger(library).setLevel(logging.CRITICAL + 1)
        self._run = secrets.token_hex(8)
        self._digest = lab_digest()
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {shown(address)}: {error}") from None

    def __enter__(self) -> "Cluster":
        try:
            with self._failures_named():
                self._await_workers()
                digests = self._client.run(lab_digest, on_error="return")
            for worker, digest in digests.items():
                if digest != self._digest:
                    raise InputError(f"the worker {worker} {OTHER_CODE}")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        with contextlib.suppress(Exception):  # the cluster may be what failed
            self._client.run(dismiss, self._run, on_error="ignore", callback_timeout=0.5)
        with contextlib.suppress(Exception):
            self._client.close(timeout=0.5)

    def measure(self, contests: list[Contest]) -> Generator[Measured, None, None]:
        """Each case's rows as it finishes. Dask runs a dead worker's cases again elsewhere."""
        waiting = iter(contests)
        pending: dict[Any, Contest] = {}
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        while True:
            with self._failures_named(), contextlib.suppress(queue.Empty):
                threads = self._await_workers()
                free = QUEUED_PER_THREAD * sum(threads.values()) - len(pending)
                for contest in itertools.islice(waiting, max(0, free)):
                    pending[future := self._submit(contest, threads)] = contest
                    future.add_done_callback(finished.put)
                if not pending:
                    return
                future = finished.get(timeout=1)
                yield self._result(future, pending.pop(future), threads)

    def _submit(self, contest: Contest, threads: Counter[str]) -> Any:
        parcel = replace(pack(contest, self._run, self._digest), threads=dict(threads))
        key = f"case-{self._run}-{contest.case.number}"
        return self._client.submit(measure_parcel, parcel, key=key, pure=False)

    def _result(self, future: Any, contest: Contest, threads: Counter[str]) -> Measured:
        from distributed import KilledWorker

        try:
            worker, measured = future.result()
        except KilledWorker:
            return Measured([_killer_row(contest)])
        finally:
            future.release()
        for row in measured.rows:
            row.jobs = threads[host_of(worker)] or 1
        return measured

    @contextlib.contextmanager
    def _failures_named(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            gone = self._client.status != "running" or "scheduler-connection-lost" in str(error)
            raise _failed("the scheduler is gone" if gone else describe(error)) from None

    def _await_workers(self) -> Counter[str]:
        """How many cases each machine runs at once, as soon as there is a machine."""
        give_up_at = time.monotonic() + WORKER_WAIT_SECONDS
        while time.monotonic() < give_up_at:
            if self._client.status != "running":
                raise _failed("the scheduler is gone")
            threads: Counter[str] = Counter()
            with contextlib.suppress(OSError):  # the status will tell
                for worker, count in self._client.nthreads().items():
                    threads[host_of(worker)] += count
            if threads:
                return threads
            time.sleep(0.2)
        raise _failed(f"it has had no worker for {WORKER_WAIT_SECONDS} s")


def _killer_row(contest: Contest) -> Row:
    """One row for all the case's solvers, since nothing tells which of them it was."""
    case, [rival, *others] = contest.case, contest.rivals
    return Row(
        race=case.settings.race,
        case=case.number,
        task=rival.task,
        instance=case.instance,
        size=case.size,
        keys=case.normal_keys,
        solver=f"all {len(contest.rivals)} solvers" if others else rival.label,
        status="error",
        time_limit=case.settings.time_limit,
        message="the case killed its Dask worker each time that it ran",
        task_description=case.task_description,
        **machine.facts(),
    )


def _failed(why: str) -> InputError:
    return InputError(f"the cluster failed: {why}; finished rows are kept for --resume")


class File(NamedTuple):
    data: bytes
    mode: int


@dataclass(frozen=True)
class Parcel:
    run: str
    digest: str
    contest: Contest
    files: dict[str, File]  # by their paths on the client
    threads: Mapping[str, int] = field(default_factory=dict)  # of all Dask workers on each host


def pack(contest: Contest, run: str, digest: str) -> Parcel:
    files = {
        path: _read(Path(path))
        for path in (contest.case.keys[key] for key in contest.case.file_keys)
    }
    for rival in filter(None, (*contest.rivals, contest.reference)):
        files |= _files_of(run, rival.source)
    return Parcel(run, digest, contest, files)


@functools.lru_cache(maxsize=1024)
def _files_of(run: str, source: Source) -> dict[str, File]:
    """Read once a run, so that an edit halfway does not reach some of its cases."""
    own = source.program.files() if source.program else []
    if sum(file.stat().st_size for file in own) > MAX_PROGRAM_BYTES:
        raise InputError(
            f"the folder of the program {source.program.name!r} is past the limit of "
            f"{text.byte_count(MAX_PROGRAM_BYTES)} for a cluster; give it a `folder` of its own"
        )
    return {str(file): _read(file) for file in (*python_files(source), *own)}


def _read(file: Path) -> File:
    return File(file.read_bytes(), file.stat().st_mode)


@dataclass
class _Visit:
    """What one run keeps on one Dask worker."""

    folder: Path
    pools: dict[int, WorkerPool] = field(default_factory=dict)  # one for each thread
    built: dict[programs.Program, programs.Program] = field(default_factory=dict)
    running: int = 0
    farewell: threading.Timer | None = None  # for a client that was killed before it could say so


_visits: dict[str, _Visit] = {}
_lock = threading.Lock()


def measure_parcel(parcel: Parcel) -> tuple[str, Measured]:
    """Measure all rivals of one case here, and say where that is."""
    import distributed

    worker = distributed.get_worker()
    with _lock:
        if parcel.run not in _visits:
            if lab_digest() != parcel.digest:  # it may have joined after the run began
                raise InputError(f"the worker {worker.address} {OTHER_CODE}")
            _visits[parcel.run] = _Visit(Path(tempfile.mkdtemp(dir=worker.local_directory)))
        visit = _visits[parcel.run]
        visit.running += 1
        if visit.farewell:
            visit.farewell.cancel()
        if threading.get_ident() not in visit.pools:
            sharing = parcel.threads.get(host_of(worker.address), 0)
            visit.pools[threading.get_ident()] = WorkerPool(max(sharing, worker.state.nthreads))
        contest = _unpack(parcel, visit)
    pool = visit.pools[threading.get_ident()]
    try:
        return worker.address, measure(pool, [contest])[0]
    finally:
        with _lock:
            visit.running -= 1
            if not visit.running:
                visit.farewell = threading.Timer(IDLE_SECONDS, dismiss, [parcel.run])
                visit.farewell.daemon = True
                visit.farewell.start()


def _unpack(parcel: Parcel, visit: _Visit) -> Contest:
    """Lay the files out as they lie on the client, build the programs, and point the case there."""

    def here(path: str) -> str:
        return str(visit.folder.joinpath(*re.split(r"[/\\:]+", path)))

    def moved(rival: Rival) -> Rival:
        source, program = rival.source, rival.source.program
        if (
            program
            and (program := replace(program, folder=here(program.folder))) not in visit.built
        ):
            failure = programs.build([program]).get(program, "")
            visit.built[program] = replace(program, failure=failure)
        source = replace(
            source,
            plugins=tuple(map(here, source.plugins)),
            task_files=tuple(map(here, source.task_files)),
            folders=tuple(map(here, source.folders)),
            program=visit.built.get(program),
        )
        return replace(rival, source=source)

    for origin, file in parcel.files.items():
        if not (path := Path(here(origin))).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.data)
            path.chmod(file.mode | 0o600)
    contest, case = parcel.contest, parcel.contest.case
    keys = case.keys | {key: here(case.keys[key]) for key in case.file_keys}
    reference = contest.reference and moved(contest.reference)
    return Contest(replace(case, keys=keys), tuple(map(moved, contest.rivals)), reference)


def host_of(worker: str) -> str:
    return worker.rpartition(":")[0]


def dismiss(run: str) -> None:
    """End a run's processes on this worker and delete its files."""
    with _lock:
        visit = _visits.pop(run, None)
    if visit:
        for pool in visit.pools.values():
            pool.close()
        shutil.rmtree(visit.folder, ignore_errors=True)
