"""The lab's handle on one worker: it asks, watches the time and memory of the worker and all its
children, and kills."""

import collections
import contextlib
import json
import math
import mmap
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from typing import IO

import psutil

from solverlab.solvers.interface import Status

from .. import text
from ..worker import keeper
from ..worker.instruments import RESIDENT_NOISE_BYTES
from ..worker.stopwatch import CHECKING, GAUGE, IDLE, SOLVING
from .outcome import Message, Outcome
from .source import Source

SETUP_SECONDS = 600.0  # for all that is not timed in one request: compiling, building the input
CHECK_SECONDS, CHECK_BYTES = 10.0, 2**29  # what a check may take beyond the limits of its solve
_SEARCH_SHARE = 0.03  # of the time goes to looking for new children, which reads every process
_LONGEST_PAUSE_SECONDS = 0.2
_AWAKE_SHARE = 0.03  # of a core; waiting for a lock takes less, even by polling
IMPORT_SECONDS = 15.0  # for a plug-in, compiling apart
TEARDOWN_SECONDS = 10.0  # for a pytest session that is cut short
RESIDENT_SLOWDOWN = 3  # this instrument, which watches calls too, stretches the time limit so
_KEEPER_SECONDS = 5.0


class Lost(Exception):
    """The worker died or had to be killed. `status` says what that makes of the solve."""

    def __init__(self, status: Status, message: str, by_signal: bool = False) -> None:
        super().__init__(message)
        self.status = status
        self.was_killed = by_signal or status != "error"  # and did not crash


class Stuck(Exception):
    """The worker slept through its set-up, perhaps waiting for something that another holds."""


class Watch:
    """A `close` one is for a solve that is not timed, and misses as little as it can.

    `patience` is how long a set-up may sleep.
    """

    def __init__(
        self, seconds: float, memory_bytes: float, close: bool = False, patience: float = math.inf
    ) -> None:
        self.resident_before = 0  # for a worker that cannot tell its own
        self._patience = patience
        self._awake: tuple[float, float] | None = None  # when it last was, and its CPU time then
        self.peak_bytes = 0  # of a close watch, while solving
        self.poll_seconds = 0.001 if close else 0.02
        self._close = close
        self._seconds = {IDLE: SETUP_SECONDS, SOLVING: seconds, CHECKING: seconds + CHECK_SECONDS}
        self._bytes = {SOLVING: memory_bytes, CHECKING: memory_bytes + CHECK_BYTES}
        self._spent = dict.fromkeys(self._seconds, 0.0)
        self._looked_at = self._search_at = time.monotonic()
        self._children: list[psutil.Process] = []

    def look(self, keeper: int, worker: int, phase: int, resident_before: int) -> None:
        """Raise Lost if a limit is passed. The last three arguments are the gauge's."""
        before, self._looked_at = self._looked_at, time.monotonic()
        # Capped, so that time spent suspended (Ctrl-Z, a closed lid) is nobody's timeout.
        self._spent[phase] += min(self._looked_at - before, 0.5)
        it = "checking its answer" if phase == CHECKING else "it"
        if self._spent[phase] > self._seconds[phase]:
            limit = text.duration(self._seconds[phase])
            if phase == IDLE:
                raise Lost("error", f"its set-up took over {limit}")
            late = (
                f"{it} took over {limit}" if phase == CHECKING else f"still running after {limit}"
            )
            raise Lost("timeout", f"{late}, so killed")
        if phase == IDLE and self._patience < math.inf:
            self._refuse_sleep(keeper)
        elif phase != IDLE:
            self._awake = None
            taken = resident(worker) - (resident_before or self.resident_before)
            taken += self._of_children(keeper, worker, self._bytes[phase] - taken)
            if phase == SOLVING:
                self.peak_bytes = max(self.peak_bytes, taken)
            if taken > self._bytes[phase]:
                raise Lost("memory", f"{it} took more than {text.byte_count(self._bytes[phase])}")

    def _refuse_sleep(self, keeper: int) -> None:
        if self._awake and self._looked_at < self._awake[0] + self._patience:
            return
        if self._spent[IDLE] > self._patience / 10:  # most set-ups are over before it is worth it
            below = psutil.Process(keeper).children(recursive=True)
            used = sum(sum(process.cpu_times()[:4]) for process in below)
            if self._awake and abs(used - self._awake[1]) < _AWAKE_SHARE * self._patience:
                raise Stuck
            self._awake = self._looked_at, used

    def _of_children(self, keeper: int, worker: int, left_bytes: float) -> int:
        if self._close or self._looked_at >= self._search_at:
            started = time.perf_counter()
            with contextlib.suppress(psutil.Error):
                above = {worker, *(process.pid for process in psutil.Process(worker).parents())}
                below = psutil.Process(keeper).children(recursive=True)  # orphans too
                self._children = [process for process in below if process.pid not in above]
            pause = (time.perf_counter() - started) / _SEARCH_SHARE
            self._search_at = self._looked_at + min(pause, _LONGEST_PAUSE_SECONDS)
        roughly = sum(resident(child.pid) for child in self._children)
        if roughly <= left_bytes and not self._close:
            return roughly
        return sum(_unshared(child, worker) for child in self._children)


