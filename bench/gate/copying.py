"""Copies of the working tree and of a commit, made with no change to either."""

import contextlib
import filecmp
import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from solverlab.solvers.errors import InputError

from ..git import git, try_git
from ..scratch import vacated

# Made from other files. An untracked one may be older than its source, so none is copied.
COMPILED = re.compile(r"\.(so(\.[0-9]+)*|dylib|dll|pyd|o|a)$", re.IGNORECASE)
_LARGEST_UNTRACKED_BYTES = 2**28
_LARGEST_TEXT_BYTES = 2**26
_SUBMODULE = re.compile(r"(?:^|\0)160000 commit (\w+)\t([^\0]*)")
_PLAIN_CHECKOUT = (
    *("index.sparse=false", "core.splitIndex=false", "core.fsmonitor=false"),
    "sparse.expectFilesOutsideOfPatterns=true",
    *("filter.lfs.smudge=", "filter.lfs.process=", "filter.lfs.required=false"),
)
_LFS_POINTER = re.compile(
    rb"version https://git-lfs\S+\s+(?:ext-.*\s+)*oid sha256:(\w{64})\s+size \d+\s*"
)
_LARGEST_POINTER_BYTES = 1024


def snapshot(repo: Path, tree: Path) -> None:
    """Copy the working tree as it is now, so that an edit during the check cannot mix into it.

    What git ignores stays behind, as it does for a commit.
    """
    tree.mkdir()
    for name in _working_files(repo):
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(repo / name, tree / name, follow_symlinks=False)
    _relink(tree, repo)


def _working_files(repo: Path) -> Iterator[Path]:
    for name in set(git(repo, "ls-files", "-z").split("\0")[:-1]):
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
    where = [".", *(f":!{mark.parent.name}" for mark in marks)]
    return git(repo, "ls-files", "-z", "--others", *options, *where).split("\0")[:-1]


def export(repo: Path, commit: str, tree: Path, announce: Callable[[], None]) -> None:
    """Write out a commit's files and its submodules', through an index of its own.

    Of a sparse checkout, that is the same part. `announce` is called before a download.
    """
    _check_out(repo, commit, tree, tree.with_suffix(".index"), announce)
    _relink(tree, repo)


def _check_out(
    repo: Path, commit: str, target: Path, index: Path, announce: Callable[[], None]
) -> None:
    target.mkdir(parents=True, exist_ok=True)
    plain = [word for setting in _PLAIN_CHECKOUT for word in ("-c", setting)]

    def there(*command: str, online: bool) -> str:
        where = f"--work-tree={target}"
        return git(repo, *plain, where, *command, online=online, GIT_INDEX_FILE=str(index))

    def write(online: bool) -> None:
        index.unlink(missing_ok=True)
        there("read-tree", "--reset", "-u", "--no-recurse-submodules", commit, online=online)
        entries = there("ls-files", "-t", "-z", online=online).split("\0")
        for name in (entry[2:] for entry in entries if entry.startswith("S ")):
            if (repo / name).is_file():  # outside the sparse patterns, and yet there
                there("update-index", "--no-skip-worktree", "--", name, online=online)
                there("checkout-index", "-f", "--", name, online=online)

    try:
        write(online=False)
    except InputError:
        if not try_git(repo, "config", "--get-regexp", r"\.(promisor|partialclone)$"):
            raise
        announce()
        write(online=True)
    for pinned, name in _submodules(repo, commit):
        folder = repo / name
        if not (target / name).is_dir():
            continue  # outside the sparse patterns
        if (folder / ".git").exists() and try_git(folder, "cat-file", "-e", pinned) is not None:
            _check_out(folder, pinned, target / name, index, announce)
        elif (folder / ".git").exists() or (pinned, name) not in _submodules(repo, "HEAD"):
            raise InputError(
                f"commit {commit[:10]} needs the submodule {name} at {pinned[:10]}, which is not "
                f"here; run `git submodule update --init`, then `git fetch` in {name}"
            )


def _submodules(repo: Path, commit: str) -> list[tuple[str, str]]:
    return _SUBMODULE.findall(git(repo, "ls-tree", "-r", "-z", commit))


