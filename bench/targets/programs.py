"""A program as a target. Its time is the whole process's, and nothing else."""

import contextlib
import functools
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from solverlab.solvers import registry
from solverlab.solvers.errors import InputError, WrongAnswer
from solverlab.solvers.interface import Result
from solverlab.solvers.io.files import read_text, reason
from solverlab.solvers.io.plain import spelled
from solverlab.solvers.runtime.budget import Budget

from ..programs.copying import Copy
from ..programs.process import MAX_OUTPUT_BYTES, Run, Timed
from ..programs.table import Program, filled
from ..scratch import scratch_folder

if TYPE_CHECKING:
    from ..worker.stopwatch import Sample, Stopwatch

STARTUP_RUNS = 2
STARTUP_LIMIT_SECONDS = 5


@functools.cache
def runner_of(table: str, stopwatch: "Stopwatch") -> "_Runner":
    """`table` is a `Program` as JSON."""
    return _Runner(Program(**json.loads(table)), stopwatch)


class _Runner:
    def __init__(self, program: Program, stopwatch: "Stopwatch") -> None:
        self._program, self._task = program, registry.task_named(program.task)
        self._stopwatch = stopwatch
        self.extras: dict[str, float | None] = {}  # for the reply

    @functools.cached_property
    def _scratch(self) -> Path:
        stack = contextlib.ExitStack()
        weakref.finalize(self, stack.close)
        return stack.enter_context(scratch_folder())

    @functools.cached_property
    def _copy(self) -> Copy:
        return Copy(self._program.folder, Path(tempfile.mkdtemp(dir=self._scratch), "copy"))

    def lap(self, problem: Any, budget: Budget, seed: int, sample: "Sample") -> Result:
        if self._program.failure:
            return Result("error", message=self._program.failure)

        def until_ended(process: "subprocess.Popen[bytes]") -> None:
            if sys.platform == "linux":  # it is left a zombie, which still tells how long it waited
                if not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
                    sample.queued()  # our own wait so far has held nothing up
                    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            else:
                process.wait()
            sample.stop()
            self._stopwatch.children.look()

        @contextlib.contextmanager
        def timed() -> Iterator[Callable[..., object]]:
            with self._stopwatch.timed(), budget:
                sample.counts_threads = False
                sample.start()
                yield until_ended

        with self._stopwatch.untimed():
            result = self._run(problem, seed, lambda: budget.expired, timed())
            if result.status == "solved" and not self.extras:
                self.extras["startup_seconds"] = self._time_startup(problem)
        return Result("timeout") if budget.expired else result

    def _time_startup(self, problem: Any) -> float | None:
        """The least time of a few runs on a problem that takes next to no search."""
        times: list[float] = []

        @contextlib.contextmanager
        def timed() -> Iterator[Callable[..., object]]:
            started = time.perf_counter()
            yield subprocess.Popen.wait
            times.append(time.perf_counter() - started)

        ends_at = time.monotonic() + STARTUP_LIMIT_SECONDS
        if (tiny := self._task.tiny(problem)) is None:
            return None
        try:
            tiny = self._task.prepare(tiny, 0)
        except InputError:
            return None
        for _ in range(STARTUP_RUNS):
            if self._run(tiny, 0, lambda: time.monotonic() > ends_at, timed()).status == "error":
                return None
        return min(times)

    def _run(
        self,
        problem: Any,
        seed: int,
        expired: Callable[[], bool],
        timed: Timed,
    ) -> Result:
        program = self._program
        with contextlib.ExitStack() as stack:
            made = tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True)
            scratch = Path(stack.enter_context(made))
            value_of = functools.cache(lambda name: self._value(name, problem, seed, scratch))
            command, *arguments = (filled(word, value_of) for word in program.words)
            run = Run(scratch, filled(program.stdin, value_of), look=self._stopwatch.children.look)
            files, folder = [scratch / "answer"], program.folder
            try:
                if output := filled(program.output, value_of):
                    folder = str(self._copy.folder)
                    files.insert(0, stack.enter_context(self._place_for(output)))
                run.watched += files
                failure = run.wait([_located(command, folder), *arguments], folder, expired, timed)
            except InputError as error:
                return Result("error", message=str(error))
            except (OSError, ValueError) as error:
                return Result("error", message=f"cannot start {command}: {reason(error)}")
            if failure:
                failure = failure.replace(folder, program.folder)
                return Result("error", message=f"the program {failure}")
            written = next((file for file in files if file.is_file()), None)
            if output and not written:
                return Result("wrong", message=f"the program did not write {files[0].name}")
            return self._answer(problem, written or run.stdout)

    @contextlib.contextmanager
    def _place_for(self, output: str) -> Iterator[Path]:
        """It is empty, or an old answer would pass for this one."""
        if not (file := Path(output)).is_absolute():
            yield self._copy.vacated(output)
            return
        with _turn_to_write(file):  # no copy can stand in for it
            if os.path.lexists(file):
                raise InputError(
                    f"its output would replace {file}; move it, or give a relative path"
                )
            try:
                yield file
            finally:
                file.unlink(missing_ok=True)

    def _value(self, name: str, problem: Any, seed: int, scratch: Path) -> str:
        if name in self._task.program_names:
            value = self._task.program_value(name, problem, seed, scratch)
        else:
            value = seed if name == "seed" else self._task.keys(problem).get(name)
        return "" if value is None else spelled(value)

    def _answer(self, problem: Any, file: Path) -> Result:
        try:
            match (output := read_text(file, MAX_OUTPUT_BYTES)).strip():
                case "":
                    return Result("wrong", message="the program gave no answer")
                case "impossible":
                    return Result("impossible")
                case "gave-up":
                    return Result("gave-up")
            answer = self._task.read(problem, output)
        except (WrongAnswer, InputError) as fault:
            return Result("wrong", message=f"its answer cannot be read: {fault}")
        if isinstance(answer, Result):
            return answer
        return Result("gave-up" if answer is None else "solved", answer)


def _located(command: str, folder: str) -> str:
    """Windows would look for ./tour beside this process, and not know it for tour.exe."""
    beside = os.path.join(folder, command)
    return (shutil.which(beside) or beside) if os.path.dirname(command) else command


def _turn_to_write(output: Path) -> FileLock:
    """With --jobs, two cases may run one program, which has only this file for its answer."""
    name = hashlib.sha256(os.fsencode(output)).hexdigest()[:16]
    return FileLock(Path(tempfile.gettempdir(), f"solverlab-{name}.lock"))
