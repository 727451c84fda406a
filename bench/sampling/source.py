"""What a worker is started with, and what it loads."""

import os
import sys
from dataclasses import dataclass
from typing import Any

from solverlab.solvers.interface import Solver
from solverlab.solvers.registry import task_named

from .. import peers, plugins
from ..git import HOOK_VARIABLES
from ..layout import BENCH, ROOT
from .outcome import Message

HASH_SEEDS = 4  # a process has one for life, so each takes a worker
# Dask sets these, and they can make a solve several times slower than on any other worker.
_UNSET = ("MALLOC_TRIM_THRESHOLD_", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


@dataclass(frozen=True)
class Source:
    """Targets of one source share a worker. With no field given, those are the built-in solvers."""

    plugins: tuple[str, ...] = ()  # users' files
    library: str = ""  # a peer's: foreign libraries do not always get on in one process
    pickled: str = ""  # solvers defined in the calling script or notebook
    program: Any = None  # a `Program`
    task_files: tuple[str, ...] = ()  # these define users' tasks, and are loaded first
    no_tasks: bool = False  # the plug-ins may not define one
    script_digest: str = ""  # names the code in `pickled`
    tests: str = ""  # a file or folder of pytest benchmarks, which are then the only targets
    target: str = "solvers"  # the module in targets/ that serves all but tests
    arguments: tuple[str, ...] = ()  # for pytest, or for that module
    top: str = ""  # of the tests' project; it is left out of their names
    python: str = ""  # if not this process's
    root: str = ""  # where its Solverlab lies, if it is not this one
    cwd: str | None = None
    folders: tuple[str, ...] = ()  # to import from
    environment: tuple[tuple[str, str], ...] = ()  # on top of this process's
    wrapper: tuple[str, ...] = ()  # a command that runs the worker, such as valgrind
    slowdown: float = 1.0  # what the wrapper stretches the time limits by
    echo: bool = False  # pass its standard error on to ours
    hash_seed: int = 0
    copy: int = 0  # these two only tell apart workers that load the same
    tenant: str = ""

    @property
    def plugin(self) -> str:
        return self.plugins[0] if self.plugins else ""

    @property
    def is_users(self) -> bool:
        """Does it bring a user's solver?"""
        return bool(self.plugins or self.pickled or self.program or self.target != "solvers")

    @property
    def is_built_in(self) -> bool:
        return not (self.is_users or self.library or self.tests)

    def command(self) -> list[str]:
        return [*self.wrapper, self.python or sys.executable, str(BENCH / "worker" / "main.py")]

    def variables(self) -> dict[str, str]:
        """This process's, made the same wherever a worker runs."""
        unset = _UNSET + HOOK_VARIABLES
        kept = {name: value for name, value in os.environ.items() if name not in unset}
        return kept | {"PYTHONHASHSEED": str(self.hash_seed)} | dict(self.environment)

    def loading(self) -> Message:
        """The first request."""
        request: Message = {"do": "load", "folders": self.folders}
        if self.tests:
            request |= {"path": self.tests, "arguments": self.arguments, "top": self.top}
            return request | {"target": str(BENCH / "targets" / "pytests.py")}
        request["target"] = f"solverlab.bench.targets.{self.target}"
        request["root"] = self.root or str(ROOT)
        told = ("plugins", "task_files", "no_tasks", "pickled", "arguments")
        return request | {name: getattr(self, name) for name in told} | {"peers": self.library}


def source_of(solver: Solver) -> Source:
    """What a worker must load to have a solver that this process has loaded from files."""
    task_file = task_named(solver.task).plugin
    files = [plugins.as_loaded(file) for file in (task_file, solver.plugin) if file]
    return Source(
        plugins=(str(solver.plugin),) if solver.plugin else (),
        library=peers.library_of(solver.name) if peers.is_peer(solver) else "",
        task_files=(str(task_file),) if task_file else (),
        folders=tuple(dict.fromkeys(folder for file in files for folder in file.import_folders)),
    )
