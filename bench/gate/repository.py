"""The repository around a folder, and the commits that a user's words name."""

import shlex
from pathlib import Path

from solverlab.solvers.errors import InputError, shown

from ..git import git, try_git

_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


def top_of(folder: Path) -> Path:
    git(folder, "--version")
    try:
        top = git(folder, "rev-parse", "--show-toplevel")
    except InputError as error:
        if "safe.directory" in str(error):
            owned = next((p for p in (folder, *folder.parents) if (p / ".git").exists()), folder)
            raise InputError(
                "git refuses this repository because another user owns it; if you trust it, run "
                f"`git config --global --add safe.directory {shlex.quote(owned.as_posix())}`"
            ) from None
        raise InputError("this compares commits, so run it inside a git repository") from None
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


def commits_in(repo: Path, span: str) -> tuple[str, list[str]]:
    """OLD, and the first-parent commits of `OLD..NEW` from the oldest on."""
    start, dots, end = span.partition("..")
    if not (start and dots) or end.startswith("."):
        raise InputError(f"give the commits as OLD..NEW, such as v1.0..HEAD, not {shown(span, 60)}")
    old, new = commit_of(repo, start), commit_of(repo, end or "HEAD")
    commits = git(repo, "rev-list", "--first-parent", "--reverse", f"{old}..{new}").split()
    if not commits:
        raise InputError(f"{shown(span, 60)} holds no commit; name the older one first")
    return old, commits


def subject_of(repo: Path, commit: str) -> str:
    return git(repo, "log", "-1", "--no-show-signature", "--format=%s", commit)
