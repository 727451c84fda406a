"""Compiled code: building it in each side's copy, and noticing when nothing does."""

import time
from collections.abc import Iterable
from pathlib import Path

from solverlab.solvers.errors import InputError

from ..programs.process import Run
from .copying import COMPILED, entries, untracked
from .side import Side

BUILD_SECONDS = 3600
_SUFFIXES = {
    *(".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".cu", ".s", ".asm", ".m"),
    *(".pyx", ".pxd", ".pxi", ".rs", ".go", ".zig", ".nim", ".f", ".f90", ".f95"),
}
_BUILD_FILES = {"CMakeLists.txt", "meson.build", "Cargo.toml", "Cargo.lock"}


def build(side: Side, command: str, folder: Path) -> None:
    ends_at = time.monotonic() + BUILD_SECONDS
    run = Run(side.beside("build"), environment=side.environment() | {"PWD": str(folder)})
    if failure := run.wait(command, str(folder), lambda: time.monotonic() > ends_at):
        cause = "took over an hour" if time.monotonic() > ends_at else side.tidied(failure)
        raise InputError(f"the build of {side.name} {cause}")


def is_source(name: Path) -> bool:
    return name.suffix.lower() in _SUFFIXES or name.name in _BUILD_FILES


def sources_of(tree: Path) -> set[tuple[Path, int]]:
    """Each native source's name and a hash of its contents."""
    files = (file for file in entries(tree) if is_source(file) and file.is_file())
    return {(file.relative_to(tree), hash(file.read_bytes())) for file in files}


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


def some(names: Iterable[str]) -> str:
    first, *others = sorted(names)
    return f"{first} (and {len(others):,} more)" if others else first
