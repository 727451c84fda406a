"""One side of the comparison: a tree of code, and workers that run that code and no other."""

import contextlib
import os
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from solverlab.solvers.errors import InputError

from .. import plugins, pytests
from ..layout import ROOT
from ..worker import protocol
from ..worker.client import Lost, Worker, clean_environment
from ..worker.pool import WorkerPool
from ..worker.protocol import Message
from . import callgrind, foreign
from .copying import inside

_SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH")


@dataclass(frozen=True)
class Side:
    name: str  # as messages call it
    repo: Path
    tree: Path
    folder: Path  # the user's own, in the tree
    suite: str  # a built-in suite's name, or a path in the tree
    plugins: tuple[str, ...]
    is_pytest: bool
    has_programs: bool
    own_lab: bool  # does the tree bring its own solverlab, or use the installed one?
    for_counting: bool  # is numba to compile what valgrind can run?
    edited: tuple[Path, ...] = ()  # its Python files that differ in the working tree
    counting: bool = False  # do its workers run under valgrind?
    hash_seed: int = 0

    def beside(self, kind: str) -> Path:
        """A folder of this side's own, outside its tree."""
        (folder := self.tree.with_suffix(f".{kind}")).mkdir(exist_ok=True)
        return folder

    def environment(self) -> dict[str, str]:
        """For builds and workers: whatever led into the repository leads into the copy."""
        variables = clean_environment(self.hash_seed)
        variables["SOLVERLAB_SITE"] = str(self.beside("site"))
        variables["NUMBA_CACHE_DIR"] = str(self.beside("numba"))
        variables["PYTEST_DEBUG_TEMPROOT"] = str(self.beside("pytest"))
        variables["PWD"] = str(self.folder)
        variables.pop("PYTHONDONTWRITEBYTECODE", None)  # the copy is ours to write in
        imported = [variables["SOLVERLAB_SITE"], *map(self._placed, _entries("PYTHONPATH"))]
        variables["PYTHONPATH"] = os.pathsep.join(imported)
        for name in filter(variables.get, _SEARCH_PATHS):
            # The checkout's own stay behind the copy's: an environment may lie there, and a
            # library loaded from there is refused by name, where a missing one might go unseen.
            both = (path for entry in _entries(name) for path in (self._placed(entry), entry))
            variables[name] = os.pathsep.join(dict.fromkeys(both))
        # Aligned loops keep a moved kernel's time steady: see solvers/core/alignment.py.
        return variables | (
            callgrind.VARIABLES if self.for_counting else {"SOLVERLAB_ALIGNED": "1"}
        )

    def _placed(self, entry: str) -> str:
        here = self.repo / self.folder.relative_to(self.tree)
        return str(inside(self.tree, self.repo, here / entry))

    def start(self) -> Worker:
        files = [*self.plugins, *([self.suite] if self.is_pytest else [])]
        projects = [folder for file in files for folder in plugins.project_folders(Path(file, "_"))]
        inner = [folder for folder in projects if folder.is_relative_to(self.tree)]
        return Worker(
            self.tree if self.own_lab else ROOT,
            [*dict.fromkeys([self.tree / "src", self.tree, *inner])],
            self.folder,
            self.environment(),
            wrapper=callgrind.command(self.beside("counts")) if self.counting else (),
            slowdown=callgrind.SLOWDOWN if self.counting else 1,
        )

    def load(self, worker: Worker) -> Message:
        counter = [callgrind.counter(self.beside("counts"))] if self.counting else []
        reply = worker.load([*counter, *self.plugins])
        if "refused" in reply:
            raise InputError(f"in {self.name}: {self.fault(reply['refused'])}")
        if reply["protocol"] > protocol.VERSION:
            raise InputError(f"{self.name} has a newer solverlab than this one; run check with it")
        if self.has_programs:
            record = self.beside("programs") / "failures.json"
            request = {"do": "bench.gate.cases:load_programs", "suite": self.suite}
            try:
                worker.ask(request | {"record": record})  # `cases` tells of a suite's faults
            except Lost as lost:
                raise InputError(f"in {self.name}: cannot build the programs: {lost}") from None
        foreign.refuse(worker, self)
        return reply

    def cases(self, pool: WorkerPool) -> Message:
        what = pytests.listing.REQUEST if self.is_pytest else "cases"
        try:
            request = {"do": what, "suite": self.suite, "users_only": not self.own_lab}
            return pool.worker(self).ask(request)
        except Lost as lost:
            return {"refused": str(lost)}

    def request(self, case: Message, seed: int) -> Message:
        """Both sides solve the newer one's problem, but each runs its own copy of a test."""
        keys = case["keys"] | {"path": self.suite} if self.is_pytest else case["keys"]
        # Version 0.1 keeps only a sample's last answer, and keeping all would cool the caches.
        return case | {"keys": keys, "seed": seed, "last_only": self.own_lab}

    def tidied(self, message: str) -> str:
        """A message with files named as they are in the repository."""
        return message.replace(f"{self.tree}{os.sep}", "")

    def fault(self, message: str) -> str:
        """Why something failed here, with the likely remedy where a file is missing."""
        is_missing = re.search("No module named|No such file|cannot open shared", message)
        hint = "; what git ignores is not copied: see --keep and --build" if is_missing else ""
        return self.tidied(message) + hint


def _entries(variable: str) -> list[str]:
    return [entry for entry in os.environ.get(variable, "").split(os.pathsep) if entry]


@contextlib.contextmanager
def fresh_pair(old: Side, new: Side) -> Iterator[WorkerPool]:
    """A new worker for each side, started in random order."""
    with WorkerPool() as pool:
        for side in random.sample([old, new], 2):
            pool.start(side)
        yield pool
        for side in filter(pool.has, (old, new)):
            foreign.refuse(pool.worker(side), side)  # a solver may import when it first runs
            if side.is_pytest:
                with contextlib.suppress(Lost):
                    pool.worker(side).ask({"do": pytests.FINISH, "suite": side.suite})
