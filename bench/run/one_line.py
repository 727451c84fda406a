"""`race`: commands or functions as the rivals of one case, with no task, suite or file."""

import contextlib
import importlib.machinery
import inspect
import json
import os
import re
import shlex
import shutil
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle
from rich.console import Console

from solverlab.solvers.errors import InputError, describe, shown
from solverlab.solvers.io import outputs, parse
from solverlab.solvers.io.files import StrPath
from solverlab.solvers.runtime.free_memory import free_bytes

from ..report import formats, tables, terminal
from ..report.summary import Report, checked_name
from ..sampling import remembering
from ..sampling.client import Lost
from ..sampling.outcome import Message, Outcome
from ..sampling.pool import WorkerPool
from ..sampling.sampler import (
    ENOUGH_BYTES,
    PEAK_INSTRUMENTS,
    Quota,
    Sampler,
    Trial,
    Visit,
    highest_peak,
)
from ..sampling.sessions import Sessions
from ..sampling.source import Source
from ..scratch import scratch_folder
from ..store.reader import read
from ..store.row import COLUMNS, Row
from ..store.writer import csv_bytes
from ..suite import Case, Settings
from ..targets.functions import IN_A_RACE, packed
from ..text import one_line
from .measure import COLD_SECONDS, CaseRace
from .rivals import Contest, Rival
from .runner import new_stamp

TASK = "race"
# A close race begins no further set after this time, or that of so many calls of each rival.
PATIENCE_SECONDS, PATIENCE_CALLS = 3.0, 15

_QUOTED = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""", re.DOTALL)
_SHELL_SIGN = re.compile(r"[|<>&;]+")


class Field(NamedTuple):
    """The rivals, ready to be sent."""

    target: str
    names: list[str]
    sent: list[bytes]
    command: str  # that repeats the race


def commands(lines: Sequence[str], shell: bool) -> Field:
    sent = [json.dumps([*_started(line, shell), dict(os.environ)]).encode() for line in lines]
    command = shlex.join(["solverlab", "race", *["--shell"] * shell, *lines])
    names = [line.strip() if line.isprintable() else one_line(line) for line in lines]
    return Field("commands", names, sent, command)


def _started(line: str, shell: bool) -> tuple[str, list[str] | str]:
    """The program's file, and its words; Windows takes those as one text."""
    name, is_posix = shown(line, 100), os.name == "posix"
    if not line.strip():
        raise InputError("a command is empty")
    if shell:
        return "/bin/sh", ["sh", "-c", line] if is_posix else f'cmd /d /s /c "{line}"'
    try:
        words = shlex.split(line if is_posix else line.replace("\\", "/"))
    except ValueError as error:
        raise InputError(f"{name} cannot be split into words: {str(error).lower()}") from None
    if sign := _SHELL_SIGN.search(_QUOTED.sub(" ", line)):
        raise InputError(f"{name} has `{sign[0]}`, which needs a shell: add --shell, or quote it")
    if not (program := shutil.which(words[0])):
        why = "there is no such command; for a shell's own words, add --shell"
        if os.path.isfile(words[0]):
            why = f"write ./{words[0]}" if os.access(words[0], os.X_OK) else "it is not executable"
        raise InputError(f"cannot run {shown(words[0], 100)}: {why}")
    return program, words if is_posix else line


def functions(rivals: Sequence[Any], args: Sequence[Any]) -> Field:
    if IN_A_RACE in os.environ:
        raise InputError("a rival starts a race itself; put that under `if __name__ == '__main__'`")
    if not isinstance(args, tuple | list):
        raise InputError(f"args is a tuple, as in args=(items,), not {type(args).__name__}")
    for rival in rivals:
        if not callable(rival) or inspect.iscoroutinefunction(rival):
            raise InputError(
                f"{shown(rival)} is no plain function; pass f itself, and its arguments as args"
            )
    own = [getattr(rival, "func", rival) for rival in rivals]  # of a `partial`
    names = [one_line(str(getattr(each, "__name__", type(each).__name__))) for each in own]
    homes = [getattr(each, "__module__", None) or "" for each in own]
    bearers = Counter(name for name, _ in set(zip(names, homes, strict=True)))
    names = [f"{n} ({h})" if bearers[n] > 1 and h else n for n, h in zip(names, homes, strict=True)]
    with _by_value({*homes}):
        sent = [_packed(name, f, tuple(args)) for name, f in zip(names, rivals, strict=True)]
    return Field("functions", names, sent, f"solverlab.race({', '.join(names)}, ...)")


