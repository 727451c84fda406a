"""A program as a target. Its time is the whole process's, and nothing else."""

import contextlib
import dataclasses
import functools
import hashlib
import itertools
import json
import math
import os
import pickle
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
from solverlab.solvers.interface import Result, with_offers
from solverlab.solvers.io.files import read_text, reason
from solverlab.solvers.io.plain import spelled
from solverlab.solvers.judge import OFFERS_SECONDS, judge
from solverlab.solvers.runtime.budget import Budget, offers_of
from solverlab.solvers.runtime.offers import Offer, frozen, last_moment

from ..programs.copying import Copy
from ..programs.process import MAX_OUTPUT_BYTES, Run, Timed
from ..programs.table import Program, filled
from ..scratch import scratch_folder

if TYPE_CHECKING:
    from ..worker.stopwatch import Sample, Stopwatch

STARTUP_RUNS = 2
STARTUP_LIMIT_SECONDS = 5
PRINTED = "printed"  # its standard output, in the folder of its offers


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

    def lap(
        self, request: dict[str, Any], problem: Any, budget: Budget, seed: int, sample: "Sample"
    ) -> Result:
        if self._program.failure:
            return Result("error", message=self._program.failure)
        given = json.loads(self._program.defaults) | request.get("params", {})
        given |= {"time_limit": request["time_limit"], "seed": seed}
        output = _Output(request, budget, self._stopwatch) if "offers" in request else None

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
                if output:
                    output.begin()
                sample.start()
                yield until_ended

        with self._stopwatch.untimed():
            expired = output.is_over if output else lambda: budget.expired
            result = self._run(problem, given, expired, timed(), output.file if output else None)
            result = Result("timeout") if expired() else result
            result = output.with_offers(problem, result) if output else result
            # One that uses its time would use it on a tiny problem too.
            uses_its_time = budget.expired or "time_limit" in self._program.names
            if result.status == "solved" and not self.extras and not uses_its_time:
                self.extras["startup_seconds"] = self._time_startup(problem, given | {"seed": 0})
        return result

    def _time_startup(self, problem: Any, given: dict[str, Any]) -> float | None:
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
            result = self._run(tiny, given, lambda: time.monotonic() > ends_at, timed())
            if result.status == "error":
                return None
        return min(times)

    def _run(
        self,
        problem: Any,
        given: dict[str, Any],
        expired: Callable[[], bool],
        timed: Timed,
        stdout: Path | None = None,
    ) -> Result:
        program = self._program
        with contextlib.ExitStack() as stack:
            made = tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True)
            scratch = Path(stack.enter_context(made))
            value_of = functools.cache(lambda name: self._value(name, problem, given, scratch))
            command, *arguments = (filled(word, value_of) for word in program.words)
            run = Run(scratch, filled(program.stdin, value_of), look=self._stopwatch.children.look)
            run.stdout = stdout or run.stdout
            files, folder = [scratch / "answer"], program.folder
            try:
                if output := filled(program.output, value_of):
                    folder = str(self._copy.folder)
                    files.insert(0, stack.enter_context(self._place_for(output)))
                run.watched += [run.stdout, *files]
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
            try:
                return _answer(problem, read_text(written or run.stdout, MAX_OUTPUT_BYTES))
            except InputError as fault:
                return Result("wrong", message=f"its answer cannot be read: {fault}")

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

    def _value(self, name: str, problem: Any, given: dict[str, Any], scratch: Path) -> str:
        if name in self._task.program_names:
            value = self._task.program_value(name, problem, given["seed"], scratch)
        else:
            value = given[name] if name in given else self._task.keys(problem).get(name)
        return "" if value is None else spelled(value)


def _answer(problem: Any, output: str) -> Result:
    match output.strip():
        case "":
            return Result("wrong", message="the program gave no answer")
        case "impossible":
            return Result("impossible")
        case "gave-up":
            return Result("gave-up")
    try:
        answer = registry.task_of(problem).read(problem, output)
    except (WrongAnswer, InputError) as fault:
        return Result("wrong", message=f"its answer cannot be read: {fault}")
    if isinstance(answer, Result):
        return answer
    return Result("gave-up" if answer is None else "solved", answer)


