"""Git LFS without a download: a pointer file gets its contents from what is on this disk."""

import hashlib
import re
import shutil
from pathlib import Path

from solverlab.solvers.errors import InputError

from ..git import git
from .copying import entries

_POINTER = re.compile(
    rb"version https://git-lfs\S+\s+(?:ext-.*\s+)*oid sha256:(\w{64})\s+size \d+\s*"
)
_LARGEST_POINTER_BYTES = 1024


def fill(repo: Path, tree: Path, working: Path) -> list[str]:
    """Fill in a copy's pointers, and name those that stay pointers in the working tree too."""
    store = repo / git(repo, "rev-parse", "--git-common-dir") / "lfs" / "objects"
    unfetched = []
    for file in entries(tree):
        if not (digest := _pointed_at(file)):
            continue
        name = file.relative_to(tree)
        stored, current = store / digest[:2] / digest[2:4] / digest, working / name
        if stored.is_file():
            shutil.copyfile(stored, file)
        elif _pointed_at(current) == digest:
            unfetched.append(name.as_posix())
        elif current.is_file() and _digest(current) == digest:
            shutil.copyfile(current, file)
        else:
            raise InputError(
                f"{name.as_posix()} is in Git LFS, and the older version is not on this disk; "
                "run `git lfs fetch --all`, or give both sides today's with --keep"
            )
    return unfetched


def _pointed_at(file: Path) -> str | None:
    if file.is_symlink() or not file.is_file() or file.stat().st_size > _LARGEST_POINTER_BYTES:
        return None
    pointer = _POINTER.fullmatch(file.read_bytes())
    return pointer[1].decode() if pointer else None


def _digest(file: Path) -> str:
    with file.open("rb") as contents:
        return hashlib.file_digest(contents, "sha256").hexdigest()
