"""The workers of one job: one for each source, started when needed and replaced when lost."""

import math
import threading
from collections.abc import Callable
from typing import Any, Protocol, Self, TypeVar

from solverlab.solvers.errors import InputError
from solverlab.solvers.runtime.free_memory import free_bytes

from .client import Worker
from .protocol import Message, Outcome, pack, unpack

T = TypeVar("T")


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
        self._memory_bytes = free_bytes() // jobs
        self._workers: dict[Loadable, Worker] = {}
        self._loaded: dict[Loadable, Message] = {}
        self._lock = threading.Lock()
        self._dismissed = False

    def start(self, source: Loadable) -> Worker:
        """The source's worker, which may still be starting in the background."""
        with self._lock:
            if self._dismissed:
                raise Dismissed
            if not self.has(source):
                self._loaded.pop(source, None)
                self._workers[source] = source.start()
            return self._workers[source]

    def has(self, source: Loadable) -> bool:
        return source in self._workers and not self._workers[source].closed

    def load(self, source: Loadable) -> Message:
        """What the source's worker has loaded, or why it refused."""
        worker = self.start(source)
        if source not in self._loaded:
            self._loaded[source] = source.load(worker)
        if "refused" in (reply := self._loaded[source]):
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
        return self._workers[source].solve(request | {"memory_bytes": memory_bytes})

    def call(
        self,
        source: Loadable,
        work: Callable[[], T],
        seconds: float = math.inf,
        memory_bytes: float = math.inf,
    ) -> T:
        """Run a module's function, or a `partial` of one, in the worker. The limits hold for what
        it does under `sample.timed`. Raises Lost or Refused."""
        reply = self.worker(source).ask({"do": "call", "work": pack(work)}, seconds, memory_bytes)
        return unpack(_accepted(reply)["result"])

    def retire(self, source: Loadable) -> None:
        """End the source's worker, so that its next request gets a fresh one."""
        if source in self._workers:
            self._workers[source].close()

    def close(self) -> None:
        with self._lock:
            self._dismissed = True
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
