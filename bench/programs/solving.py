"""A program as an ordinary solver. Its time is the whole process's, and nothing else."""

import contextlib
import functools
import hashlib
import os
import shlex
import shutil
import tempfile
import time
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock

from solverlab.solvers import registry
from solverlab.solvers.errors import InputError, WrongAnswer
from solverlab.solvers.interface import Result, Solver
from solverlab.solvers.io.files import read_text, reason
from solverlab.solvers.io.plain import spelled
from solverlab.solvers.runtime import clock
from solverlab.solvers.runtime.budget import Budget

from ..scratch import scratch_folder
from .copying import Copy
from .process import MAX_OUTPUT_BYTES, Run
from .table import Program, filled

STARTUP_RUNS = 2
STARTUP_LIMIT_SECONDS = 5


def solver_of(program: Program) -> Solver:
    description = f"The program {shlex.join(program.words)}"
    return Solver(program.task, program.name, description, _Runner(program).solve)


@contextlib.contextmanager
def _timed() -> Iterator[None]:
    clock.current().resume()
    try:
        yield
    finally:
        clock.current().pause()


class _Runner:
    def __init__(self, program: Program) -> None:
        self._program, self._task = program, registry.task_named(program.task)
        self._startup: dict[str, float] | None = None

    @functools.cached_property
    def _scratch(self) -> Path:
        stack = contextlib.ExitStack()
        weakref.finalize(self, stack.close)
        return stack.enter_context(scratch_folder())

    @functools.cached_property
    def _copy(self) -> Copy:
        return Copy(self._program.folder, Path(tempfile.mkdtemp(dir=self._scratch), "copy"))

    def solve(self, problem: Any, budget: Budget, seed: int) -> Result:
        if self._program.failure:
            return Result("error", message=self._program.failure)
        with clock.untimed():
            result = self._run(problem, seed, lambda: budget.expired, _timed())
            if result.status == "solved":
                if self._startup is None:
                    self._startup = self._time_startup(problem)
                result.figures |= self._startup
            return result

    def _time_startup(self, problem: Any) -> dict[str, float]:
        """The least time of a few runs on a problem that takes next to no search."""
        times: list[float] = []

        @contextlib.contextmanager
        def stopwatch() -> Iterator[None]:
            started = time.perf_counter()
            yield
            times.append(time.perf_counter() - started)

        ends_at = time.monotonic() + STARTUP_LIMIT_SECONDS
        if (tiny := self._task.tiny(problem)) is None:
            return {}
        try:
            tiny = self._task.prepare(tiny, 0)
        except InputError:
            return {}
        for _ in range(STARTUP_RUNS):
            if (
                self._run(tiny, 0, lambda: time.monotonic() > ends_at, stopwatch()).status
                == "error"
            ):
                return {}
        return {"startup_seconds": min(times)}

    def _run(
        self,
        problem: Any,
        seed: int,
        expired: Callable[[], bool],
        timed: contextlib.AbstractContextManager[None],
    ) -> Result:
        program = self._program
        with contextlib.ExitStack() as stack:
            made = tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True)
            scratch = Path(stack.enter_context(made))
            value_of = functools.cache(lambda name: self._value(name, problem, seed, scratch))
            command, *arguments = (filled(word, value_of) for word in program.words)
            run = Run(scratch, filled(program.stdin, value_of))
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
