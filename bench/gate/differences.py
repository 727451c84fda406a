"""What differs between two copies of a repository, before anything is built or run in them."""

import contextlib
import os
import subprocess
import tomllib
from collections.abc import Iterable
from pathlib import Path

from solverlab.solvers.errors import InputError

from ..text import some
from .copying import COMPILED, files_of, untracked

_PIN_FILES = ("*constraints*.txt", "*requirements*.txt", "*.lock")
_SUFFIXES = {
    *(".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".cu", ".s", ".asm", ".m"),
    *(".pyx", ".pxd", ".pxi", ".rs", ".go", ".zig", ".nim", ".f", ".f90", ".f95"),
}
_BUILD_FILES = {"CMakeLists.txt", "meson.build", "Cargo.toml", "Cargo.lock"}


def former_names(tree: Path, working: Path, differing: set[Path]) -> dict[Path, Path]:
    """For each Python file or suite of the working tree that a commit has elsewhere, its name
    there: the file that git finds alike, or else the only one of that name that has gone."""
    names = [name for name in differing if name.suffix in (".py", ".toml")]
    gone = [name for name in names if not (working / name).exists()]
    arrived = [name for name in names if not (tree / name).exists()]
    if not gone or not arrived:
        return {}
    moves: dict[Path, Path] = {}
    for name in arrived:
        namesakes = [other for other in gone if other.name == name.name]
        moves |= {name: namesakes[0]} if len(namesakes) == 1 else {}
    # Outside a repository, so that a move that git has not been told of counts too.
    command = ["git", "diff", "--no-index", "--name-status", "-z", "-M30%", "--diff-filter=R"]
    said = subprocess.run([*command, tree, working], cwd=tree, capture_output=True, check=False)
    words = os.fsdecode(said.stdout).split("\0")
    for before, after in zip(words[1::3], words[2::3], strict=True):
        moves[Path(after).relative_to(working)] = Path(before).relative_to(tree)
    return moves


def changed_pins(old: Path, new: Path) -> list[str]:
    """The files whose pinned dependencies differ between two trees."""
    before, after = _pins(old), _pins(new)
    return sorted(name for name in before | after if before.get(name) != after.get(name))


def _pins(tree: Path) -> dict[str, object]:
    files = (path for pattern in _PIN_FILES for path in tree.glob(pattern) if path.is_file())
    pins: dict[str, object] = {path.name: path.read_bytes() for path in files}
    with contextlib.suppress(OSError, ValueError, KeyError):
        project = tomllib.loads((tree / "pyproject.toml").read_text("utf-8"))["project"]
        pins["pyproject.toml"] = project["dependencies"]
    return pins


def is_native(name: Path) -> bool:
    return name.suffix.lower() in _SUFFIXES or name.name in _BUILD_FILES


def native_sources(tree: Path) -> set[tuple[Path, int]]:
    """Each native source's name and a hash of its contents."""
    names = (name for name in files_of(tree) if is_native(name) and (tree / name).is_file())
    return {(name, hash((tree / name).read_bytes())) for name in names}


def left_behind(repo: Path, kept: Iterable[Path]) -> list[str]:
    """The checkout's libraries that neither copy has."""
    return [
        name
        for name in untracked(repo)
        if COMPILED.search(name) and Path(name).suffix not in (".o", ".a")
        if not {"site-packages", "node_modules"} & set(Path(name).parts)
        if not any(map(Path(name).is_relative_to, kept))
    ]


def unbuilt(sources: list[Path], libraries: list[str]) -> str:
    """The warning for native sources that differ where no build is given, or else the refusal."""
    differ = f"{some(source.as_posix() for source in sources)} changed, but nothing builds it"
    if libraries:
        raise InputError(
            f"{differ}, and {some(libraries)} is not in git, so neither side has it; "
            "give --build the command that makes it"
        )
    return f"{differ}; unless your code compiles it, the change was not measured: see --build"
