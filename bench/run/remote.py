"""A case as it travels to a Dask worker, with the files it needs, and its measuring there."""

import functools
import hashlib
import shutil
import tempfile
import threading
from dataclasses import dataclass, field, replace
from pathlib import Path

from solverlab.solvers.errors import InputError
from solverlab.solvers.registry import task_named
from solverlab.solvers.runtime.caches import digest_files

from .. import plugins
from ..layout import BENCH, SOLVERS
from ..worker.pool import WorkerPool
from .measure import Measured, measure
from .rivals import Contest

IDLE_SECONDS = 60
OTHER_CODE = "runs other solver code; install this same solverlab there and restart it"

Files = dict[str, bytes]  # by path inside a folder; the first is the one that the case names


@dataclass(frozen=True)
class Parcel:
    run: str
    digest: str
    contest: Contest
    files: dict[str, Files]  # by the path that the case uses on the client


def code_digest() -> str:
    """Names the solvers, checkers and harness as they are on this machine's disk."""
    found = (path for folder in (SOLVERS, BENCH) for path in folder.rglob("*.[pch]*"))
    return digest_files(sorted(path for path in found if path.suffix in (".py", ".c", ".h")))


def _file_keys(contest: Contest) -> list[str]:
    kind = task_named(contest.case.settings.task)
    return [key for key in kind.file_keys if key in contest.case.keys]


def pack(contest: Contest, run: str, digest: str) -> Parcel:
    files = {
        e.source.plugin: _plugin_files(run, e.source.plugin)
        for e in contest.rivals
        if e.source.plugin
    }
    for key in _file_keys(contest):
        path = Path(contest.case.keys[key])
        files[str(path)] = {path.name: path.read_bytes()}
    return Parcel(run, digest, contest, files)


@functools.lru_cache(maxsize=1024)
def _plugin_files(run: str, plugin: str) -> Files:
    """Read once a run, so that an edit halfway does not reach some of its cases."""
    path = Path(plugin)
    return {f.relative_to(path.parent).as_posix(): f.read_bytes() for f in plugins.sources(path)}


@dataclass
class _Visit:
    """What one run keeps on one Dask worker."""

    folder: Path
    pools: dict[int, WorkerPool] = field(default_factory=dict)  # one for each thread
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
            if code_digest() != parcel.digest:  # it may have joined after the run began
                raise InputError(f"the worker {worker.address} {OTHER_CODE}")
            _visits[parcel.run] = _Visit(Path(tempfile.mkdtemp(dir=worker.local_directory)))
        visit = _visits[parcel.run]
        visit.running += 1
        if visit.farewell:
            visit.farewell.cancel()
        if threading.get_ident() not in visit.pools:
            visit.pools[threading.get_ident()] = WorkerPool(worker.state.nthreads)
        here = {path: _unpack(visit.folder, path, files) for path, files in parcel.files.items()}
    case = parcel.contest.case
    keys = case.keys | {key: here[case.keys[key]] for key in _file_keys(parcel.contest)}
    rivals = tuple(
        replace(e, source=replace(e.source, plugin=here.get(e.source.plugin, "")))
        for e in parcel.contest.rivals
    )
    pool = visit.pools[threading.get_ident()]
    try:
        return worker.address, measure(pool, Contest(replace(case, keys=keys), rivals))
    finally:
        with _lock:
            visit.running -= 1
            if not visit.running:
                visit.farewell = threading.Timer(IDLE_SECONDS, dismiss, [parcel.run])
                visit.farewell.daemon = True
                visit.farewell.start()


def _unpack(folder: Path, origin: str, files: Files) -> str:
    own = folder / hashlib.sha256(origin.encode(errors="replace")).hexdigest()[:16]
    if not own.exists():
        for name, data in files.items():
            (own / name).parent.mkdir(parents=True, exist_ok=True)
            (own / name).write_bytes(data)
    return str(own / next(iter(files)))


def dismiss(run: str) -> None:
    """End a run's processes on this worker and delete its files."""
    with _lock:
        visit = _visits.pop(run, None)
    if visit:
        for pool in visit.pools.values():
            pool.close()
        shutil.rmtree(visit.folder, ignore_errors=True)
