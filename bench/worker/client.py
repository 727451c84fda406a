"""The parent's handle on one worker: it asks, watches the limits, and kills."""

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
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO

import psutil

from ..layout import ROOT
from . import keeper, protocol
from .protocol import Message, Outcome
from .watch import Lost, Watch

__all__ = ["Lost", "Worker", "clean_environment", "hard_limit"]

_KEEPER_SECONDS = 5.0
IMPORT_SECONDS = 15.0  # for a plug-in, compiling apart
# Dask sets these, and they can make a solve several times slower than on any other worker.
_UNSET = ("MALLOC_TRIM_THRESHOLD_", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def hard_limit(seconds: float) -> float:
    """When a solver that has not noticed its time limit is killed."""
    return seconds * 1.1 + 0.5


def clean_environment(hash_seed: int = 0) -> dict[str, str]:
    """This process's, made the same wherever a worker runs."""
    kept = {name: value for name, value in os.environ.items() if name not in _UNSET}
    return kept | {"PYTHONHASHSEED": str(hash_seed % 2**32)}


class Worker:
    """A process that runs the lab found in `root`, under a keeper. It starts in the background."""

    def __init__(
        self,
        root: Path = ROOT,
        import_folders: Sequence[Path] = (),
        cwd: Path | None = None,
        environment: Mapping[str, str] | None = None,
        echo: bool = False,  # pass its standard error on to ours
        wrapper: Sequence[str] = (),  # a command that runs it, such as valgrind
        slowdown: float = 1.0,  # what the wrapper stretches the limits on loading by
    ) -> None:
        with tempfile.NamedTemporaryFile(prefix="solverlab-", delete=False) as file:
            file.write(bytes(protocol.GAUGE.size))
            file.flush()
            self._gauge_file = file.name
            self._gauge = mmap.mmap(file.fileno(), protocol.GAUGE.size)
        theirs, ours = os.pipe()
        self._lifeline = os.fdopen(ours, "wb", 0)  # once it closes, the keeper ends all below it
        passed = [theirs] if os.name == "posix" else []
        arguments = [root, self._gauge_file, -1, *import_folders]
        command = [*wrapper, sys.executable, "-P", "-c", protocol.bootstrap(root), *arguments]
        kept = [sys.executable, "-P", keeper.__file__, os.getpid(), *(passed or [-1]), *command]
        self._process = subprocess.Popen(
            list(map(str, kept)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if echo else subprocess.PIPE,
            cwd=cwd,
            env=clean_environment() if environment is None else environment,
            pass_fds=passed,
            start_new_session=True,  # Ctrl-C is the parent's to handle
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        os.close(theirs)
        self.closed = False
        self._slowdown = slowdown
        self._closing = threading.Lock()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._last_words: collections.deque[bytes] = collections.deque(maxlen=1)
        self._complaints = _drain(self._process.stderr, self._last_words.append, 500)
        _drain(self._process.stdout, self._replies.put, -1)

    @property
    def usage(self) -> psutil.Process:
        """The process that solves. On Windows, what was started may be only its launcher."""
        return psutil.Process(self._pid())

    def _pid(self) -> int:
        if pid := protocol.GAUGE.unpack(self._gauge)[2]:
            return pid
        started = psutil.Process(self._process.pid)  # a worker of version 0.1 does not say
        return min(started.children() or [started], key=psutil.Process.create_time).pid

    def load(self, plugins: Sequence[str] = (), **more: object) -> Message:
        seconds = IMPORT_SECONDS * max(1, len(plugins)) * self._slowdown
        try:
            return self.ask({"do": "load", "plugins": plugins, **more}, seconds, 4 * 2**30)
        except Lost as lost:
            names = ", ".join(Path(plugin).name for plugin in plugins) or "the solvers"
            return {"refused": f"cannot load {names}: {lost}"}

    def solve(self, request: Message) -> Outcome:
        """A sample. The worker stops a solver that looks at its budget; this stops the others."""
        is_resident, started_at = request.get("trace") == "resident", time.time()
        slowdown = protocol.RESIDENT_SLOWDOWN if is_resident else 1
        watch = Watch(
            hard_limit(request["time_limit"] * slowdown), request["memory_bytes"], is_resident
        )
        try:
            outcome = Outcome.from_reply(self._ask({**request, "do": "solve"}, watch))
        except Lost as lost:
            return Outcome(status=lost.status, message=str(lost))
        outcome.started_at = started_at
        if is_resident and watch.peak_bytes > protocol.RESIDENT_NOISE_BYTES:
            outcome.peak_bytes = max(outcome.peak_bytes or 0, watch.peak_bytes)
        if outcome.status in ("memory", "error"):
            self.close()  # whatever went wrong may have leaked or broken something
        elif outcome.status in ("timeout", "wrong") and self._has_children():
            self.close()  # they may be searching still
        return outcome

    def _has_children(self) -> bool:
        with contextlib.suppress(psutil.Error, ValueError):
            return bool(self.usage.children())
        return False

    def ask(
        self, request: Message, seconds: float = math.inf, memory_bytes: float = math.inf
    ) -> Message:
        """Send a request and wait for its reply, within limits on what happens on the clock."""
        return self._ask(request, Watch(seconds, memory_bytes))

    def _ask(self, request: Message, watch: Watch) -> Message:
        assert self._process.stdin is not None
        try:
            with contextlib.suppress(OSError, ValueError):  # it is dead, as the wait will find
                self._process.stdin.write(json.dumps(request, default=str).encode() + b"\n")
                self._process.stdin.flush()
            return json.loads(self._wait(watch))
        except BaseException:
            self.close()
            raise

    def _wait(self, watch: Watch) -> bytes:
        while True:
            with contextlib.suppress(queue.Empty):
                return self._replies.get(timeout=watch.poll_seconds)
            if self._process.poll() is not None:
                raise Lost("error", self._cause_of_death())
            with contextlib.suppress(psutil.Error, ValueError):  # closed by another thread
                phase, resident_before, _ = protocol.GAUGE.unpack(self._gauge)
                watch.look(self._process.pid, phase and self._pid(), phase, resident_before)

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
                self._process.wait(_KEEPER_SECONDS)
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
