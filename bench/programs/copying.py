"""A copy of its folder for a program that answers in a file, so that the user's files stay."""

import os
import shutil
from pathlib import Path

from solverlab.solvers.errors import InputError

from .. import scratch
from .process import MAX_OUTPUT_BYTES

MAX_BYTES = 2**29  # of a copy; the rest of a folder as large as a whole home is linked
_LEAST_BYTES = 2**15  # what the smallest entry counts as

_ONLY_READ = (".git", "node_modules")
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class Copy:
    """It lies in a mirror of the folders above it, so `../input.txt` is found as ever."""

    def __init__(self, original: str, root: Path) -> None:
        self._original = Path(os.path.realpath(original))
        self._root, self._room = root, MAX_BYTES
        scratch.mirror(Path(self._original.anchor), root)
        self.folder = scratch.vacated(root, _below_anchor(self._original))
        self._fill(self._original, self.folder)

    def vacated(self, name: str) -> Path:
        """Where the program will write the file of this relative name, which is not there yet."""
        whole = Path(os.path.normpath(self._original / name))
        if self._original.is_relative_to(whole):
            raise InputError(f"its output {name} is a folder")
        return scratch.vacated(self._root, _below_anchor(whole))

    def _fill(self, original: Path, folder: Path) -> None:
        folder.mkdir()
        for entry in sorted(original.iterdir(), key=os.path.isdir):
            place = folder / entry.name
            if entry.name.startswith(scratch.PREFIX):
                continue
            if entry.is_symlink():
                goal = self._root / _below_anchor(Path(os.path.realpath(entry)))
                place.symlink_to(goal, entry.is_dir())
            elif not _is_worth_copying(entry, self._room):
                place.symlink_to(entry, entry.is_dir())
            elif entry.is_dir():
                self._fill(entry, place)
            else:
                shutil.copy2(entry, place)
            self._room -= max(_LEAST_BYTES, place.lstat().st_size)


def _below_anchor(path: Path) -> Path:
    return path.relative_to(path.anchor)


def _is_worth_copying(entry: Path, room: int) -> bool:
    """Not history, installed packages or large inputs, where the system has links for them."""
    if os.name != "posix":
        return True
    if room < 0 or not os.access(entry, os.R_OK):
        return False
    if entry.is_dir():
        marks = (entry / mark for mark in _ENVIRONMENT_MARKS)
        return entry.name not in _ONLY_READ and not any(map(os.path.exists, marks))
    return entry.is_file() and entry.stat().st_size <= MAX_OUTPUT_BYTES