def empty_submodules(repo: Path) -> list[str]:
    names = [name for _, name in _submodules(repo, "HEAD") if (repo / name).is_dir()]
    return [name for name in names if not (repo / name / ".git").exists()]


def overlay(source: Path, tree: Path, names: Iterable[Path]) -> None:
    """Put some files or folders of one tree in the place of another's."""
    for name in names:
        original, place = source / name, vacated(tree, name)
        if original.is_symlink():
            _link(place, original.parent.resolve() / original.readlink(), tree, source)
        elif original.is_dir():
            place.mkdir()
            inner = set(os.listdir(original)) - {"__pycache__", ".git"}
            overlay(source, tree, (name / each for each in inner))
        elif original.is_file():
            shutil.copy(original, place)


def fill_lfs(repo: Path, tree: Path, working: Path) -> list[str]:
    """Give Git LFS pointers their contents from this disk. Names those that the working tree
    leaves as pointers too."""
    store = repo / git(repo, "rev-parse", "--git-common-dir") / "lfs" / "objects"
    unfetched = []
    for name in files_of(tree):
        if not (digest := _pointed_at(tree / name)):
            continue
        stored, current = store / digest[:2] / digest[2:4] / digest, working / name
        if stored.is_file():
            shutil.copyfile(stored, tree / name)
        elif _pointed_at(current) == digest:
            unfetched.append(name.as_posix())
        elif current.is_file() and hashlib.sha256(current.read_bytes()).hexdigest() == digest:
            shutil.copyfile(current, tree / name)
        else:
            raise InputError(
                f"{name.as_posix()} is in Git LFS, and the older version is not on this disk; "
                "run `git lfs fetch --all`, or give both sides today's with --keep"
            )
    return unfetched


def _pointed_at(file: Path) -> str | None:
    pointer = _LFS_POINTER.fullmatch(_contents(file, _LARGEST_POINTER_BYTES))
    return pointer[1].decode() if pointer else None


def match_line_ends(tree: Path, working: Path) -> None:
    """Under `core.autocrlf` a fresh checkout may end its lines otherwise than the working tree,
    and then an untouched file would differ."""
    for name in changed(tree, working) & files_of(tree):
        theirs, ours = (_contents(each / name, _LARGEST_TEXT_BYTES) for each in (tree, working))
        end = b"\r\n" if b"\r\n" in ours else b"\n"
        if theirs and b"\0" not in theirs + ours and 0 < ours.count(end) == ours.count(b"\n"):
            with contextlib.suppress(UnicodeDecodeError):
                theirs.decode()
                (tree / name).write_bytes(re.sub(rb"\r?\n", end, theirs))


def _contents(file: Path, most_bytes: int) -> bytes:
    """Empty for a link, or a file that is missing or larger."""
    fits = not file.is_symlink() and file.is_file() and file.stat().st_size <= most_bytes
    return file.read_bytes() if fits else b""


def files_of(tree: Path) -> set[Path]:
    """The names of a tree's files and links."""
    found: set[Path] = set()
    for folder, folders, files in os.walk(tree):
        links = (name for name in folders if Path(folder, name).is_symlink())
        found.update(map(Path(folder).relative_to(tree).joinpath, (*files, *links)))
    return found


def changed(old: Path, new: Path) -> set[Path]:
    """The names of the files that differ, or that only one tree has."""
    before, after = files_of(old), files_of(new)
    return (before ^ after) | {name for name in before & after if not _same(old / name, new / name)}


def _same(first: Path, second: Path) -> bool:
    if first.is_symlink() or second.is_symlink():
        return first.is_symlink() and second.is_symlink() and first.readlink() == second.readlink()
    return filecmp.cmp(first, second, shallow=False)


def _relink(tree: Path, repo: Path) -> None:
    for name in files_of(tree):
        if (link := tree / name).is_symlink():
            goal = repo / name.parent / link.readlink()
            link.unlink()
            _link(link, goal, tree, repo)


def _link(link: Path, goal: Path, tree: Path, original: Path) -> None:
    """Into the copy where the goal is in its original, and else to the goal itself."""
    is_folder, goal = os.path.isdir(goal), inside(tree, original, goal)
    is_within = goal.is_relative_to(tree)
    link.symlink_to(os.path.relpath(goal, link.parent) if is_within else goal, is_folder)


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
