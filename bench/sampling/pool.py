"""The workers of one job: one for each source, started when needed and replaced when lost."""

import math
import random
import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Self, TypeVar

from solverlab.solvers.errors import InputError
from solverlab.solvers.runtime.free_memory import free_bytes

from ..scratch import scratch_folder
from ..targets.solvers import OFFERS, pack, unpack
from .client import Worker
from .outcome import Message, Outcome
from .source import Source

if TYPE_CHECKING:
    from ..worker.stopwatch import Stopwatch

T = TypeVar("T")

MOST_WORKERS = 8  # alive on a machine, each perhaps with its copy of numba
FEWEST_WORKERS = 4  # of one pool


class Dismissed(Exception):
    """The pool was closed from another thread."""


class Refused(InputError):
    """A worker could not load its source, or do what it was asked."""


class WorkerPool:
    """`jobs` is the number of pools that share this machine's memory."""

    def __init__(self, jobs: int = 1) -> None:
        self.jobs = jobs
        self.capacity = max(FEWEST_WORKERS, MOST_WORKERS // jobs)
        self._reserved: set[Source] = set()
        self._memory_bytes = free_bytes() // jobs
        self._in_use: dict[int, Source] = {}  # the latest source of each thread
        self._workers: dict[Source, Worker] = {}
        self.patience = math.inf  # of its workers
        self._lock = threading.Lock()
        self._dismissed = False

    def start(self, source: Source, before: str = "") -> Worker:
        """The source's worker, which may still be starting in the background."""
        with self._lock:
            if self._dismissed:
                raise Dismissed
            self._in_use[threading.get_ident()] = source
            if not self.has(source):
                self._make_way()
                self._workers[source] = Worker(source, before)
            self._workers[source].patience = self.patience
            return self._workers[source]

    def reserve(self, sources: Iterable[Source]) -> None:
        """Start these together, and keep them until the next call. Others may have to make way."""
        self._reserved = set(sources)
        for source in random.sample([*self._reserved], len(self._reserved)):
            self.start(source)

    def _make_way(self) -> None:
        """At random: cases visit their workers in a cycle, which defeats ending the oldest."""
        for source in [source for source, worker in self._workers.items() if worker.closed]:
            del self._workers[source]
        live = {thread.ident for thread in threading.enumerate()}
        busy = self._reserved | {s for thread, s in self._in_use.items() if thread in live}
        idle = [s for s in self._workers if s not in busy]
        excess = len(self._workers) + 1 - self.capacity
        for source in random.sample(idle, max(0, min(excess, len(idle)))):
            self._workers.pop(source).close()

    def has(self, source: Source) -> bool:
        worker = self._workers.get(source)
        return worker is not None and not worker.closed

    def worker(self, source: Source) -> Worker:
        """The source's worker, ready for requests."""
        _accepted((worker := self.start(source)).loaded())
        return worker

    def sample(self, source: Source, request: Message) -> Outcome:
        """Within the request's limits and this pool's share of memory."""
        if "refused" in (reply := (worker := self.start(source)).loaded()):
            return Outcome.from_reply(reply)
        request = request | {"memory_bytes": min(request["memory_bytes"], self._memory_bytes)}
        if not request.get("has_cost"):
            return worker.sample(request)
        with scratch_folder() as folder:
            outcome = worker.sample(request := request | {"offers": str(folder)})
            if outcome.was_killed and (folder / OFFERS).exists() and "instrument" not in request:
                salvaged = self.worker(source).sample(request | {"killed": outcome.message})
                salvaged.was_killed = True
                return outcome if salvaged.status == "timeout" else salvaged
        return outcome

    def call(
        self,
        source: Source,
        work: Callable[["Stopwatch"], T],
        seconds: float = math.inf,
        memory_bytes: float = math.inf,
    ) -> T:
        """Run a module's function, or a `partial` of one, in the worker. The limits hold for what
        it does under the stopwatch's `timed`. Raises Lost or Refused."""
        reply = self.worker(source).ask({"do": "call", "work": pack(work)}, seconds, memory_bytes)
        return unpack(_accepted(reply)["result"])

    def retire(self, *sources: Source) -> None:
        """End these sources' workers, or all, so that the next request gets a fresh one."""
        workers = [w for source, w in [*self._workers.items()] if source in sources or not sources]
        for worker in workers:
            worker.dismiss()
        for worker in workers:
            worker.close()

    def close(self) -> None:
        with self._lock:
            self._dismissed = True
            self.retire()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()


def _accepted(reply: Message) -> Message:
    if "refused" in reply:
        raise Refused(reply["refused"])
    return reply
