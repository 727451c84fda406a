"""A case as it travels to a Dask worker, with the files it needs, and its measuring there."""

import functools
import hashlib
import shutil
import tempfile
import threading
from dataclasses import dataclass, field, replace
from pathlib import Path

from bench import plugins
from bench.run.crew import Crew
from bench.run.lineup import Heat
from bench.run.measure import Measured, measure
from bench.run.process import ROOT
from solvers.caches import digest_files
from solvers.errors import InputError
from solvers.registry import task_named

IDLE_SECONDS = 60
OTHER_CODE = "runs other solver code; install this same solverlab there and restart it"

Files = dict[str, bytes]  # by path inside a folder; the first is the one that the case names


@dataclass(frozen=True)
class Parcel:
    run: str
    digest: str
    heat: Heat
    files: dict[str, Files]  # by the path that the case uses on the client


def code_digest() -> str:
    """Names the solvers, checkers and harness as they are on this machine's disk."""
    found = (path for name in ("solvers", "bench") for path in (ROOT / name).rglob("*.[pch]*"))
    return digest_files(sorted(path for path in found if path.suffix in (".py", ".c", ".h")))


def _file_keys(heat: Heat) -> list[str]:
    kind = task_named(heat.case.settings.task).problem
    return [key for key in kind._file_keys if key in heat.case.keys]


def pack(heat: Heat, run: str, digest: str) -> Parcel:
    files = {
        e.home.plugin: _plugin_files(run, e.home.plugin) for e in heat.entrants if e.home.plugin
    }
    for key in _file_keys(heat):
        path = Path(heat.case.keys[key])
        files[str(path)] = {path.name: path.read_bytes()}
    return Parcel(run, digest, heat, files)


@functools.lru_cache(maxsize=1024)
def _plugin_files(run: str, plugin: str) -> Files:
    """Read once a run, so that an edit halfway does not reach some of its cases."""
    path = Path(plugin)
    return {f.relative_to(path.parent).as_posix(): f.read_bytes() for f in plugins.sources(path)}


@dataclass
class _Visit:
    """What one run keeps on one Dask worker."""

    folder: Path
    crews: dict[int, Crew] = field(default_factory=dict)  # one for each thread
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
        if threading.get_ident() not in visit.crews:
            visit.crews[threading.get_ident()] = Crew(worker.state.nthreads)
        here = {path: _unpack(visit.folder, path, files) for path, files in parcel.files.items()}
    case = parcel.heat.case
    keys = case.keys | {key: here[case.keys[key]] for key in _file_keys(parcel.heat)}
    entrants = tuple(
        replace(e, home=replace(e.home, plugin=here.get(e.home.plugin, "")))
        for e in parcel.heat.entrants
    )
    crew = visit.crews[threading.get_ident()]
    try:
        return worker.address, measure(crew, Heat(replace(case, keys=keys), entrants))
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
        for crew in visit.crews.values():
            crew.close()
        shutil.rmtree(visit.folder, ignore_errors=True)
