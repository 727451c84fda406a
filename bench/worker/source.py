"""What a worker of this installation loads besides the built-in solvers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from solverlab.solvers.interface import Solver
from solverlab.solvers.registry import task_named

from .. import peers, plugins
from .client import Worker, clean_environment
from .protocol import Message, pack


@dataclass(frozen=True)
class Source:
    """Solvers of one source share a worker. `loading` is the worker's side of this."""

    plugin: str = ""  # a user's file
    library: str = ""  # a peer's: foreign libraries do not always get on in one process
    pickled: str = ""  # solvers defined in the calling script or notebook
    program: Any = None  # for `programs.solver_of`; it can be hashed and pickled
    task_files: tuple[str, ...] = ()  # these define users' tasks, and are loaded first
    no_tasks: bool = False  # the plug-in may not define one
    script_digest: str = ""  # names the code in `pickled`
    folders: tuple[str, ...] = ()  # to import from
    environment: tuple[tuple[str, str], ...] = ()  # on top of this process's
    echo: bool = False  # pass its standard error on to ours
    hash_seed: int = 0
    copy: int = 0  # these two only tell apart workers that load the same
    tenant: str = ""

    @property
    def is_users(self) -> bool:
        return bool(self.plugin or self.pickled or self.program)

    def start(self) -> Worker:
        return Worker(
            import_folders=[Path(folder) for folder in self.folders],
            environment=clean_environment(self.hash_seed) | dict(self.environment),
            echo=self.echo,
        )

    def load(self, worker: Worker) -> Message:
        return worker.load(
            [self.plugin] if self.plugin else [],
            task_files=self.task_files,
            no_tasks=self.no_tasks,
            peers=bool(self.library),
            pickled=self.pickled,
            program=pack(self.program) if self.program else "",
        )


def source_of(solver: Solver) -> Source:
    """What a worker must load to have a solver that this process has loaded from files."""
    task_file = task_named(solver.task).plugin
    files = [plugins.as_loaded(file) for file in (task_file, solver.plugin) if file]
    return Source(
        plugin=str(solver.plugin or ""),
        library=peers.library_of(solver.name) if peers.is_peer(solver) else "",
        task_files=(str(task_file),) if task_file else (),
        folders=tuple(dict.fromkeys(folder for file in files for folder in file.import_folders)),
    )
