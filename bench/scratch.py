"""Scratch folders, and the one way to write in the copies that they hold.

A copy keeps the links of its original, and some lead out of it. They may be read through. Whatever
is written or removed takes its path from `own_folder` or `vacated`, and so stays in the copy.
"""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

PREFIX = "solverlab-scratch-"


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """If this process is killed, the next one that makes or leaves such a folder removes it."""
    remove_abandoned()
    try:
        with tempfile.TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True) as name:
            folder = Path(name).resolve()
            with FileLock(folder / "lock"):  # the system lets go of it however this process ends
                (folder / "claimed").touch()  # only now, or another could take the lock first
                yield folder
    finally:
        remove_abandoned()


def remove_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError):  # it is in use, or another user's
            if not folder.is_symlink() and (folder / "claimed").exists():
                with FileLock(folder / "lock", blocking=False):
                    pass
                shutil.rmtree(folder, ignore_errors=True)


def own_folder(copy: Path, name: Path) -> Path:
    """The folder of this name, made if need be, and really inside the copy.

    A link on the way that leads out is replaced by a folder of links, which reads the same.
    """
    folder = copy
    for part in name.parts:
        folder /= part
        goal = Path(os.path.realpath(folder))
        if not goal.is_relative_to(copy):
            folder.unlink()
            mirror(goal, folder)
        elif goal != folder and not goal.is_symlink():  # else a circle of links
            folder = own_folder(copy, goal.relative_to(copy))
        elif not folder.is_dir():
            folder.unlink(missing_ok=True)
            folder.mkdir()
    return folder


def vacated(copy: Path, name: Path) -> Path:
    """The place of this name inside the copy, with whatever was there removed."""
    place = own_folder(copy, name.parent) / name.name
    if place.is_dir() and not place.is_symlink():
        shutil.rmtree(place)
    else:
        place.unlink(missing_ok=True)
    return place


def mirror(original: Path, folder: Path) -> None:
    """Make a folder with a link to each entry of another."""
    folder.mkdir()
    with contextlib.suppress(OSError):  # it cannot be listed, or Windows allows this user no links
        for entry in original.iterdir():
            if entry.name != "__pycache__":
                (folder / entry.name).symlink_to(entry, os.path.isdir(entry))
