"""Users' Python files of solvers and tasks, from the paths that name them to their import.

A folder or a glob is a class's work.
"""

import ast
import contextlib
import glob
import hashlib
import importlib.machinery
import importlib.util
import os
import re
import sys
import types
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from solverlab.solvers import registry
from solverlab.solvers.errors import InputError, describe
from solverlab.solvers.io.files import StrPath
from solverlab.solvers.runtime.caches import cache_folder, digest_files, keep_recent
from solverlab.solvers.runtime.trace import TRACED

from .worker.main import reach

_NOT_SUBMISSIONS = (".toml", ".csv", ".html", ".json", ".pictures", ".answers", ".pyc")
_NOT_SOURCES = ("venv", "site-packages", "node_modules")
_REGISTERS = re.compile(rb"\bsolver\s*\(|\bsolver\s+as\b")
_PROJECT_MARKS = (".git", "pyproject.toml", "setup.py")
_NUMBA_CACHE_DIR = os.environ.get("NUMBA_CACHE_DIR")  # as it was before any plug-in
_DEFINES_TASK = re.compile(rb"\btask\s*\(|\btask\s+as\b")

_found: dict[Path, "Plugin"] = {}
_loaded: dict[Path, bytes] = {}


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


def project_folders(plugin: Path) -> list[Path]:
    """Where a plug-in's project keeps its packages: in `src/`, or at its top."""
    for folder in plugin.parents:
        if any((folder / mark).exists() for mark in _PROJECT_MARKS):
            return [place for place in (folder / "src", folder) if place.is_dir()]
    return [source] if (source := Path.cwd() / "src").is_dir() else []


def sources(plugin: Path, folders: Iterable[str | Path] = ()) -> list[Path]:
    """The plug-in and all that it imports, directly or not, from beside it or from `folders`."""
    found, places = {plugin: None}, [plugin.parent, *map(Path, folders)]
    for source in (waiting := [plugin]):
        for name, level in imports(source):
            for place in source.parents[level - 1 : level] if level else places:
                inside = sorted((place / name).rglob("*.py")) if name != "solverlab" else []
                for file in (place / f"{name}.py", *inside):
                    if file not in found and file.is_file():
                        found[file] = None
                        waiting.append(file)
    return list(found)


def imports(source: Path) -> Iterator[tuple[str, int]]:
    """The first part of each imported name, and the dots before it."""
    # Importing it will say what is wrong.
    with contextlib.suppress(SyntaxError, ValueError, OSError, RecursionError):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((alias.name.partition(".")[0], 0) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                names = [node.module] if node.module else [alias.name for alias in node.names]
                yield from ((name.partition(".")[0], node.level) for name in names)


def load(plugin: Path, tasks: bool = True) -> None:
    """Any failure becomes one line. Without `tasks`, it is one to define a task."""
    loading, defining = registry.loading_plugin.set(plugin), registry.may_define_tasks.set(tasks)
    try:
        if _loaded.get(plugin) != (code := plugin.read_bytes()):
            reach(plugin.parent)
            loader = importlib.machinery.SourceFileLoader(_module_name(plugin), str(plugin))
            spec = importlib.util.spec_from_file_location(
                loader.name, plugin, loader=loader, submodule_search_locations=None
            )
            assert spec is not None
            sys.modules[loader.name] = module = importlib.util.module_from_spec(spec)
            _key_numba_cache(plugin)
            exec(loader.source_to_code(code, plugin), vars(module))
            _loaded[plugin] = code
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {plugin.name}: {describe(error, plugin)}") from None
    finally:
        registry.loading_plugin.reset(loading)
        registry.may_define_tasks.reset(defining)


def load_tasks(plugins: Iterable[Plugin], wanted: Iterable[str] = ()) -> None:
    """Import here the named files that define tasks. The others stay in their workers, unless one
    of the `wanted` tasks is still missing, which an installed package may define for them."""
    named = [plugin for plugin in plugins if not plugin.submission]
    for plugin in sorted(named, key=lambda plugin: not _spells_a_task([plugin.file])):
        if _spells_a_task(plugin.sources()):
            load_here(plugin)
    for plugin in named:
        if set(wanted) - set(registry.task_names()):
            load_here(plugin)


def _spells_a_task(files: list[Path]) -> bool:
    codes = (file.read_bytes() for file in files)
    return any(b"solverlab" in code and _DEFINES_TASK.search(code) for code in codes)


def load_here(plugin: Plugin) -> None:
    """Load a plug-in into the user's own process, where standard output is the command's."""
    _found[plugin.file] = plugin
    for folder in plugin.import_folders:
        reach(Path(folder))
    with contextlib.redirect_stdout(sys.stderr):
        load(plugin.file, tasks=not plugin.submission)


def as_loaded(file: Path) -> Plugin:
    return _found.get(file) or Plugin(file)


def _module_name(plugin: Path) -> str:
    """Its own name if importing that finds it, as its neighbours and its child processes will."""
    private = "solverlab_plugin_" + hashlib.sha256(os.fsencode(plugin.name)).hexdigest()[:8]
    if depth := max((level for _, level in imports(plugin)), default=0):
        return f"{_package(private, plugin, depth)}.{plugin.stem.replace('.', '_')}"
    importlib.invalidate_caches()
    with contextlib.suppress(ValueError):
        found = "." not in plugin.stem and importlib.util.find_spec(plugin.stem)
        if found and found.origin == str(plugin):
            return plugin.stem
    return private


def _package(name: str, plugin: Path, depth: int) -> str:
    """A package for a plug-in that imports relatively, `depth` folders up at most."""
    top = plugin.parents[depth - 1]
    sys.modules[name] = package = types.ModuleType(name)
    package.__path__ = [str(top)]
    return ".".join([name, *plugin.parent.relative_to(top).parts])


def _key_numba_cache(plugin: Path) -> None:
    """Keep `cache=True` from running old code after a neighbour is edited, or traced code."""
    files = sources(plugin)
    if any("cache=" in file.read_text(errors="replace").replace(" ", "") for file in files):
        import numba

        group = f"plugin-{plugin.stem}" + "-traced" * TRACED
        folder = cache_folder(group, digest_files(files), _NUMBA_CACHE_DIR)
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        keep_recent(folder)
        numba.config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"] = str(folder)
