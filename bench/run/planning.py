"""From what was asked for to the contests to measure, with all that users brought to them."""

import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from solverlab.solvers.errors import InputError

from .. import plugins, pytests, suite, suite_file
from ..plugins import Skipped
from ..sampling.pool import WorkerPool
from ..sampling.sessions import CALL_SECONDS, Sessions
from ..sampling.source import Source
from ..store.row import Row
from ..suite import DEFAULT_MEMORY_BYTES, Case, Settings, Suite
from . import discovery
from .plan import Plan
from .rivals import Contest, Rival, contests_of, narrow, own_rivals


@dataclass(frozen=True)
class Schedule:
    suite: Suite
    contests: list[Contest]
    absent: list[Row]  # one for each file or folder that takes no part, with the cause
    users_folder: Path | None  # of the first solver that a user brought
    sessions: Sessions | None = None  # of pytest benchmarks
    python: str = ""  # that runs them


def schedule(plan: Plan, pool: WorkerPool, *, script: bool = False, build: bool = True) -> Schedule:
    """With `script`, the solvers that the calling script registered take part."""
    name = "default" if plan.suite is None else plan.suite
    if isinstance(name, str | os.PathLike) and pytests.is_suite(name):
        return _of_tests(Path(os.path.abspath(name)), plan, Sessions(pool, apart=True))
    pytests.refuse_options(plan.python, plan.arguments)
    document = suite_file.read(name)
    found = plugins.search([*document.plugins, *plan.plugins])
    plugins.load_tasks(found.plugins, document.tasks)
    chosen = suite.load(name)
    tasks = discovery.task_source(chosen, found.plugins)
    files = discovery.plugin_rivals(pool, chosen, found.plugins, tasks)
    programs = discovery.program_rivals(chosen, tasks, build)
    users = files.rivals + programs.rivals
    users += discovery.script_rivals(chosen, tasks) if script else []
    taken = {Path(program.folder) for program in chosen.programs}
    skipped = [each for each in found.skipped if each.path not in taken]
    skipped += [Skipped(path, path.name, _NO_PROGRAM) for path in chosen.unclaimed]
    absent = (
        files.absent + programs.absent + list(map(discovery.skipped_row, _once(skipped, found)))
    )
    if not users and not programs.absent and absent:
        raise InputError(absent[0].message if absent[0].status == "error" else _named(absent[0]))
    lenient = any(row.status == "error" for row in absent)
    contests = contests_of(chosen, own_rivals(chosen) + users, lenient)
    absent += _left_out(users, contests)
    folders = [plugin.file.parent for plugin in found.plugins] + sorted(taken)
    return Schedule(chosen, narrow(contests, plan.only), absent, next(iter(folders), None))


def _of_tests(path: Path, plan: Plan, sessions: Sessions) -> Schedule:
    """One case for each instance, with its tests as the rivals."""
    folders = plugins.project_folders(path / "_")
    source = Source(
        tests=str(path),
        arguments=plan.arguments,
        top=str(folders[-1] if folders else Path.cwd()),
        python=pytests.interpreter(path, plan.python),
        folders=tuple(map(str, folders)),
    )
    [listing] = sessions.listings([source])
    if fault := pytests.fault_of(listing, path.name):
        raise InputError(fault)
    groups = defaultdict(list)
    for test in pytests.named([test for test in listing["tests"] if not test["left_out"]]):
        groups[test["instance"]].append(test)
    if not groups:
        raise pytests.nothing_in(path.name)
    contests = []
    for number, (instance, tests) in enumerate(groups.items(), 1):
        ids = {test["solver"]: test["test"] for test in tests}
        limits = CALL_SECONDS, DEFAULT_MEMORY_BYTES
        settings = Settings("", pytests.TASK, tuple(ids), *limits, seeds=(0,), samples=None)
        case = Case(
            number, settings, ids, instance, tests[0]["size"], {}, False, pytests.DESCRIPTION
        )
        rivals = (
            Rival(
                pytests.TASK, t["solver"], t["solver"], False, source, description=t["description"]
            )
            for t in tests
        )
        contests.append(Contest(case, tuple(rivals)))
    chosen = Suite(path.stem, path, [contest.case for contest in contests])
    folder = path if path.is_dir() else path.parent
    return Schedule(chosen, narrow(contests, plan.only), [], folder, sessions, source.python)


_NO_PROGRAM = "it has no file that a [[program]] needs"


def _once(skipped: list[Skipped], found: plugins.Found) -> list[Skipped]:
    """Without repeats, and without what a program passed over but holds a plug-in."""
    with_plugins = {path for plugin in found.plugins for path in (plugin.folder, plugin.file)}
    first: dict[Path, Skipped] = {}
    for each in skipped:
        if each.path not in with_plugins:
            first.setdefault(each.path, each)
    return list(first.values())


def _named(row: Row) -> str:
    return f"{row.instance}: {row.message}"


def _left_out(users: list[Rival], contests: list[Contest]) -> list[Row]:
    """A row for each submission whose solvers are in no case."""
    tables = {contest.case.settings: contest for contest in contests}.values()
    racing = {rival.submission for contest in tables for rival in contest.rivals}
    idle = {r.submission: r for r in users if r.submission and r.submission not in racing}
    return [
        discovery.absent_row(
            Path(rival.source.plugin or rival.source.program.folder),
            submission,
            "unsupported",
            f"no case runs its {rival.task} solver {rival.name!r}",
        )
        for submission, rival in idle.items()
    ]
