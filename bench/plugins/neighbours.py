"""Which of a user's other files a plug-in imports, told without running it."""

import ast
import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

_PROJECT_MARKS = (".git", "pyproject.toml", "setup.py")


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
