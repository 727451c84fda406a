"""What is left to do of an interrupted run, judged from the rows that it wrote."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from solverlab.solvers.errors import InputError

from ..store.row import COLUMNS, PLUGIN_TASK, Row, unescaped
from ..store.writer import ResultsFile
from .digests import CodeDigests, python_files, suite_digest
from .plan import Plan
from .planning import Schedule
from .rivals import Contest

Earlier = list[dict[str, str]]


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
