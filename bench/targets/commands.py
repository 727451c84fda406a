"""A command as a target. It is timed from its spawning to its end, and prints to a file."""

import itertools
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from typing import IO, TYPE_CHECKING

from .. import text
from .racing import Message, contrast, kept, serve_with

if TYPE_CHECKING:
    from ..worker.main import Worker
    from ..worker.stopwatch import Sample, Stopwatch

MAX_OUTPUT_BYTES = 2**30
_POLL_SECONDS = 0.01


def serve(worker: "Worker", request: Message) -> None:
    serve_with(worker, request, _Command, _difference)


def _difference(ours: IO[bytes], theirs: IO[bytes]) -> str:
    lines = enumerate(itertools.zip_longest(ours, theirs, fillvalue=b""), start=1)
    return next((f"in line {n:,}, {contrast(a, b)}" for n, (a, b) in lines if a != b), "")


class _Command:
    def __init__(self, file: IO[bytes], stopwatch: "Stopwatch") -> None:
        self._program, self._words, variables = json.load(file)
        self._stopwatch, self._started = stopwatch, time.monotonic()
        self._streams = [tempfile.TemporaryFile(buffering=0) for _ in range(2)]  # noqa: SIM115
        self._variables = variables
        if sys.platform != "win32":  # all that can be done before the clock starts
            self._variables = dict(map(os.fsencode, pair) for pair in variables.items())  # type: ignore[misc]
            self._actions = [
                (os.POSIX_SPAWN_DUP2, stream.fileno(), number)
                for number, stream in enumerate(self._streams, start=1)
            ]
            for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
                signal.signal(ignored_by_python, signal.SIG_DFL)
        threading.Thread(target=self._watch, daemon=True).start()

    def __call__(self, request: Message) -> Message:
        status, stdout = 0, self._streams[0]
        with self._stopwatch.sample(request) as sample:
            sample.counts_threads = False
            while sample.is_short() and not status:
                for stream in self._streams:
                    stream.seek(0)
                    stream.truncate()
                self._started = time.monotonic()
                status = self._lap(sample)
        if status:
            return {"status": "error", "message": self._failure(status)}
        is_wanted = request["outputs"] and stdout.seek(0, os.SEEK_END)
        return sample.reading() | {"answer": kept(stdout, request["outputs"]) if is_wanted else ""}

    def _lap(self, sample: "Sample") -> int:
        """`subprocess` would add a fifth to a command of 1 ms."""
        if sys.platform == "win32":
            sample.start()
            status = subprocess.call(self._words, -1, None, 0, *self._streams, env=self._variables)
            sample.stop()
            return status
        children = self._stopwatch.children
        before = sum(children.usage())
        sample.start()
        pid = os.posix_spawn(
            self._program, self._words, self._variables, file_actions=self._actions
        )
        queued = 0.0
        if sys.platform == "linux":  # it is left a zombie, which still tells how long it waited
            queued = sample.queued()
            if not os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
                queued = 0.0  # our own wait for a core has held nothing up
                os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
            sample.stop()
            children.look()
            status = os.waitpid(pid, 0)[1]
        else:
            status = os.waitpid(pid, 0)[1]
            sample.stop()
        # It may have ended before we had a core again. Only the wait beyond its life is idle.
        sample.seconds -= max(0.0, queued - (sum(children.usage()) - before))
        return os.waitstatus_to_exitcode(status)

    def _watch(self) -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            if time.monotonic() > self._started + _POLL_SECONDS:
                self._stopwatch.children.look()  # at those that it starts, before they end
                if any(os.fstat(s.fileno()).st_size > MAX_OUTPUT_BYTES for s in self._streams):
                    limit = text.byte_count(MAX_OUTPUT_BYTES)
                    print(f"its output passed the limit of {limit}", file=sys.stderr, flush=True)
                    os._exit(1)  # the keeper ends the command

    def _failure(self, status: int) -> str:
        stderr = self._streams[1]
        stderr.seek(max(0, stderr.seek(0, os.SEEK_END) - 2000))
        lines = stderr.read().decode(errors="replace").strip().splitlines()
        how = f"it exited with status {status}" if status > 0 else signal.strsignal(-status)
        return f"{how} ({' '.join(lines[-2:])[-200:].strip()})" if lines else str(how)
