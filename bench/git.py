"""Asking git, in ways that change nothing in a repository."""

import os
import subprocess
from pathlib import Path

from solverlab.solvers.errors import InputError


def git(folder: Path, *arguments: str, **environment: str) -> str:
    """A git command's output. Raises InputError, in git's words, when it fails."""
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments],
            capture_output=True,
            stdin=subprocess.DEVNULL,
            env=os.environ | {"GIT_OPTIONAL_LOCKS": "0"} | environment,
            check=False,
        )
    except FileNotFoundError:
        raise InputError("git is not installed") from None
    if done.returncode:
        raise InputError(f"git {arguments[0]} failed: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def try_git(folder: Path, *arguments: str) -> str | None:
    try:
        return git(folder, *arguments)
    except InputError:
        return None


def state(folder: Path) -> tuple[str, bool | None]:
    """The commit checked out and whether tracked files differ from it; empty outside git."""
    commit = try_git(folder, "rev-parse", "--verify", "HEAD")
    if commit is None:
        return "", None
    edits = try_git(folder, "status", "--porcelain", "--untracked-files=no", ":/", ":!/results")
    return commit, bool(edits)
