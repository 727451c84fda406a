"""The workers of one job: one for each source, started when needed and replaced when lost."""

import math
import random
import threading
from collections.abc import Callable, Iterable
from typing import Any, Protocol, Self, TypeVar

from solverlab.solvers.errors import InputError
from solverlab.solvers.runtime.free_memory import free_bytes

from . import usage
from .client import Worker
from .protocol import Message, Outcome, pack, unpack

T = TypeVar("T")

MOST_WORKERS = 10  # alive on a machine, each with its copy of numba
FEWEST_WORKERS = 4  # of one pool
COARSE_TICK_SECONDS = 1e-3


class Loadable(Protocol):
    """A `Source`, or a side of the gate. Equal ones share a worker."""

    def start(self) -> Worker: ...

    def load(self, worker: Worker) -> Message: ...


class Dismissed(Exception):
    """The pool was closed from another thread."""


class Refused(InputError):
    """A worker could not load its source, or do what it was asked."""


class WorkerPool:
    """`jobs` is the number of pools that share this machine's memory."""

    def __init__(self, jobs: int = 1) -> None:
        self.jobs = jobs
        self.capacity = max(FEWEST_WORKERS, MOST_WORKERS // jobs)
        self._reserved: set[Loadable] = set()
        self._memory_bytes = free_bytes() // jobs
        self._in_use: dict[int, Loadable] = {}  # the latest source of each thread
        self._workers: dict[Loadable, Worker] = {}
        self._loaded: dict[Loadable, Message] = {}
        self._lock = threading.Lock()
        self._dismissed = False

    def start(self, source: Loadable) -> Worker:
        """The source's worker, which may still be starting in the background."""
        with self._lock:
            if self._dismissed:
                raise Dismissed
            self._in_use[threading.get_ident()] = source
            if not self.has(source):
                self._make_way()
                self._loaded.pop(source, None)
                self._workers[source] = source.start()
            return self._workers[source]

    def reserve(self, sources: Iterable[Loadable]) -> None:
        """Start these together, and keep them until the next call. Others may have to make way."""
        self._reserved = set(sources)
        for source in self._reserved:
            self.start(source)

    def _make_way(self) -> None:
        """At random: cases visit their workers in a cycle, which defeats ending the oldest."""
        for source in [source for source, worker in self._workers.items() if worker.closed]:
            del self._workers[source]
        live = {thread.ident for thread in threading.enumerate()}
        busy = self._reserved | {s for thread, s in self._in_use.items() if thread in live}
        idle = [s for s in self._workers if s in self._loaded and s not in busy]
        excess = len(self._workers) + 1 - self.capacity
        for source in random.sample(idle, max(0, min(excess, len(idle)))):
            self._workers.pop(source).close()

    def has(self, source: Loadable) -> bool:
        worker = self._workers.get(source)
        return worker is not None and not worker.closed

    def load(self, source: Loadable) -> Message:
        """What the source's worker has loaded, or why it refused."""
        worker = self.start(source)
        if (reply := self._loaded.get(source)) is None:
            self._loaded[source] = reply = source.load(worker)
        if "refused" in reply:
            worker.close()
        return reply

    def worker(self, source: Loadable) -> Worker:
        """The source's worker, ready for requests."""
        _accepted(self.load(source))
        return self._workers[source]

    def solve(self, source: Loadable, request: Message) -> Outcome:
        """A sample, within the request's limits and this pool's share of memory."""
        if "refused" in (reply := self.load(source)):
            return Outcome.from_reply(reply)
        memory_bytes = min(request["memory_bytes"], self._memory_bytes)
        outcome = self._workers[source].solve(request | {"memory_bytes": memory_bytes})
        if max(outcome.cpu_tick, usage.cpu_tick()) > COARSE_TICK_SECONDS:
            outcome.cpu_seconds = outcome.seconds  # such a clock would read most samples as 0
        return outcome

    def call(
        self,
        source: Loadable,
        work: Callable[[], T],
        seconds: float = math.inf,
        memory_bytes: float = math.inf,
    ) -> T:
        """Run a module's function, or a `partial` of one, in the worker. The limits hold for what
        it does under `gauge.timed`. Raises Lost or Refused."""
        reply = self.worker(source).ask({"do": "call", "work": pack(work)}, seconds, memory_bytes)
        return unpack(_accepted(reply)["result"])

    def retire(self, source: Loadable) -> None:
        """End the source's worker, so that its next request gets a fresh one."""
        if worker := self._workers.get(source):
            worker.close()

    def close(self) -> None:
        with self._lock:
            self._dismissed = True
            for worker in self._workers.values():
                worker.dismiss()
            for worker in self._workers.values():
                worker.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()


def _accepted(reply: Message) -> Message:
    if "refused" in reply:
        raise Refused(reply["refused"])
    return reply
