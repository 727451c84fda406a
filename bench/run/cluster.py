"""Spreading cases over a Dask cluster: the client's side. `remote` is the workers'."""

import contextlib
import itertools
import logging
import queue
import secrets
import time
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import replace
from types import TracebackType
from typing import Any

from solverlab.solvers.errors import InputError, describe, shown

from .. import machine
from ..store.row import Row
from . import remote
from .digests import lab_digest
from .measure import Measured
from .rivals import Contest

CONNECT_SECONDS = 5
WORKER_WAIT_SECONDS = 60  # for a first worker, or for another when the last one is gone
QUEUED_PER_THREAD = 4  # cases are submitted as others finish, so a sweep's size costs nothing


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
                    raise InputError(f"the worker {worker} {remote.OTHER_CODE}")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        with contextlib.suppress(Exception):  # the cluster may be what failed
            self._client.run(remote.dismiss, self._run, on_error="ignore", callback_timeout=0.5)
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
        parcel = replace(remote.pack(contest, self._run, self._digest), threads=dict(threads))
        key = f"case-{self._run}-{contest.case.number}"
        return self._client.submit(remote.measure_parcel, parcel, key=key, pure=False)

    def _result(self, future: Any, contest: Contest, threads: Counter[str]) -> Measured:
        from distributed import KilledWorker

        try:
            worker, measured = future.result()
        except KilledWorker:
            return Measured([_killer_row(contest)])
        finally:
            future.release()
        for row in measured.rows:
            row.jobs = threads[remote.host_of(worker)] or 1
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
                    threads[remote.host_of(worker)] += count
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
