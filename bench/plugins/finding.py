"""From the paths that a user gives to plug-in files. A folder or a glob is a class's work."""

import glob
import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from solverlab.solvers.errors import InputError
from solverlab.solvers.io.files import StrPath

from .neighbours import project_folders, sources

_NOT_SUBMISSIONS = (".toml", ".csv", ".html", ".json", ".pictures", ".pyc")  # suites and results
_NOT_SOURCES = ("venv", "site-packages", "node_modules")
_REGISTERS = re.compile(rb"\bsolver\s*\(|\bsolver\s+as\b")


@dataclass(frozen=True)
class Plugin:
    file: Path
    submission: str = ""  # empty for a file that was named by itself
    folder: Path | None = None  # of a submission that is a folder

    @property
    def import_folders(self) -> tuple[str, ...]:
        own = [self.folder / "src", self.folder] if self.folder else []
        return tuple(map(str, dict.fromkeys([*project_folders(self.file)[::-1], *own[::-1]])))

    def sources(self) -> list[Path]:
        return sources(self.file, self.import_folders)


@dataclass(frozen=True)
class Skipped:
    path: Path
    submission: str
    why: str


@dataclass
class Found:
    plugins: list[Plugin] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def find(paths: Iterable[StrPath]) -> list[Path]:
    """The plug-in files that paths name."""
    return [plugin.file for plugin in search(paths).plugins]


def search(paths: Iterable[StrPath]) -> Found:
    """Files that are named come first, since they may define the tasks of the others."""
    named: dict[Path, None] = {}
    entries: dict[Path, None] = {}
    for path in map(Path, paths):
        if path.is_file():
            named[Path(os.path.abspath(path))] = None
        else:
            entries |= dict.fromkeys(Path(os.path.abspath(entry)) for entry in _entries(path))
    found = Found([Plugin(file) for file in named])
    others = [entry for entry in entries if entry not in named]
    for entry, name in zip(others, submission_names(others), strict=True):
        if entry.is_dir() and (files := _solver_files(entry)):
            found.plugins += [Plugin(file, name, entry) for file in files if file not in named]
        elif entry.is_file() and entry.suffix.lower() == ".py":
            found.plugins.append(Plugin(entry, name))
        else:
            found.skipped.append(Skipped(entry, name, _why_skipped(entry)))
    return found


def submission_names(entries: list[Path]) -> list[str]:
    """`alice` for alice.py or alice/, and more of the path where two would share a name."""
    names = [entry.name if entry.is_dir() else entry.stem for entry in entries]
    for depth in (1, 2, 3):
        uses = Counter(names)
        names = [
            name if uses[name] == 1 else "/".join(entry.parts[-depth:])
            for entry, name in zip(entries, names, strict=True)
        ]
    return names


def _entries(path: Path) -> list[Path]:
    """What a folder holds or a glob matches, but for what is hidden or starts with `_`."""
    if path.is_dir():
        inside = sorted(path.iterdir())
    elif not (inside := sorted(map(Path, glob.glob(str(path), recursive=True)))):
        raise InputError(f"the plug-in {path} does not exist")
    kept = [e for e in inside if e.name[0] not in "._" and e.suffix not in _NOT_SUBMISSIONS]
    if not kept:
        raise InputError(f"the plug-in folder {path} holds no .py file")
    return kept


def _solver_files(folder: Path) -> list[Path]:
    """The files of a submission that register solvers. The rest are their helpers."""
    files = []
    for place, inner, names in os.walk(folder):
        inner[:] = sorted(
            name for name in inner if name[0] not in "._" and name not in _NOT_SOURCES
        )
        for file in (Path(place, name) for name in sorted(names) if name.endswith(".py")):
            code = file.read_bytes() if file.is_file() and file.name[0] != "." else b""
            files += [file] if b"solverlab" in code and _REGISTERS.search(code) else []
    imported = {source for file in files for source in sources(file, [folder])[1:]}
    return [file for file in files if file not in imported] or files[:1]


def _why_skipped(entry: Path) -> str:
    if entry.is_dir():
        return "no Python file in it has a @solver, and no [[program]] takes it"
    return "it is no Python file; other languages need a folder and a [[program]]"