def resident(pid: int) -> int:
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).memory_info().rss
    return 0


def _unshared(child: psutil.Process, worker: int) -> int:
    """Without what a fork shares with the worker. Slow for a large process."""
    with contextlib.suppress(psutil.Error):
        size = child.memory_info()
        if size == psutil.Process(worker).memory_info():  # it has the worker's until it starts
            return 0
        with contextlib.suppress(psutil.AccessDenied, OSError):  # not every system tells
            return min(size.rss, child.memory_full_info().uss)
        return size.rss
    return 0


def hard_limit(seconds: float) -> float:
    """When a solver that has not noticed its time limit is killed."""
    return seconds * 1.1 + 0.5


class Worker:
    """A process under a keeper. It starts, and loads its source, in the background.

    `before` is packed work for it to do first.
    """

    def __init__(self, source: Source, before: str = "") -> None:
        with tempfile.NamedTemporaryFile(prefix="solverlab-", delete=False) as file:
            file.write(bytes(GAUGE.size))
            file.flush()
            self._gauge_file = file.name
            self._gauge = mmap.mmap(file.fileno(), GAUGE.size)
        theirs, ours = os.pipe()
        self._lifeline = os.fdopen(ours, "wb", 0)  # once it closes, the keeper ends all below it
        passed = [theirs] if os.name == "posix" else []
        self._grace = TEARDOWN_SECONDS if source.tests else 0
        kept = [sys.executable, "-P", keeper.__file__, os.getpid(), *(passed or [-1]), self._grace]
        self._process = subprocess.Popen(
            [*map(str, kept), *source.command(), self._gauge_file],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if source.echo else subprocess.PIPE,
            cwd=source.cwd,
            env=source.variables(),
            pass_fds=passed,
            start_new_session=True,  # Ctrl-C is the parent's to handle
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        os.close(theirs)
        self.closed = False
        self.patience = math.inf  # see `Watch`
        self._source = source
        self._loaded: Message | None = None
        self._closing = threading.Lock()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._last_words: collections.deque[bytes] = collections.deque(maxlen=1)
        self._complaints = _drain(self._process.stderr, self._last_words.append, 500)
        _drain(self._process.stdout, self._replies.put, -1)
        self._send(source.loading() | {"before": before})

    @property
    def process(self) -> psutil.Process:
        """The one that calls the target. On Windows, what was started may be only its launcher."""
        return psutil.Process(GAUGE.unpack(self._gauge)[2])

    def loaded(self) -> Message:
        """What it has loaded, or why it refused."""
        if self._loaded is None:
            files = [*self._source.plugins] or [self._source.tests or "the solvers"]
            seconds = IMPORT_SECONDS * len(files) * self._source.slowdown
            try:
                self._loaded = self._receive(Watch(seconds, 4 * 2**30, patience=self.patience))
            except Lost as lost:
                names = ", ".join(map(os.path.basename, files))
                self._loaded = {"refused": f"cannot load {names}: {lost}"}
            if "refused" in self._loaded:
                self.close()
        return self._loaded

    def sample(self, request: Message) -> Outcome:
        """The worker stops a solver that looks at its budget; this stops the others."""
        is_resident, started_at = request.get("instrument") == "resident", time.time()
        seconds = request["time_limit"] * self._source.slowdown
        seconds = hard_limit(seconds * (RESIDENT_SLOWDOWN if is_resident else 1))
        watch = Watch(seconds, request["memory_bytes"], is_resident, self.patience)
        try:
            outcome = Outcome.from_reply(self._ask(request | {"do": "sample"}, watch))
        except Lost as lost:
            return Outcome(status=lost.status, message=str(lost), was_killed=lost.was_killed)
        outcome.started_at = started_at
        if is_resident and watch.peak_bytes > RESIDENT_NOISE_BYTES:
            outcome.peak_bytes = max(outcome.peak_bytes or 0, watch.peak_bytes)
        if self._source.tests:
            return outcome  # pytest has seen to a failure
        if outcome.status in ("memory", "error"):
            self.close()  # whatever went wrong may have leaked or broken something
        elif (outcome.at_limit or outcome.status in ("timeout", "wrong")) and self._has_children():
            self.close()  # they may be searching still
        return outcome

    def _has_children(self) -> bool:
        with contextlib.suppress(psutil.Error, ValueError):
            return bool(self.process.children())
        return False

    def ask(
        self, request: Message, seconds: float = math.inf, memory_bytes: float = math.inf
    ) -> Message:
        """Send a request and wait for its reply, within limits on what happens on the clock."""
        return self._ask(request, Watch(seconds, memory_bytes, patience=self.patience))

    def _ask(self, request: Message, watch: Watch) -> Message:
        if sys.platform != "linux":
            with contextlib.suppress(psutil.Error, ValueError):
                watch.resident_before = resident(self.process.pid)
        self._send(request)
        return self._receive(watch)

    def _send(self, request: Message) -> None:
        assert self._process.stdin is not None
        with contextlib.suppress(OSError, ValueError):  # it is dead, as the wait will find
            self._process.stdin.write(json.dumps(request, default=str).encode() + b"\n")
            self._process.stdin.flush()

    def _receive(self, watch: Watch) -> Message:
        try:
            while True:
                has_ended = self._process.poll() is not None
                with contextlib.suppress(queue.Empty):
                    return json.loads(self._replies.get(timeout=watch.poll_seconds))
                if has_ended:
                    killed = self._process.returncode in (-9, keeper.SIGNALLED + 9)
                    raise Lost("error", self._cause_of_death(), killed)
                with contextlib.suppress(psutil.Error, ValueError):  # closed by another thread
                    phase, resident_before, pid = GAUGE.unpack(self._gauge)
                    watch.look(self._process.pid, pid, phase, resident_before)
        except BaseException:
            self.close()
            raise

    def _cause_of_death(self) -> str:
        code = self._process.returncode
        if os.name == "posix" and code - keeper.SIGNALLED in signal.valid_signals():
            code = keeper.SIGNALLED - code
        self._complaints.join(0.2)
        words = b"".join(self._last_words).decode(errors="replace").strip()
        cause = f"crashed: {signal.strsignal(-code)}" if code < 0 else f"exited with status {code}"
        return f"the process {cause}" + (f" ({words})" if words else "")

    def dismiss(self) -> None:
        """Let it begin to end, so that many can at once. `close` waits for that."""
        with contextlib.suppress(OSError, ValueError):
            self._lifeline.close()

    def close(self) -> None:
        """Kill the worker and whatever it started. Any thread may call this, more than once."""
        with self._closing:
            if self.closed:
                return
            self.closed = True
            self.dismiss()
            if os.name != "posix":
                keeper.kill_descendants(self._process.pid)
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(self._grace + _KEEPER_SECONDS)
            with contextlib.suppress(OSError):  # off Linux, orphans are not below the keeper
                if os.name == "posix":
                    os.killpg(self._process.pid, signal.SIGKILL)
                self._process.kill()
            self._process.wait()
            assert self._process.stdin is not None
            with contextlib.suppress(OSError):
                self._process.stdin.close()
            with contextlib.suppress(OSError, BufferError):
                self._gauge.close()  # Windows deletes no file that is mapped
                os.unlink(self._gauge_file)


def _drain(pipe: IO[bytes] | None, take: Callable[[bytes], None], limit: int) -> threading.Thread:
    """Hand a pipe's lines over from a thread: not every system can wait on a pipe with a limit."""

    def read() -> None:
        if pipe is None:
            return
        with pipe:
            for line in iter(lambda: pipe.readline(limit), b""):
                if line.endswith(b"\n"):
                    take(line)

    thread = threading.Thread(target=read, daemon=True)
    thread.start()
    return thread
