"""A case as it travels to a Dask worker, with the files it needs, and its measuring there."""

import functools
import re
import shutil
import tempfile
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from solverlab.solvers.errors import InputError

from .. import programs, text
from ..sampling.pool import WorkerPool
from ..sampling.source import Source
from .digests import lab_digest, python_files
from .measure import Measured, measure
from .rivals import Contest, Rival

IDLE_SECONDS = 60
OTHER_CODE = "runs other solver code; install this same solverlab there and restart it"

MAX_PROGRAM_BYTES = 64 * 2**20  # of a program's folder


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
