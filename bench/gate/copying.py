"""Copies of the working tree and of a commit, made with no download and no change to either."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from solverlab.solvers.errors import InputError

from ..git import git, try_git
from ..scratch import vacated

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
    for name in _working_files(repo):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(repo / name, target / name, follow_symlinks=False)
    relink(target, repo)


def _working_files(repo: Path) -> Iterator[Path]:
    for name in set(_names(repo, "--cached")):
        source = repo / name
        if source.parent.resolve() != source.parent:
            continue  # a link has taken its folder's place
        if source.is_symlink() or source.is_file():
            yield Path(name)
        elif (source / ".git").exists():
            yield from (name / inner for inner in _working_files(source))
    for name in untracked(repo, "--exclude-standard"):
        source = repo / name
        small = source.is_file() and source.stat().st_size <= _LARGEST_UNTRACKED_BYTES
        if (small or source.is_symlink()) and not COMPILED.search(name):
            yield Path(name)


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
        original, place = source / name, vacated(target, name)
        if original.is_symlink():
            _link(place, original.parent.resolve() / original.readlink(), target, source)
        elif original.is_dir():
            place.mkdir()
            inner = (e.name for e in original.iterdir() if e.name not in ("__pycache__", ".git"))
            overlay(source, target, (name / each for each in inner))
        elif original.is_file():
            shutil.copy(original, place)


def relink(tree: Path, repo: Path) -> None:
    """Make the links of a fresh copy lead where they should."""
    for link in [path for path in entries(tree) if path.is_symlink()]:
        goal = repo / link.parent.relative_to(tree) / link.readlink()
        link.unlink()
        _link(link, goal, tree, repo)


def _link(link: Path, goal: Path, tree: Path, original: Path) -> None:
    """Into the copy where the goal is in its original, and else to the goal itself."""
    is_folder, goal = os.path.isdir(goal), inside(tree, original, goal)
    is_within = goal.is_relative_to(tree)
    link.symlink_to(os.path.relpath(goal, link.parent) if is_within else goal, is_folder)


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