class _Output:
    """What a program prints in a task with a cost. While it runs, only the length is noted."""

    def __init__(self, request: dict[str, Any], budget: Budget, stopwatch: "Stopwatch") -> None:
        self.file, self._limit = Path(request["offers"], PRINTED), request["time_limit"]
        self._budget, self._stopwatch, self._length, self._is_over = budget, stopwatch, 0.0, False
        self._queued, self._started = stopwatch.children.usage()[1], stopwatch.clock.now()

    def begin(self) -> None:
        offers_of(self._budget).begin(self._stopwatch.clock.now, None)

    def _seconds(self) -> float:
        return self._stopwatch.clock.now() - self._started

    def is_over(self) -> bool:
        """The first look after the limit still counts, since it covers the time before."""
        is_last_look = self._budget.expired
        with contextlib.suppress(OSError):
            if (length := self.file.stat().st_size) > self._length:
                self._budget.offer(length)
                self._length = length
        self._length = math.inf if is_last_look else self._length
        if self._budget.expired and not self._is_over:
            waiting = (self._stopwatch.children.usage()[1] - self._queued) / self._seconds()
            self._is_over |= self._seconds() > last_moment(self._limit, waiting)
        return self._is_over

    def with_offers(self, problem: Any, result: Result) -> Result:
        """A right answer that came in time stands, and earlier lines only show the way to it."""
        result.seconds, lengths = self._seconds(), offers_of(self._budget).kept()
        offers: list[Offer] = []
        if result.status == "timeout":
            if not (offers := printed(problem, self.file.parent, lengths)):
                result.message = "it printed no answer in time (is each line flushed?)"
        elif result.status != "error" and b"\n" in (text := self.file.read_bytes().strip()):
            lengths.append((result.seconds, frozen(MAX_OUTPUT_BYTES)))
            last = _judged_line(problem, text.rpartition(b"\n")[2])
            whole = judge(problem, dataclasses.replace(result))
            if whole.status != "solved" and last.status == "solved":  # `read` ran them together
                whole, result = last, Result(answer=last.answer, seconds=result.seconds)
            if last.status == "solved":
                offers = printed(problem, self.file.parent, lengths, whole.figures["cost"])
            elif result.status == "wrong":  # its last words are no answer
                offers = printed(problem, self.file.parent, lengths)
                result = Result("gave-up", seconds=result.seconds) if offers else result
        return with_offers(result, offers, self._budget.expired)


def printed(
    problem: Any, folder: Path, lengths: list[Offer], least: float = -math.inf
) -> list[Offer]:
    """From each stretch of the output, the last whole line that is a right answer."""
    with open(folder / PRINTED, "rb") as file:
        text = file.read(MAX_OUTPUT_BYTES)
    ends = [text.rfind(b"\n", 0, pickle.loads(length)) + 1 for _, length in lengths]
    stretches = zip(lengths, itertools.pairwise([0, *ends]), strict=True)
    offers, ends_at = [], time.monotonic() + OFFERS_SECONDS
    for (seconds, _), (start, end) in reversed([*stretches]):
        for line in reversed(text[start:end].splitlines()):
            if time.monotonic() > ends_at:
                break
            found = _judged_line(problem, line)
            if found.status == "solved" and found.figures["cost"] >= least:
                offers.append((seconds, frozen(found.answer)))
                break
    return offers[::-1]


def _judged_line(problem: Any, line: bytes) -> Result:
    return judge(problem, _answer(problem, line.decode(errors="replace") + "\n"))


def _located(command: str, folder: str) -> str:
    """Windows would look for ./tour beside this process, and not know it for tour.exe."""
    beside = os.path.join(folder, command)
    return (shutil.which(beside) or beside) if os.path.dirname(command) else command


def _turn_to_write(output: Path) -> FileLock:
    """With --jobs, two cases may run one program, which has only this file for its answer."""
    name = hashlib.sha256(os.fsencode(output)).hexdigest()[:16]
    return FileLock(Path(tempfile.gettempdir(), f"solverlab-{name}.lock"))
