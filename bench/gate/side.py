"""One side of the comparison: a tree of code, and workers that run that code and no other."""

import contextlib
import os
import random
import sysconfig
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from solverlab.solvers.errors import InputError

from .. import plugins
from ..layout import BENCH, FRONT, ROOT, SOLVERS
from ..worker import protocol
from ..worker.client import Worker
from ..worker.pool import WorkerPool
from ..worker.protocol import Message
from .trees import inside


def is_the_lab(tree: Path) -> bool:
    """Is this Solverlab's own source, rather than a project that uses it?"""
    return (tree / "solvers" / "interface.py").is_file() and (tree / "solverlab").is_dir()


@dataclass(frozen=True)
class Side:
    name: str  # as messages call it
    repo: Path
    tree: Path
    here: Path  # the user's folder, in the repository
    plugin_paths: tuple[Path, ...]
    own_lab: bool  # does the tree bring its own solverlab, or use the installed one?

    def place(self, path: str | Path) -> Path:
        return inside(self.tree, self.repo, self.here / path)

    def plugin_files(self) -> list[str]:
        placed = map(self.place, self.plugin_paths)
        present = [path for path in placed if path.is_file() or any(path.glob("[!._]*.py"))]
        return [str(file) for file in plugins.find(present)]

    def start(self) -> Worker:
        environment = dict(os.environ, NUMBA_CACHE_DIR=str(self.tree.with_suffix(".numba")))
        environment["SOLVERLAB_ALIGNED"] = "1"  # see solvers/core/alignment.py
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # the copy is ours to write in
        entries = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
        environment["PYTHONPATH"] = os.pathsep.join(str(self.place(entry)) for entry in entries)
        folder = self.place(".")
        folder.mkdir(parents=True, exist_ok=True)
        root = self.tree if self.own_lab else ROOT
        return Worker(root, [self.tree / "src", self.tree], folder, environment)

    def load(self, worker: Worker) -> Message:
        reply = worker.load(self.plugin_files())
        if "refused" in reply:
            raise InputError(f"in {self.name}: {reply['refused']}")
        if reply["protocol"] > protocol.VERSION:
            raise InputError(f"{self.name} has a newer solverlab than this one; run check with it")
        self.refuse_foreign_code(worker)
        return reply

    def refuse_foreign_code(self, worker: Worker) -> None:
        """Left alone, both sides would import the same installed code and always tie."""
        installed = [sysconfig.get_path(name) for name in ("purelib", "platlib", "scripts")]
        lab = [FRONT, BENCH, SOLVERS]
        for file in worker.ask({"do": "modules"})["files"]:
            if _within(file, lab):
                is_foreign = self.own_lab
            else:  # an environment may lie inside the repository
                is_foreign = _within(file, [self.repo]) and not _within(file, installed)
            if is_foreign and not _within(file, [self.tree]):
                raise InputError(
                    f"{self.name} loaded {file} from outside its own copy, so both sides would "
                    "run the same code; import it relative to the plug-in or the repository's "
                    "top, or name its folder in PYTHONPATH"
                )


def _within(file: str, folders: Sequence[str | Path]) -> bool:
    return file.startswith(tuple(f"{folder}{os.sep}" for folder in folders))


@contextlib.contextmanager
def fresh_pair(old: Side, new: Side) -> Iterator[WorkerPool]:
    """A new worker for each side, started in random order."""
    with WorkerPool() as pool:
        for side in random.sample([old, new], 2):
            pool.start(side)
        yield pool
        for side in filter(pool.has, (old, new)):  # a solver may import when it first runs
            side.refuse_foreign_code(pool.worker(side))
