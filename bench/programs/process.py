"""One run of a command or a build. Its streams are files, so no pipe holds it up or is timed."""

import contextlib
import re
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import psutil

from solverlab.solvers.errors import InputError
from solverlab.solvers.io.files import read_text

from .. import text
from .table import Program

MAX_OUTPUT_BYTES = 64 * 2**20
_POLL_SECONDS = 0.01
_CAUSE = re.compile(
    r"(?im)^.{,200}?(?:(?<!-W)(?<!-Wno-)error|exception|panic)(?:.*:\n)?.*(?:\n +cause.*)?"
)

# Around the life of a process. It gives the function by which to wait for the end.
Timed = contextlib.AbstractContextManager[Callable[["subprocess.Popen[bytes]"], object]]
BUILD_SECONDS = 300


class Run:
    """`scratch` is an empty folder for its streams. `look` is called now and then."""

    def __init__(
        self,
        scratch: Path,
        stdin: str = "",
        environment: Mapping[str, str] | None = None,
        look: Callable[[], object] = lambda: None,
    ) -> None:
        self.stdin, self.stdout, self.stderr = (scratch / name for name in ("in", "out", "err"))
        self.stdin.write_text(stdin, encoding="utf-8")
        self.watched = [self.stdout, self.stderr]  # for a flood
        self._process: subprocess.Popen[bytes] | None = None
        self._environment, self._look = environment, look
        self._ended = threading.Event()

    def wait(
        self,
        command: str | Sequence[str],
        folder: str,
        expired: Callable[[], bool],
        timed: Timed | None = None,
    ) -> str:
        """Why it failed; empty if it did not. A command in one string goes to the shell."""
        threading.Thread(target=self._watch, args=(expired,), daemon=True).start()
        try:
            with (
                open(self.stdin, "rb") as stdin,
                open(self.stdout, "wb") as stdout,
                open(self.stderr, "wb") as stderr,
                timed or contextlib.nullcontext(subprocess.Popen.wait) as until_ended,
            ):
                streams = stdin, stdout, stderr
                shell = isinstance(command, str)
                self._process = subprocess.Popen(
                    command, -1, None, *streams, cwd=folder, shell=shell, env=self._environment
                )
                until_ended(self._process)
                status = self._process.wait()
        except BaseException:
            self._kill()
            raise
        finally:
            self._ended.set()
        if self._flooded():
            return f"wrote more than the limit of {text.byte_count(MAX_OUTPUT_BYTES)} of output"
        if not status:
            return ""
        how = (
            f"crashed: {signal.strsignal(-status)}"
            if status < 0
            else f"exited with status {status}"
        )
        return how + (f" ({words})" if (words := self._complaint()) else "")

    def _watch(self, expired: Callable[[], bool]) -> None:
        while not self._ended.wait(_POLL_SECONDS):
            self._look()
            if expired() or self._flooded():
                self._kill()

    def _flooded(self) -> bool:
        for file in self.watched:
            with contextlib.suppress(OSError):
                if file.stat().st_size > MAX_OUTPUT_BYTES:
                    return True
        return False

    def _kill(self) -> None:
        if self._process and self._process.returncode is None:
            with contextlib.suppress(psutil.Error):
                top = psutil.Process(self._process.pid)
                for process in [top, *top.children(recursive=True)]:
                    with contextlib.suppress(psutil.Error):
                        process.kill()

    def _complaint(self) -> str:
        for stream in (self.stderr, self.stdout):
            with contextlib.suppress(InputError):
                if said := read_text(stream, MAX_OUTPUT_BYTES)[-20_000:].strip():
                    # Python ends with the cause; compilers and the others begin with it.
                    cause = None if "Traceback (most" in said else _CAUSE.search(said)
                    return text.one_line(cause[0] if cause else said.rpartition("\n")[2])[:200]
        return ""


def build(programs: Iterable[Program]) -> dict[Program, str]:
    """Why each program that cannot be built failed. Programs with one build share it."""
    causes: dict[tuple[str, str], str] = {}
    failures = {}
    for program in programs:
        recipe = program.build, program.folder
        if recipe not in causes:
            causes[recipe] = built(*recipe) if program.build.strip() else ""
        if causes[recipe]:
            failures[program] = f"the build of {program.name} {causes[recipe]}"
    return failures


def built(
    command: str | Sequence[str],
    folder: str,
    seconds: float = BUILD_SECONDS,
    variables: dict[str, str] | None = None,
) -> str:
    """Why a command failed; empty if it did not."""
    ends_at = time.monotonic() + seconds
    with tempfile.TemporaryDirectory(prefix="solverlab-", ignore_cleanup_errors=True) as scratch:
        run = Run(Path(scratch), environment=variables)
        failure = run.wait(command, folder, lambda: time.monotonic() > ends_at)
    return f"took over {text.duration(seconds)}" if time.monotonic() > ends_at else failure
