"""What runs outside the server: users' solvers, which may hang or crash, and all recordings."""

import contextlib
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from solverlab._replay.recording import Recording, record, traced
from solverlab.bench.plugins import Plugin, sources
from solverlab.bench.sampling.one_off import Order, solve_in_worker
from solverlab.bench.sampling.pool import WorkerPool
from solverlab.bench.sampling.source import Source
from solverlab.solvers.errors import InputError
from solverlab.solvers.interface import Result
from solverlab.solvers.io.files import reason
from solverlab.solvers.registry import task_of
from solverlab.solvers.runtime.caches import digest_files

TASKS = ("tour", "count", "game", "carve", "braid", "route")  # those that a page can show


class PluginSolver(NamedTuple):
    source: Source
    description: str
    unit: str


class Workers:
    """The server never imports a plug-in. One that is edited is loaded again at its next use."""

    def __init__(self, plugins: Sequence[Plugin] = ()) -> None:
        self.solvers: dict[str, dict[str, PluginSolver]] = {task: {} for task in TASKS}
        self._pool = WorkerPool()
        self._locks: defaultdict[Source, threading.Lock] = defaultdict(threading.Lock)
        self._versions: dict[Source, str] = {}
        for plugin in plugins:
            self._add(Source(plugins=(str(plugin.file),), folders=plugin.import_folders, echo=True))

    def _add(self, source: Source) -> None:
        with self._turn(source):
            reply = self._pool.start(source).loaded()
        if "refused" in reply:
            raise InputError(reply["refused"])
        playable = [solver for solver in reply["solvers"] if solver["task"] in TASKS]
        if not playable:
            name, tasks = Path(source.plugin).name, ", ".join(TASKS)
            raise InputError(f"{name} has no solver for the playground's tasks: {tasks}")
        for solver in playable:
            task, name = solver["task"], solver["name"]
            if name in self.solvers[task]:
                raise InputError(f"two plug-ins have a {task} solver {name!r}")
            self.solvers[task][name] = PluginSolver(source, solver["description"], solver["unit"])

    def source_of(self, problem: object, name: str | None) -> Source | None:
        """The plug-in that has this solver, if any."""
        found = self.solvers[task_of(problem).name].get(name or "")
        return found.source if found else None

    def solve(self, source: Source, order: Order) -> Result:
        with self._turn(source):
            result = solve_in_worker(self._pool, source, order)
        result.solver = order.solver
        return result

    def record(self, order: Order) -> Recording:
        source = traced(self.source_of(order.problem, order.solver) or Source())
        with self._turn(source):
            return record(self._pool, source, order)

    def close(self) -> None:
        self._pool.close()

    @contextlib.contextmanager
    def _turn(self, source: Source) -> Iterator[None]:
        """A worker takes one request at a time."""
        with self._locks[source]:
            try:
                files = sources(Path(source.plugin), source.folders) if source.plugin else []
                version = digest_files(files)
            except OSError as error:
                raise InputError(f"cannot read {source.plugin}: {reason(error)}") from None
            if self._versions.setdefault(source, version) != version:
                self._versions[source] = version
                self._pool.retire(source)
            yield
