"""One side of a check: a folder and an interpreter, whose workers run that code and no other."""

import contextlib
import functools
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import psutil

from solverlab.solvers.errors import InputError

from .. import plugins
from ..layout import BENCH, FRONT, SOLVERS
from ..sampling.client import Worker
from ..sampling.outcome import Message
from ..sampling.source import Source
from . import callgrind
from .copying import COMPILED, inside
from .packages import Packages
from .pins import Pin

_SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH")


@dataclass(frozen=True, eq=False)
class Side:
    name: str  # as messages call it
    repo: Path
    tree: Path
    folder: Path  # the user's own, in the tree
    suite: str  # a built-in suite's name, or a path in the tree
    plugins: tuple[str, ...]
    python: str  # that runs its pytest benchmarks; empty for a suite of solvers
    arguments: tuple[str, ...]  # for pytest
    own_lab: bool  # does the tree bring its own solverlab, or use the installed one?
    for_counting: bool  # is numba to compile what valgrind can run?
    commit: str  # that it is, or that the working tree rests on
    packages: Packages  # of its interpreter
    pins: tuple[Pin, ...]
    native: frozenset[tuple[Path, int]]  # each native source, and a hash of its contents
    built: tuple[Path, ...]  # folders whose native sources something builds
    edited: tuple[Path, ...] = ()  # its Python files that differ in the working tree
    # Under --install:
    environment: Path | None = None  # its own
    borrowed: tuple[str, ...] = ()  # the user's, in which other packages are found
    folders: tuple[Path, ...] = ()  # of the tree, that hold the packages of its project

    def beside(self, kind: str) -> Path:
        """A folder of this side's own, outside its tree."""
        (folder := self.tree.with_suffix(f".{kind}")).mkdir(exist_ok=True)
        return folder

    @functools.cached_property
    def source(self) -> Source:
        files = [*self.plugins, *([self.suite] if self.python else [])]
        projects = [folder for file in files for folder in plugins.project_folders(Path(file, "_"))]
        inner = [folder for folder in projects if folder.is_relative_to(self.tree)]
        folders = [*self.folders, self.tree / "src", self.tree, *inner]
        return Source(
            plugins=() if self.python else self.plugins,
            tests=self.suite if self.python else "",
            arguments=self.arguments,
            top=str(self.tree),
            python=self.packages.python,
            root=str(self.tree) if self.own_lab else "",
            cwd=str(self.folder),
            folders=tuple(map(str, dict.fromkeys(folders))),
            environment=tuple(self._variables().items()),
        )

    def _variables(self) -> dict[str, str]:
        """For builds and workers: whatever led into the repository leads into the copy."""
        variables = {
            "SOLVERLAB_SITE": str(self.beside("site")),
            "NUMBA_CACHE_DIR": str(self.beside("numba")),
            "PYTEST_DEBUG_TEMPROOT": str(self.beside("pytest")),
            "PWD": str(self.folder),
            "PYTHONDONTWRITEBYTECODE": "",  # the copy is ours to write in
        }
        imported = [variables["SOLVERLAB_SITE"], *map(self._placed, _entries("PYTHONPATH"))]
        variables["PYTHONPATH"] = os.pathsep.join(imported)
        for name in filter(os.environ.get, _SEARCH_PATHS):
            # The checkout's own stay behind the copy's: an environment may lie there, and a
            # library loaded from there is refused by name, where a missing one might go unseen.
            both = (path for entry in _entries(name) for path in (self._placed(entry), entry))
            variables[name] = os.pathsep.join(dict.fromkeys(both))
        if self.environment:
            search = [os.path.dirname(self.packages.python), variables.get("PATH", os.defpath)]
            variables |= {"VIRTUAL_ENV": str(self.environment), "PATH": os.pathsep.join(search)}
        # Aligned loops keep a moved kernel's time steady: see solvers/core/alignment.py.
        return variables | (
            callgrind.VARIABLES if self.for_counting else {"SOLVERLAB_ALIGNED": "1"}
        )

    def _placed(self, entry: str) -> str:
        here = self.repo / self.folder.relative_to(self.tree)
        return str(inside(self.tree, self.repo, here / entry))

    def tidied(self, message: str) -> str:
        """A message with files named as they are in the repository."""
        return message.replace(f"{self.tree}{os.sep}", "")

    def fault(self, message: str) -> str:
        """Why something failed here, with the likely remedy where a file is missing."""
        is_missing = re.search("No module named|No such file|cannot open shared", message)
        hint = (
            "; what git ignores is not copied: see --keep, --build and --install"
            if is_missing
            else ""
        )
        return self.tidied(message) + hint

    def refuse_foreign(self, worker: Worker) -> list[str]:
        """A worker that runs the checkout's code would always tie with the other side's.
        Gives the files of its modules."""
        loaded = worker.ask({"do": "modules"})
        self._refuse_checkout([*loaded["files"], *_libraries(worker)], loaded)
        sites = self.borrowed if self.environment else loaded["installed"]
        self._refuse_installed(set(map(Path, loaded["files"])), sites)
        return loaded["files"]

    def _refuse_checkout(self, files: list[str], loaded: Message) -> None:
        # An environment may lie inside the repository.
        tops = [
            top for top in (*loaded["tops"], *self.borrowed) if not self.repo.is_relative_to(top)
        ]
        environment, lab = _starts(loaded["installed"] + tops), _starts([FRONT, BENCH, SOLVERS])
        ours, checkout = _starts([self.tree]), _starts([self.repo])
        for file in files:
            plain = _resolved(file)
            in_checkout = plain.startswith(checkout) and not plain.startswith(environment)
            if (self.own_lab if plain.startswith(lab) else in_checkout) and not plain.startswith(
                ours
            ):
                remedy = (
                    "make it with --install or --build, and load it by a relative path"
                    if COMPILED.search(file)
                    else "import it relative to the plug-in or the repository's top, or name its "
                    "folder in PYTHONPATH"
                )
                raise InputError(
                    f"{self.name} loaded {file} from outside its own copy, so both sides would run "
                    f"the same code; {remedy}"
                )

    def _refuse_installed(self, modules: set[Path], sites: Iterable[str]) -> None:
        """The project may be installed too, from a folder of its own that is not on the path."""
        for name in self.edited:
            top = next(
                up
                for up in name.parents
                if not (self.tree / up / "__init__.py").exists() or not up.parts
            )
            twins = {site / name.relative_to(top) for site in map(Path, sites)} & modules
            if twins and self.tree / name not in modules and not self.own_lab:
                raise InputError(
                    f"{self.name} loaded the installed {twins.pop()}, so the change to "
                    f"{name.as_posix()} would not be measured; name {top.as_posix()} in "
                    "PYTHONPATH, or give --install"
                )


def _entries(variable: str) -> list[str]:
    return [entry for entry in os.environ.get(variable, "").split(os.pathsep) if entry]


@functools.lru_cache(maxsize=8192)  # every worker names the same thousand files
def _resolved(file: str) -> str:
    return os.path.normcase(os.path.realpath(file))


def _starts(folders: Iterable[str | Path]) -> tuple[str, ...]:
    return tuple(os.path.join(_resolved(str(each)), "") for each in folders)


def _libraries(worker: Worker) -> set[str]:
    """What a worker and its children have loaded. macOS does not tell."""
    paths: set[str] = set()
    with contextlib.suppress(psutil.Error, AttributeError):
        for process in (worker.process, *worker.process.children(recursive=True)):
            paths |= {mapping.path for mapping in process.memory_maps()}
    return {path for path in paths if COMPILED.search(path)}
