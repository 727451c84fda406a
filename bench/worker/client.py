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

from solverlab.solvers.interface import Status

from .. import text
from ..layout import ROOT
from . import protocol
from .protocol import Message, Outcome

IMPORT_SECONDS = 15.0  # for a plug-in, compiling apart
SETUP_SECONDS = 600.0  # for all that is not timed in one request: compiling, input, the check
_POLL_SECONDS = 0.02


def hard_limit(seconds: float) -> float:
    """When a solver that has not noticed its time limit is killed."""
    return seconds * 1.1 + 0.5


class Lost(Exception):
    """The worker died or had to be killed. `status` says what that makes of the solve."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


class Worker:
    """A process that runs the lab found in `root`. It starts at once, in the background."""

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
        theirs, self._lifeline = os.pipe()
        passed = [theirs] if os.name == "posix" else []
        arguments = [root, self._gauge_file, *(passed or [-1]), *import_folders]
        self._process = subprocess.Popen(
            [*wrapper, sys.executable, "-P", "-c", protocol.bootstrap(root), *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if echo else subprocess.PIPE,
            cwd=cwd,
            env=environment,
            pass_fds=passed,
            start_new_session=True,  # Ctrl-C is the parent's to handle
        )
        os.close(theirs)
        self.usage = psutil.Process(self._process.pid)
        self.closed = False
        self._slowdown = slowdown
        self._closing = threading.Lock()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._last_words: collections.deque[bytes] = collections.deque(maxlen=1)
        self._complaints = _drain(self._process.stderr, self._last_words.append, 500)
        _drain(self._process.stdout, self._replies.put, -1)

    def load(self, plugins: Sequence[str] = (), **more: object) -> Message:
        seconds = IMPORT_SECONDS * max(1, len(plugins)) * self._slowdown
        try:
            return self.ask({"do": "load", "plugins": plugins, **more}, seconds, 4 * 2**30)
        except Lost as lost:
            names = ", ".join(Path(plugin).name for plugin in plugins) or "the solvers"
            return {"refused": f"cannot load {names}: {lost}"}

    def solve(self, request: Message) -> Outcome:
        """A sample. The worker stops a solver that looks at its budget; this stops the others."""
        seconds = hard_limit(request["time_limit"])
        try:
            reply = self.ask({"do": "solve", **request}, seconds, request["memory_bytes"])
        except Lost as lost:
            return Outcome(status=lost.status, message=str(lost))
        outcome = Outcome.from_reply(reply)
        if outcome.status in ("memory", "error"):
            self.close()  # whatever went wrong may have leaked or broken something
        return outcome

    def ask(
        self, request: Message, seconds: float = math.inf, memory_bytes: float = math.inf
    ) -> Message:
        """Send a request and wait for its reply, within limits on what happens on the clock."""
        assert self._process.stdin is not None
        try:
            with contextlib.suppress(OSError, ValueError):  # it is dead, as the wait will find
                self._process.stdin.write(json.dumps(request, default=str).encode() + b"\n")
                self._process.stdin.flush()
            return json.loads(self._wait(seconds, memory_bytes))
        except BaseException:
            self.close()
            raise

    def _wait(self, seconds: float, memory_bytes: float) -> bytes:
        timed_seconds = untimed_seconds = 0.0
        while True:
            before = time.monotonic()
            with contextlib.suppress(queue.Empty):
                return self._replies.get(timeout=_POLL_SECONDS)
            if self._process.poll() is not None:
                raise Lost("error", self._cause_of_death())
            # Capped, so that time spent suspended (Ctrl-Z, a closed lid) is nobody's timeout.
            passed = min(time.monotonic() - before, 0.5)
            running, resident_before = protocol.GAUGE.unpack(self._gauge)
            timed_seconds += passed * running
            untimed_seconds += passed * (not running)
            if timed_seconds > seconds:
                raise Lost("timeout", f"still running after {text.duration(seconds)}, so killed")
            if untimed_seconds > SETUP_SECONDS:
                raise Lost("error", f"its set-up took over {text.duration(SETUP_SECONDS)}")
            with contextlib.suppress(psutil.Error):
                if running and self.usage.memory_info().rss - resident_before > memory_bytes:
                    raise Lost("memory", f"it took more than {text.byte_count(memory_bytes)}")

    def _cause_of_death(self) -> str:
        code = self._process.returncode
        self._complaints.join(0.2)
        words = b"".join(self._last_words).decode(errors="replace").strip()
        cause = f"crashed: {signal.strsignal(-code)}" if code < 0 else f"exited with status {code}"
        return f"the process {cause}" + (f" ({words})" if words else "")

    def close(self) -> None:
        """Kill the worker and whatever it started. Any thread may call this, more than once."""
        with self._closing:
            if self.closed:
                return
            self.closed = True
            with contextlib.suppress(OSError):
                if os.name == "posix":
                    os.killpg(self._process.pid, signal.SIGKILL)
                else:
                    self._process.kill()
            self._process.wait()
            os.close(self._lifeline)
            assert self._process.stdin is not None
            with contextlib.suppress(OSError):
                self._process.stdin.close()
            with contextlib.suppress(OSError):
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
