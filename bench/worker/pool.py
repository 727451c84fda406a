"""The workers of one job: one for each source, started when needed and replaced when lost."""

import threading
from collections import defaultdict

import psutil

from solverlab.solvers.interface import Keys
from solverlab.solvers.runtime.free_memory import free_bytes

from ..run.rivals import Rival, Source
from ..suite import Settings
from .client import Worker
from .protocol import Message, Outcome


class Dismissed(Exception):
    """The run was stopped from another thread."""


class WorkerPool:
    """It also keeps what the job learns about solvers from case to case."""

    def __init__(self, jobs: int = 1) -> None:
        self.warmup_seconds: defaultdict[Rival, float] = defaultdict(float)
        self.remembering: set[Rival] = set()
        self._room_bytes = free_bytes() // jobs
        self._alone = jobs == 1
        self._core: int | None = None
        self._workers: dict[Source, Worker] = {}
        self._lock = threading.Lock()
        self._dismissed = False

    def start(self, source: Source) -> Message:
        """Give a source a fresh worker, and return what that loaded."""
        with self._lock:
            if self._dismissed:
                raise Dismissed
            if source in self._workers:
                self._workers[source].close()
            self._workers[source] = worker = Worker()
        reply = worker.load(
            [source.plugin] if source.plugin else [], bool(source.library), source.pickled
        )
        if "refused" in reply or (source.plugin and not reply["solvers"]):
            worker.close()
        return reply

    def choose_core(self) -> None:
        """Have all solves start on one core from now on, where the system can tell them apart.

        Rivals may live in different workers, and one core of a shared machine can be a third
        slower than the next for seconds at a time. The core that runs this call is free.
        """
        process = psutil.Process()
        if self._alone and hasattr(process, "cpu_num") and hasattr(process, "cpu_affinity"):
            self._core = process.cpu_num()

    def solve(
        self, entrant: Rival, settings: Settings, keys: Keys, seed: int, **options: object
    ) -> Outcome:
        worker = self._workers.get(entrant.source)
        if (worker is None or worker.closed) and "refused" in (reply := self.start(entrant.source)):
            return Outcome.from_reply(reply)
        request = {"task": entrant.task, "solver": entrant.name, "keys": keys, "seed": seed}
        limits = {
            "core": self._core,
            "time_limit": settings.time_limit,
            "memory_bytes": min(settings.memory_bytes, self._room_bytes),
        }
        return self._workers[entrant.source].solve(request | limits | options)

    def close(self) -> None:
        with self._lock:
            self._dismissed = True
            for worker in self._workers.values():
                worker.close()