@contextlib.contextmanager
def _by_value(homes: set[str]) -> Iterator[None]:
    """A worker imports a function's module, unless it would not find that, or would start this
    race again by doing so. Such a module's code is sent, as a script's is."""
    find = importlib.machinery.PathFinder.find_spec
    names = {home for home in homes if not find(home.partition(".")[0])}
    frames = (each.frame for each in inspect.stack(0) if each.function == "<module>")
    names |= {frame.f_globals.get("__name__", "") for frame in frames}
    with contextlib.ExitStack() as stack:
        for name in names - cloudpickle.list_registry_pickle_by_value() - {"__main__"}:
            module = sys.modules.get(name)
            if str(getattr(module, "__file__", "")).endswith(".py"):
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield


def _packed(name: str, function: Callable[..., Any], args: tuple[Any, ...]) -> bytes:
    try:
        return packed((function, args, sys.getrecursionlimit()))
    except Exception as error:
        raise InputError(
            f"{name} or its arguments cannot be sent to a fresh process ({describe(error)})"
        ) from None


def race(
    field: Field,
    check: bool,
    time_limit: object,
    out: StrPath | None,
    show: Callable[[Any, int], None] = lambda *_: None,
) -> Report:
    """`out` is a results CSV or a report. `show` is told the number of each set of workers."""
    if not field.names:
        raise InputError(f"a race needs {field.target} to compare")
    limit = parse.seconds("the time limit", time_limit)
    is_csv = out is not None and checked_name(out).suffix.lower() == ".csv"
    if out is not None:
        outputs.check(Path(out), makes_folder=True)  # results replace no CSV
    stamp = new_stamp(TASK, field.command, Path.cwd())
    settings = Settings("", TASK, None, limit, free_bytes(), seeds=(0,), samples=None)
    case = Case(1, settings, {}, "this input", None, {}, False)
    with scratch_folder() as scratch:
        with WorkerPool() as pool:
            (kept := scratch / "outputs").mkdir()
            contest = _Contest(case, (*_rivals(field, scratch),), outputs=kept if check else None)
            sampler = Sampler(pool, Sessions(pool, apart=True), fresh=True, show=show)
            sampler.run([running := _Race(sampler, contest)])
            rows: list[Row] = running.measured().rows
        table = csv_bytes([COLUMNS, *(replace(row, **stamp).cells() for row in rows)])
        (scratch / "race.csv").write_bytes(table)
        report = _Report(read(scratch / "race.csv"))
    if out is not None:
        formats.save(Path(out), table) if is_csv else report.save(out)
    return report


class _Report(Report):
    def print(self, console: Console, verbose: bool = False) -> None:
        """With the times first, for which one case leaves room."""
        table = tables.every_case(self.analysis.tasks[0].cases, terminal.MAX_LINES)
        table.without("instance", "memory", "success").print(console)
        super().print(console)


def _rivals(field: Field, scratch: Path) -> Iterator[Rival]:
    """Namesakes are numbered. Workers import as this process does, and have its variables."""
    folders, variables = (*map(os.path.abspath, reversed(sys.path)),), (*os.environ.items(),)
    uses = Counter(map(one_line, field.names))
    for number, (name, sent) in enumerate(zip(field.names, field.sent, strict=True), start=1):
        (file := scratch / f"rival-{number}").write_bytes(sent)
        source = Source(
            target=field.target, arguments=(str(file),), folders=folders, environment=variables
        )
        label = f"{name} #{number}" if uses[one_line(name)] > 1 else name
        yield Rival(TASK, name, label, False, source)


@dataclass(frozen=True)
class _Contest(Contest):
    outputs: Path | None = None  # where they are kept, if they are to be compared

    def request(self, rival: Rival) -> Message:
        limits = self.case.settings
        return {
            "time_limit": limits.time_limit,
            "memory_bytes": limits.memory_bytes,
            "outputs": self.outputs,
        }


