"""What a worker of this installation loads besides the built-in solvers."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .client import Worker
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

    @property
    def is_users(self) -> bool:
        return bool(self.plugin or self.pickled or self.program)

    def start(self) -> Worker:
        return Worker(
            import_folders=[Path(folder) for folder in self.folders],
            environment=os.environ | dict(self.environment),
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
