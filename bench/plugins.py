"""Finding and importing users' solver files."""

import ast
import contextlib
import hashlib
import importlib.machinery
import importlib.util
import os
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path

from solverlab.solvers import registry
from solverlab.solvers.errors import InputError
from solverlab.solvers.io.files import StrPath
from solverlab.solvers.runtime.caches import cache_folder, digest_files, keep_recent

_NUMBA_CACHE_DIR = os.environ.get("NUMBA_CACHE_DIR")  # as it was before any plug-in


def find(paths: Iterable[StrPath]) -> list[Path]:
    """The plug-in files that paths name. A folder stands for the Python files directly in it."""
    files: list[Path] = []
    for path in map(Path, paths):
        if path.is_dir():
            inside = sorted(p for p in path.glob("[!._]*.py") if p.is_file())
            if not inside:
                raise InputError(f"the plug-in folder {path} holds no .py file")
            files += inside
        elif path.is_file():
            files.append(path)
        else:
            raise InputError(f"the plug-in {path} does not exist")
    return list(dict.fromkeys(Path(os.path.abspath(file)) for file in files))


def load(plugin: Path) -> None:
    """Import a plug-in, which registers its solvers. Any failure becomes one line."""
    reach(plugin.parent)
    # Not its own name, which may be an installed module's.
    name = "solverlab_plugin_" + hashlib.sha256(os.fsencode(plugin.name)).hexdigest()[:8]
    loader = importlib.machinery.SourceFileLoader(name, str(plugin))
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec is not None
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    token = registry.loading_plugin.set(plugin)
    try:
        _key_numba_cache(plugin)
        exec(loader.source_to_code(plugin.read_bytes(), plugin), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {plugin.name}: {describe(error, plugin)}") from None
    finally:
        registry.loading_plugin.reset(token)


def describe(error: BaseException, plugin: Path | None) -> str:
    """An exception in one line, with the last place in the user's files that it passed."""
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    text = (kind + " ".join(str(error).split())).removesuffix(": ")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if plugin and Path(frame.filename).parent == plugin.parent:
            return f"{text} ({Path(frame.filename).name}, line {frame.lineno})"
    return text


def sources(plugin: Path) -> list[Path]:
    """The plug-in and every neighbour that it imports, directly or not."""
    found = [plugin]
    for source in found:
        for name in _imported_names(source):
            module, package = plugin.parent / f"{name}.py", plugin.parent / name
            inside = sorted(package.rglob("*.py")) if name != "solverlab" else []
            found += [file for file in (module, *inside) if file.is_file() and file not in found]
    return found


def _imported_names(source: Path) -> Iterator[str]:
    with contextlib.suppress(SyntaxError, ValueError, OSError):  # importing it will say so
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]


def reach(folder: Path) -> None:
    """Make a folder importable: after the standard library, before the installed packages."""
    if str(folder) not in sys.path:
        standard = sysconfig.get_path("stdlib")
        ends = [i for i, entry in enumerate(sys.path) if entry in (standard, _extensions(standard))]
        sys.path.insert(max(ends, default=-1) + 1, str(folder))


def _extensions(standard: str) -> str:
    return os.path.join(standard, "lib-dynload")


def _key_numba_cache(plugin: Path) -> None:
    """Keep `cache=True` from running old code after a neighbour is edited."""
    import numba

    files = sources(plugin)
    if any("cache=" in file.read_text(errors="replace").replace(" ", "") for file in files):
        folder = cache_folder(f"plugin-{plugin.stem}", digest_files(files), _NUMBA_CACHE_DIR)
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        keep_recent(folder)
        numba.config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"] = str(folder)
