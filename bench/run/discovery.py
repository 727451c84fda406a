"""Learning which solvers users brought, without importing their files in this process."""

import contextlib
import functools
import inspect
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from solverlab.solvers import registry
from solverlab.solvers.errors import InputError
from solverlab.solvers.interface import digest

from .. import machine, peers, programs
from ..plugins import Plugin, Skipped
from ..sampling.pool import Refused, WorkerPool
from ..sampling.source import Source
from ..sampling.watch import Lost
from ..store.row import PLUGIN_TASK, Row
from ..suite import Suite
from ..targets.solvers import pack
from ..text import tidy
from .rivals import Rival, loaded_rivals

IDLE = "registers no solver; mark one with @solver(task, name)"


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
            rival = Rival.of_program(source)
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
