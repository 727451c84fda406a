"""Native sources, and noticing when nothing builds them."""

from collections.abc import Iterable
from pathlib import Path

from solverlab.solvers.errors import InputError

from ..text import some
from .copying import COMPILED, files_of, untracked

_SUFFIXES = {
    *(".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".cu", ".s", ".asm", ".m"),
    *(".pyx", ".pxd", ".pxi", ".rs", ".go", ".zig", ".nim", ".f", ".f90", ".f95"),
}
_BUILD_FILES = {"CMakeLists.txt", "meson.build", "Cargo.toml", "Cargo.lock"}


def is_source(name: Path) -> bool:
    return name.suffix.lower() in _SUFFIXES or name.name in _BUILD_FILES


def sources_of(tree: Path) -> set[tuple[Path, int]]:
    """Each native source's name and a hash of its contents."""
    names = (name for name in files_of(tree) if is_source(name) and (tree / name).is_file())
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
