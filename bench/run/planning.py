"""From what was asked for to the contests to measure, with all that users brought to them.

Users' solvers are imported in workers, not in this process.
"""

import contextlib
import functools
import inspect
import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from solverlab.solvers import registry
from solverlab.solvers.errors import InputError
from solverlab.solvers.interface import digest

from .. import machine, peers, plugins, programs, pytests, suite, suite_file
from ..plugins import Plugin, Skipped
from ..sampling.client import Lost
from ..sampling.pool import Refused, WorkerPool
from ..sampling.sessions import CALL_SECONDS, Sessions
from ..sampling.source import Source
from ..store.row import PLUGIN_TASK, Row
from ..suite import DEFAULT_MEMORY_BYTES, Case, Settings, Suite
from ..targets.solvers import pack
from ..text import tidy
from .plan import Plan
from .rivals import Contest, Rival, contests_of, loaded_rivals, narrow, own_rivals

IDLE = "registers no solver; mark one with @solver(task, name)"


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
    tasks = task_source(chosen, found.plugins)
    files = plugin_rivals(pool, chosen, found.plugins, tasks)
    built = program_rivals(chosen, tasks, build)
    users = files.rivals + built.rivals
    users += script_rivals(chosen, tasks) if script else []
    taken = {Path(program.folder) for program in chosen.programs}
    skipped = [each for each in found.skipped if each.path not in taken]
    skipped += [Skipped(path, path.name, _NO_PROGRAM) for path in chosen.unclaimed]
    absent = files.absent + built.absent + list(map(skipped_row, _once(skipped, found)))
    if not users and not built.absent and absent:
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
        absent_row(
            Path(rival.source.plugin or rival.source.program.folder),
            submission,
            "unsupported",
            f"no case runs its {rival.task} solver {rival.name!r}",
        )
        for submission, rival in idle.items()
    ]


@dataclass
class Brought:
    rivals: list[Rival] = field(default_factory=list)
    absent: list[Row] = field(default_factory=list)  # for what did not load, or was skipped


def task_source(suite: Suite, plugins: Sequence[Plugin]) -> Source:
    """What every worker needs in order to know the users' tasks."""
    named = {plugin.file: plugin for plugin in plugins}
    used = {case.settings.task for case in suite.cases}
    tasks = [task for task in registry.users_tasks() if task.name in used or task.plugin in named]
    files = dict.fromkeys(task.plugin for task in tasks if task.plugin)
    folders = dict.fromkeys(folder for file in files for folder in Plugin(file).import_folders)
    unfiled = [task for task in tasks if not task.plugin]
    return Source(
        pickled=_pickled(unfiled, f"the task {unfiled[0].name!r}") if unfiled else "",
        task_files=tuple(map(str, files)),
        folders=tuple(folders),
    )


def plugin_rivals(
    pool: WorkerPool, suite: Suite, plugins: Sequence[Plugin], tasks: Source
) -> Brought:
    """The solvers in each file, and a row for each that does not load or serves no purpose."""

    def ask(plugin: Plugin) -> list[Rival] | str:
        source = replace(
            tasks,
            plugins=(str(plugin.file),),
            folders=tuple(dict.fromkeys([*tasks.folders, *plugin.import_folders])),
            no_tasks=bool(plugin.submission),
        )
        try:
            found = pool.call(source, functools.partial(loaded_rivals, source, suite.grids))
        except (Refused, Lost) as error:
            return str(error)
        if not found:
            pool.retire(source)
        return found

    threads = ThreadPoolExecutor(2 * machine.cores())
    try:
        replies = list(threads.map(ask, plugins))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    brought = Brought()
    imported = {file for plugin in plugins if [] in replies for file in plugin.sources()[1:]}
    for plugin, reply in zip(plugins, replies, strict=True):
        if isinstance(reply, str):
            brought.absent.append(absent_row(plugin.file, plugin.submission, "error", reply))
        elif reply:
            origin = portable(plugin.file)
            brought.rivals += [
                replace(r, plugin=origin, submission=plugin.submission) for r in reply
            ]
        elif plugin.file not in imported and str(plugin.file) not in tasks.task_files:
            brought.absent.append(
                skipped_row(Skipped(plugin.file, plugin.submission, f"it {IDLE}"))
            )
    return brought


def program_rivals(suite: Suite, tasks: Source, build: bool) -> Brought:
    failures = programs.build(suite.programs) if build else {}
    brought = Brought()
    for program in suite.programs:
        folder, source = Path(program.folder), replace(tasks, program=program)
        if program in failures:
            row = absent_row(folder, program.submission, "error", failures[program])
            brought.absent.append(replace(row, instance=program.name, solver=program.name))
        else:
            rival = Rival.of_program(source, suite.grids)
            origin = portable(folder) if folder != Path.cwd() else ""
            brought.rivals.append(replace(rival, plugin=origin, submission=program.submission))
    return brought


def script_rivals(suite: Suite, tasks: Source) -> list[Rival]:
    """The solvers that the calling script or notebook registered. They travel pickled."""
    used = {case.settings.task for case in suite.cases}
    unfiled = [task for task in registry.users_tasks() if task.name in used and not task.plugin]
    rivals = []
    for solver in registry.outsiders():
        if solver.task in used and solver.plugin is None and not peers.is_peer(solver):
            pickled = _pickled([*unfiled, solver], f"the solver {solver.name!r}")
            code = [solver.function, *(f for task in unfiled for f in vars(task.problem).values())]
            source = replace(tasks, pickled=pickled, script_digest=_digest(code))
            rivals.append(Rival.of(solver, source, suite.grids))
    return rivals


def _digest(definitions: Sequence[object]) -> str:
    """Of the text of these functions. Their pickles differ from one process to the next."""
    texts = []
    for function in filter(inspect.isfunction, definitions):
        with contextlib.suppress(OSError):
            texts.append(inspect.getsource(function).encode(errors="replace"))
    return digest(*texts)


def _pickled(definitions: Sequence[object], what: str) -> str:
    import cloudpickle

    try:
        return pack((sys.path, cloudpickle.dumps(definitions)))
    except Exception as error:
        raise InputError(
            f"{what} cannot be sent to a worker ({error}); "
            "put it in a file and pass that as a plug-in"
        ) from None


def skipped_row(skipped: Skipped) -> Row:
    return absent_row(skipped.path, skipped.submission, "unsupported", skipped.why)


def absent_row(path: Path, submission: str, status: str, why: str) -> Row:
    in_folder = submission and not path.name.startswith(submission.rpartition("/")[2])
    name = f"{submission}/{path.name}" if in_folder else path.name
    return Row(
        task=PLUGIN_TASK,
        instance=name,
        solver=name,
        status=status,
        message=tidy(why),
        plugin=portable(path),
        submission=submission,
        **machine.facts(),
    )


def portable(path: Path) -> str:
    """A path that names no folder of this machine but its own last one."""
    path, here = Path(os.path.abspath(path)), Path.cwd()
    return "/".join(path.relative_to(here).parts if path.is_relative_to(here) else path.parts[-2:])
