"""Learning which solvers users brought, without importing their files in this process."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from solverlab.solvers import registry
from solverlab.solvers.errors import InputError

from .. import machine, peers, plugins
from ..store.row import PLUGIN_TASK, Row
from ..worker.pool import WorkerPool
from ..worker.protocol import pack
from ..worker.source import Source
from .rivals import Rival
from .rows import tidy

_IDLE = "registers no solver; mark one with @solver(task, name)"


def plugin_rivals(pool: WorkerPool, files: list[Path]) -> tuple[list[Rival], list[Row]]:
    """The solvers in each file, and a row for each that does not load or serves no purpose."""
    sources = [Source(plugin=str(file)) for file in files]
    threads = ThreadPoolExecutor(2 * machine.cores())
    try:
        replies = list(threads.map(pool.load, sources))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    rivals, failures, idle = [], [], []
    for file, source, reply in zip(files, sources, replies, strict=True):
        if "refused" in reply:
            failures.append(_row(file, "error", reply["refused"]))
        elif not reply["solvers"]:
            idle.append(file)
            pool.retire(source)
        for found in reply.get("solvers", []):
            rivals.append(Rival(**found, label=found["name"], source=source, plugin=file.name))
    if files and not rivals:
        raise InputError(failures[0].message if failures else f"{files[0].name} {_IDLE}")
    imported = {source for file in files if idle for source in plugins.sources(file)[1:]}
    failures += [_row(file, "unsupported", f"it {_IDLE}") for file in idle if file not in imported]
    return rivals, failures


def _row(file: Path, status: str, why: str) -> Row:
    names: dict[str, Any] = {"task": PLUGIN_TASK, "instance": file.name, "solver": file.name}
    return Row(**names, status=status, message=tidy(why), **machine.facts())


def script_rivals() -> list[Rival]:
    """The solvers that the calling script or notebook registered. They travel pickled."""
    import cloudpickle

    solvers = [s for s in registry.outsiders() if not peers.is_peer(s) and s.plugin is None]
    rivals = []
    for solver in solvers:
        try:
            packed = pack((sys.path, cloudpickle.dumps([solver])))
        except Exception as error:
            raise InputError(
                f"the solver {solver.name!r} cannot be sent to a worker ({error}); "
                "put it in a file and pass that as a plug-in"
            ) from None
        rivals.append(Rival.of(solver, Source(pickled=packed)))
    return rivals
