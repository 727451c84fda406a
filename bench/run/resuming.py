"""What is left to do of an interrupted run, judged from the rows that it wrote."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from solverlab.solvers.errors import InputError

from ..store.row import COLUMNS, Row
from ..store.writer import ResultsFile
from .plan import Plan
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


def unfinished(contests: list[Contest], earlier: Earlier) -> list[Contest]:
    """The cases with no rows yet, or with fewer than they should have."""
    found = Counter(cells["case"] for cells in earlier)
    latest = {cells["case"]: cells for cells in earlier}
    todo = []
    for contest in contests:
        cells = latest.get(str(contest.case.number))
        here = contest.case.settings.task, contest.case.instance
        if cells and (cells["task"], cells["instance"].removeprefix("'")) != here:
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
