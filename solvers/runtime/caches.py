"""Where compiled code is kept between runs, and how old versions of it are dropped."""

import contextlib
import functools
import hashlib
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

import platformdirs

VERSIONS_KEPT = 8


def digest_files(paths: Iterable[Path]) -> str:
    """A short name for the names and contents of some files, wherever they lie."""
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


def cache_folder(group: str, version: str, root: str | None = None) -> Path:
    """The folder for one version of one group of sources. It may not exist yet."""
    root = root or os.environ.get("SOLVERLAB_CACHE") or platformdirs.user_cache_dir("solverlab")
    return Path(root).absolute() / "compiled" / group / version


@functools.cache
def keep_recent(folder: Path) -> None:
    """Mark a version as in use, and delete all but the group's most recently used ones."""
    with contextlib.suppress(OSError):
        os.utime(folder)
        versions = sorted(folder.parent.iterdir(), key=os.path.getmtime, reverse=True)
        for old in versions[VERSIONS_KEPT:]:
            shutil.rmtree(old, ignore_errors=True)
