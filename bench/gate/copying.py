"""Copies of the working tree and of a commit, made with no download and no change to either."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from solverlab.solvers.errors import InputError

from ..git import git, try_git

# Made from other files. An untracked one may be older than its source, so none is copied.
COMPILED = re.compile(r"\.(so(\.[0-9]+)*|dylib|dll|pyd|o|a)$", re.IGNORECASE)
_LARGEST_UNTRACKED_BYTES = 2**28
_SUBMODULE_MODE = "160000"
_PLAIN_CHECKOUT = (
    *("core.sparseCheckout=false", "core.splitIndex=false"),
    *("filter.lfs.smudge=", "filter.lfs.process=", "filter.lfs.required=false"),
)


def snapshot(repo: Path, target: Path) -> None:
    """Copy the working tree as it is now, so that an edit during the check cannot mix into it.

    What git ignores stays behind, as it does for a commit.
    """
    target.mkdir(parents=True, exist_ok=True)
    for name in set(_names(repo, "--cached")):
        if (repo / name).is_symlink() or (repo / name).is_file():
            _copy(repo / name, target / name)
        elif (repo / name / ".git").exists():
            snapshot(repo / name, target / name)
    for name in untracked(repo, "--exclude-standard"):
        source = repo / name
        small = source.is_file() and source.stat().st_size <= _LARGEST_UNTRACKED_BYTES
        if (small or source.is_symlink()) and not COMPILED.search(name):
            _copy(source, target / name)


def untracked(repo: Path, *options: str) -> list[str]:
    """The files that git does not track, outside Python environments."""
    marks = [*repo.glob("*/pyvenv.cfg"), *repo.glob("*/conda-meta")]
    return _names(repo, "--others", *options, ".", *(f":!{mark.parent.name}" for mark in marks))


def _names(repo: Path, *options: str) -> list[str]:
    return git(repo, "ls-files", "-z", *options).split("\0")[:-1]


def export(repo: Path, commit: str, target: Path, index: Path) -> None:
    """Write out a commit's files and its submodules', through an index of its own."""
    target.mkdir(parents=True, exist_ok=True)
    plain = [word for setting in _PLAIN_CHECKOUT for word in ("-c", setting)]
    index.unlink(missing_ok=True)
    for command in (("read-tree", commit), ("checkout-index", "-a", f"--prefix={target}/")):
        git(repo, *plain, *command, GIT_INDEX_FILE=str(index))
    for name, pinned in _submodules(repo, commit):
        folder = repo / name
        if (folder / ".git").exists() and try_git(folder, "cat-file", "-e", pinned) is not None:
            export(folder, pinned, target / name, index)
        elif (folder / ".git").exists() or (name, pinned) not in _submodules(repo, "HEAD"):
            raise InputError(
                f"commit {commit[:10]} needs the submodule {name} at {pinned[:10]}, which is not "
                f"here; run `git submodule update --init`, then `git fetch` in {name}"
            )


def _submodules(repo: Path, commit: str) -> Iterator[tuple[str, str]]:
    for entry in git(repo, "ls-tree", "-r", "-z", commit).split("\0"):
        if entry.startswith(_SUBMODULE_MODE):
            facts, _, name = entry.partition("\t")
            yield name, facts.split()[2]


def empty_submodules(repo: Path) -> list[str]:
    return [name for name, _ in _submodules(repo, "HEAD") if not (repo / name / ".git").exists()]


def overlay(source: Path, target: Path, names: Iterable[Path]) -> None:
    """Put some files or folders of one tree in the place of another's."""
    for name in names:
        if (target / name).is_dir() and not (target / name).is_symlink():
            shutil.rmtree(target / name)
        else:
            (target / name).unlink(missing_ok=True)
        if (source / name).is_dir() and not (source / name).is_symlink():
            skip = shutil.ignore_patterns("__pycache__", ".git")
            shutil.copytree(source / name, target / name, symlinks=True, ignore=skip)
        else:
            _copy(source / name, target / name)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target, follow_symlinks=False)


def relink(tree: Path, repo: Path) -> None:
    """Point each link into the copy where it led into the repository, and else where it led."""
    for link in [path for path in entries(tree) if path.is_symlink()]:
        goal = inside(tree, repo, repo / link.parent.relative_to(tree) / link.readlink())
        is_folder = goal.is_dir()
        link.unlink()
        link.symlink_to(
            os.path.relpath(goal, link.parent) if goal.is_relative_to(tree) else goal, is_folder
        )


def entries(tree: Path) -> Iterator[Path]:
    """The files and links of a tree."""
    for folder, folders, files in os.walk(tree):
        yield from (Path(folder, name) for name in files)
        yield from (Path(folder, name) for name in folders if Path(folder, name).is_symlink())


def name_in(repo: Path, path: str | Path) -> Path | None:
    """A path's name in the repository, if it leads there.

    Links are followed only as far as the repository: those inside it may differ between commits.
    """
    whole = Path(os.path.abspath(path))
    for start in (*reversed(whole.parents), whole):
        if (real := Path(os.path.realpath(start))).is_relative_to(repo):
            return real.relative_to(repo) / whole.relative_to(start)
    return None


def inside(tree: Path, repo: Path, path: str | Path) -> Path:
    """Where a path of the repository lies in a copy of it. One outside stays where it is."""
    name = name_in(repo, path)
    return Path(os.path.abspath(path)) if name is None else tree / name