class _Race(CaseRace):
    """`bench`'s rules, but a user waits, and no task checks an answer or has other questions."""

    contest: _Contest
    close_quota = Quota(fewest=1, most=6, seconds=0.06)

    def __init__(self, sampler: Sampler, contest: _Contest) -> None:
        super().__init__(sampler, contest)
        self._began = time.monotonic()
        self._doubts: dict[Rival, str] = {}
        self._differences: dict[tuple[str, str], str] = {}

    def visits(self) -> Iterator[Visit]:
        for visit in super().visits():
            self._compare()
            if self._doubts:  # nobody can win
                return
            yield visit

    def _deadline(self) -> float:
        latest = [own[-1] for own in self.trials.values()]
        calls = sum(t.outcomes[-1].seconds + t.outcome.setup_seconds for t in latest)
        return self._began + max(PATIENCE_SECONDS, PATIENCE_CALLS * calls)

    def examine(self, trial: Trial) -> None:
        if trial.rival not in self.peaks:
            # Around a command, tracing would see only the lab at work.
            instruments = ["resident"] if trial.source.target == "commands" else PEAK_INSTRUMENTS
            unkept = replace(trial, request=trial.request | {"outputs": None})
            seen = self.sampler.peaks(unkept, instruments, ENOUGH_BYTES)
            self.peaks[trial.rival] = highest_peak(seen) or None
            self.learnt.warmup_seconds[trial.rival] = trial.first.setup_seconds

    def _remembers(self, rival: Rival) -> bool:
        trials = [trial for trial in self.trials[rival] if not trial.failure]
        repeats = [sample.seconds for trial in trials for sample in trial.samples.values()]
        firsts = (replace(t.first, seconds=t.first.seconds - COLD_SECONDS) for t in trials)
        return len(trials) > 1 and remembering.is_always_suspect(firsts, statistics.median(repeats))

    def _answering(self) -> dict[Rival, list[Outcome]]:
        return {
            rival: [outcome for trial in own for outcome in trial.outcomes]
            for rival, own in self.trials.items()
            if own and not any(trial.failure for trial in own)
        }

    def _compare(self) -> None:
        """Each rival's outputs with its own first, and that with the first rival's."""
        answering = self._answering()
        for rival, own in answering.items():
            leader, (theirs, *_) = next(iter(answering.items()))
            if doubt := next(filter(None, (outcome.message for outcome in own)), ""):
                self._doubts[rival] = doubt
            elif how := next(filter(None, (self._difference(o, own[0]) for o in own)), ""):
                self._doubts[rival] = f"its output varies from call to call: {how}"
            elif not theirs.message and (how := self._difference(own[0], theirs)):
                self._doubts[rival] = f"its output differs from that of {leader.label}: {how}"

    def _difference(self, ours: Outcome, theirs: Outcome) -> str:
        """A worker of its own reads them, so that users' classes disturb nobody."""
        pair = ours.answer, theirs.answer
        if pair[0] != pair[1] and pair not in self._differences:
            judge = replace(self.contest.rivals[0].source, arguments=())
            request = {"do": "compare", "folder": self.contest.outputs, "names": pair}
            try:
                reply = self.sampler.pool.worker(judge).ask(request)
            except Lost as lost:
                reply = {"refused": str(lost)}
            unknown = f"they cannot be compared ({reply.get('refused')})"
            self._differences[pair] = reply.get("difference", unknown)
        return self._differences.get(pair, "")

    def _settle(self) -> None:
        """One doubt leaves every answer unverified. A rival alone claims none."""
        self._compare()
        answering = self._answering()
        first = next((own[0].answer for own in answering.values()), "")
        for rival, trials in self.trials.items():
            for outcome in (outcome for trial in trials for outcome in trial.outcomes):
                if rival not in answering:
                    outcome.answer = ""
                elif self._doubts:
                    own = outcome.answer if rival in self._doubts else first
                    outcome.answer = f"output {own[:8] or 'none'}"
                    outcome.message = self._doubts.get(rival, "")
                elif first and len(answering) > 1:
                    outcome.answer, outcome.verified = f"output {first[:8]}", "agreement"
                else:
                    outcome.answer = ""
