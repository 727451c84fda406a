"""What is left to do of an interrupted run, and the digests by which a change since then shows."""

import functools
import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from solverlab.solvers.errors import InputError
from solverlab.solvers.runtime.caches import digest_files

from .. import plugins
from ..layout import BENCH, SOLVERS
from ..sampling.source import Source
from ..store.row import COLUMNS, PLUGIN_TASK, Row, unescaped
from ..store.writer import ResultsFile
from ..suite import Suite
from .plan import Plan
from .planning import Schedule
from .rivals import Contest

_LENGTH = 8
Earlier = list[dict[str, str]]


def lab_digest() -> str:
    """Names the solvers, checkers and harness as they are on this machine's disk."""
    found = (path for folder in (SOLVERS, BENCH) for path in folder.rglob("*.[pch]*"))
    return digest_files(sorted(path for path in found if path.suffix in (".py", ".c", ".h")))


def suite_digest(suite: Suite) -> str:
    """Of what it means, so that a new comment or another order of its keys is no change."""
    cases = [
        (replace(case.settings, threshold=None), case.instance, sorted(case.normal_keys.items()))
        for case in suite.cases
    ]
    return _short(repr(cases))


class CodeDigests:
    """`lab` for a built-in solver, and `lab+own` for a user's."""

    def __init__(self) -> None:
        self.lab = _short(lab_digest())
        self.of = functools.cache(self._of)

    def _of(self, source: Source) -> str:
        if not source.is_users:
            return self.lab
        files = python_files(source) + (source.program.sources() if source.program else [])
        table = source.program and replace(source.program, folder="")
        return f"{self.lab}+{_short(digest_files(files) + repr(table) + source.script_digest)}"


def python_files(source: Source) -> list[Path]:
    files = [*source.task_files, *source.plugins]
    return [found for file in files for found in plugins.sources(Path(file), source.folders)]


def _short(text: str) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return "h" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[: _LENGTH - 1]


def resumed(plan: Plan, results: ResultsFile) -> Plan:
    """The plan, with what it leaves open taken from the interrupted run."""
    plan = plan.completed_from(results.path)
    if plan.suite is None and results.earlier:
        name, command = results.earlier[0]["suite"], results.earlier[0]["command"]
        plan = replace(plan, suite=name)
        if plan.command() != command:  # it had a file or flags, which only the user can give again
            raise InputError(f"to resume {results.path}, add --resume to its command: {command}")
    return plan


def refuse_changes(schedule: Schedule, digests: CodeDigests, earlier: Earlier) -> None:
    """Rows of edited code or of an edited suite must not pass for one run with the old ones."""
    if change := next(_changes(schedule, digests, earlier), None):
        raise InputError(f"cannot resume: {change} since the run began; start a new run")


def _changes(schedule: Schedule, digests: CodeDigests, earlier: Earlier) -> Iterator[str]:
    measured = [cells for cells in earlier if cells["task"] != PLUGIN_TASK and cells["seed"]]
    contests = {str(contest.case.number): contest for contest in schedule.contests}
    suite = f"the suite {schedule.suite.path.name} has changed"
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for cells in {(cells["case"], cells["solver"]): cells for cells in measured}.values():
        if not (contest := contests.get(cells["case"])):
            continue  # --only has left it out, or the suite's digest will tell
        settings, label = contest.case.settings, unescaped(cells["solver"])
        if not math.isclose(float(cells["time_limit"]), settings.time_limit, rel_tol=1e-5):
            yield f"{suite} (the time_limit of case {cells['case']} was {cells['time_limit']})"
        seen[cells["case"]].add(label)
        rival = next((rival for rival in contest.rivals if rival.label == label), None)
        if rival and cells["code_digest"] not in ("", digests.of(rival.source)):
            if not cells["code_digest"].startswith(digests.lab):
                yield "Solverlab's own code has changed"
            code = {*rival.source.task_files, *rival.source.plugins}
            files = [Path(file).name for file in sorted(code)]
            files += [file.name for file in python_files(rival.source) if file.name not in files]
            yield f"the code of {label} has changed" + (f" (in {' or '.join(files)})" * bool(files))
    if {cells["suite_digest"] for cells in measured} - {"", suite_digest(schedule.suite)}:
        yield suite
    unfinished_cases = {str(each.case.number) for each in unfinished(schedule.contests, earlier)}
    for case, labels in seen.items():
        now = {rival.label for rival in contests[case].rivals}
        if gone := labels - now:
            yield f"the solver {min(gone)} has gone from case {case}"
        if case not in unfinished_cases and (new := now - labels):
            yield f"the solver {min(new)} has joined case {case}"


def unfinished(contests: list[Contest], earlier: Earlier) -> list[Contest]:
    """The cases with no rows yet, or with fewer than they should have."""
    found = Counter(cells["case"] for cells in earlier)
    latest = {cells["case"]: cells for cells in earlier}
    todo = []
    for contest in contests:
        cells = latest.get(str(contest.case.number))
        here = contest.case.settings.task, contest.case.instance
        if cells and (cells["task"], unescaped(cells["instance"])) != here:
            raise InputError(
                f"cannot resume: case {cells['case']} was {cells['task']}/{cells['instance']} "
                f"and is now {'/'.join(here)}; start a new run of the changed suite"
            )
        if not cells or found[cells["case"]] < int(cells["case_rows"]):
            todo.append(contest)
    return todo


def unwritten(earlier: Earlier) -> Callable[[Row], bool]:
    """A test for the rows that a case which was cut short still lacks."""
    written = set(map(_identity, earlier))
    return lambda row: not written or _identity(_cells(row)) not in written


def _identity(cells: dict[str, str]) -> tuple[str, ...]:
    return tuple(cells[column] for column in ("case", "solver", "seed", "sample"))


def _cells(row: Row) -> dict[str, str]:
    return dict(zip(COLUMNS, row.cells(), strict=True))
