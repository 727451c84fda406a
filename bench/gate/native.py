"""Compiled code: building it in each side's copy, and noticing when nothing does."""

import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from solverlab.solvers.errors import InputError

from .copying import COMPILED, entries, untracked
from .side import Side

BUILD_SECONDS = 3600
_SUFFIXES = {
    *(".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".cu", ".s", ".asm", ".m"),
    *(".pyx", ".pxd", ".pxi", ".rs", ".go", ".zig", ".nim", ".f", ".f90", ".f95"),
}
_BUILD_FILES = {"CMakeLists.txt", "meson.build", "Cargo.toml", "Cargo.lock"}
_TAIL_BYTES = 20_000


def build(side: Side, command: str, folder: Path) -> None:
    with tempfile.TemporaryFile() as log:
        try:
            status = subprocess.call(
                command,
                shell=True,
                cwd=folder,
                env=side.environment() | {"PWD": str(folder)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                timeout=BUILD_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise InputError(f"the build of {side.name} took over an hour") from None
        log.seek(max(0, log.seek(0, 2) - _TAIL_BYTES))
        lines = [line.strip() for line in log.read().decode(errors="replace").splitlines()]
    if status:
        telling = [line for line in lines if "error" in line.lower()] or [*filter(None, lines)][-1:]
        cause = "".join(f": {side.tidied(line)[:300]}" for line in telling[:1])
        raise InputError(f"the build of {side.name} failed with status {status}{cause}")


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
