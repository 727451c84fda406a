"""Asking git, in ways that change nothing in a repository."""

import os
import subprocess
from pathlib import Path

from solverlab.solvers.errors import InputError

# Git tells a hook where its repository is, and these would mislead it in any other.
HOOK_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"),
    "GIT_OBJECT_DIRECTORY",
)
# A partial clone would fetch what it lacks. Older versions of git know only the second.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


def git(folder: Path, *arguments: str, online: bool = False, **environment: str) -> str:
    """A git command's output. Raises InputError, in git's words, when it fails."""
    inherited = {name: value for name, value in os.environ.items() if name not in HOOK_VARIABLES}
    environment |= {"GIT_OPTIONAL_LOCKS": "0"} | ({} if online else _OFFLINE)
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments],
            capture_output=True,
            stdin=subprocess.DEVNULL,
            env=inherited | environment,
            check=False,
        )
    except FileNotFoundError:
        raise InputError("git is not installed") from None
    if done.returncode:
        raise InputError(f"git failed: {os.fsdecode(done.stderr).strip()}")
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
