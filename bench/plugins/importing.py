"""Importing a plug-in, which registers its tasks and solvers."""

import contextlib
import hashlib
import importlib.machinery
import importlib.util
import os
import re
import sys
import sysconfig
import types
from collections.abc import Iterable
from pathlib import Path

from solverlab.solvers import registry
from solverlab.solvers.errors import InputError, describe
from solverlab.solvers.runtime.caches import cache_folder, digest_files, keep_recent
from solverlab.solvers.runtime.trace import TRACED

from .finding import Plugin
from .neighbours import imports, sources

_NUMBA_CACHE_DIR = os.environ.get("NUMBA_CACHE_DIR")  # as it was before any plug-in
_DEFINES_TASK = re.compile(rb"\btask\s*\(|\btask\s+as\b")

_found: dict[Path, Plugin] = {}
_loaded: dict[Path, bytes] = {}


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


def reach(folder: Path) -> None:
    """Make a folder importable: after the standard library, before the installed packages."""
    if str(folder) not in sys.path:
        standard = sysconfig.get_path("stdlib")
        own = standard, os.path.join(standard, "lib-dynload")
        ends = [index for index, entry in enumerate(sys.path) if entry in own]
        sys.path.insert(max(ends, default=-1) + 1, str(folder))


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
