"""Copies of the working tree and of a commit, made without touching the repository."""

import contextlib
import os
import shutil
import tomllib
from collections.abc import Iterable
from pathlib import Path

from solverlab.solvers.errors import InputError, shown

from ..git import git, try_git

_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_PIN_FILES = ("*constraints*.txt", "*requirements*.txt", "*.lock")
_LARGEST_UNTRACKED_BYTES = 2**28


def repository(folder: Path) -> Path:
    top = try_git(folder, "rev-parse", "--show-toplevel")
    if top is None:
        git(folder, "--version")
        raise InputError("check compares with a commit, so run it inside a git repository")
    if git(folder, "rev-parse", "--is-shallow-repository") == "true":
        raise InputError(
            "this is a shallow clone, which lacks the history to compare with; "
            "run `git fetch --unshallow`, or set `fetch-depth: 0` in the workflow"
        )
    return Path(top).resolve()


def commit_of(repo: Path, ref: str | None) -> str:
    """The commit that a ref names; by default, the merge base with the default branch."""
    if ref is None:
        for branch in _DEFAULT_BRANCHES:
            if base := try_git(repo, "merge-base", "HEAD", branch):
                return base
        raise InputError("no default branch shares history with HEAD; name a commit with --against")
    commit = try_git(repo, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if commit is None:
        raise InputError(
            f"git knows no commit {shown(ref, 60)}; check the name with `git branch -a`, "
            "or `git fetch` it first"
        )
    return commit


def export(repo: Path, commit: str, target: Path) -> None:
    """Write out a commit's files, through an index of its own."""
    target.mkdir()
    index = str(target.with_suffix(".index"))
    whole = ("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false")
    git(repo, *whole, "read-tree", commit, GIT_INDEX_FILE=index)
    git(repo, *whole, "checkout-index", "--all", f"--prefix={target}/", GIT_INDEX_FILE=index)


def snapshot(repo: Path, target: Path, also: Iterable[Path]) -> None:
    """Copy the working tree as it is now, so that an edit during the check cannot mix into it.

    What git ignores stays behind, as it does for the commit, except the files in `also`.
    """
    target.mkdir()
    tracked = git(repo, "ls-files", "-z", "--cached").split("\0")
    environments = [f":!{config.parent.name}" for config in repo.glob("*/pyvenv.cfg")]
    others = git(repo, "ls-files", "-z", "--others", "--exclude-standard", ".", *environments)
    untracked = [
        name
        for name in others.split("\0")
        if (repo / name).is_file() and (repo / name).stat().st_size <= _LARGEST_UNTRACKED_BYTES
    ]
    extra = [str(path.relative_to(repo)) for path in also if path.is_relative_to(repo)]
    for name in {*tracked, *untracked, *extra}:
        source = repo / name
        if source.is_symlink() or source.is_file():  # not a deleted file, nor a submodule
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target / name, follow_symlinks=False)


def inside(tree: Path, repo: Path, path: str | Path) -> Path:
    """Where a path of the repository lies in a copy of it. One outside stays where it is."""
    real = Path(os.path.realpath(path))
    return tree / real.relative_to(repo) if real.is_relative_to(repo) else real


def changed_pins(old: Path, new: Path) -> list[str]:
    """The files whose pinned dependencies differ between two trees."""
    before, after = _pins(old), _pins(new)
    return sorted(name for name in before | after if before.get(name) != after.get(name))


def _pins(tree: Path) -> dict[str, object]:
    files = (path for pattern in _PIN_FILES for path in tree.glob(pattern) if path.is_file())
    pins: dict[str, object] = {path.name: path.read_bytes() for path in files}
    with contextlib.suppress(OSError, ValueError, KeyError):
        project = tomllib.loads((tree / "pyproject.toml").read_text())["project"]
        pins["pyproject.toml"] = project["dependencies"]
    return pins
