"""Which results files a user means."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

from solverlab.solvers.errors import InputError
from solverlab.solvers.io.files import StrPath

RESULTS = Path("results")

Paths = StrPath | Iterable[StrPath]


def files(*paths: Paths) -> list[Path]:
    """The files that `load` would read, each once."""
    found: dict[str, Path] = {}
    for given in paths or [newest()]:
        for path in map(Path, [given] if isinstance(given, str | os.PathLike) else given):
            for file in _csvs_in(path) if os.path.isdir(path) else [path]:
                found.setdefault(os.path.abspath(file), file)
    return list(found.values()) or [newest()]


def newest(folder: StrPath = RESULTS) -> Path:
    """The CSV in a folder that was written last."""
    return max(_csvs_in(Path(folder)), key=lambda path: (path.stat().st_mtime_ns, path.name))


def is_sheet(path: Path) -> bool:
    """Is this a sheet of standings, which may lie among the results?"""
    with contextlib.suppress(OSError), path.open("rb") as file:
        return b"first_failure" in file.readline(300)
    return False


def _csvs_in(folder: Path) -> list[Path]:
    found = sorted(path for path in folder.glob("[!.]*.[cC][sS][vV]") if path.is_file())
    found = [path for path in found if not is_sheet(path)]
    if not found:
        raise InputError(f"no results CSV in {folder}{os.sep}; `solverlab bench` writes one")
    return found
