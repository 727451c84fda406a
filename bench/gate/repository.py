"""The repository around a folder, and the commits that a user's words name."""

import contextlib
import json
import os
import shlex
from pathlib import Path

from solverlab.solvers.errors import InputError, shown

from ..git import git, try_git

# Where CI services name the branch that a change is meant for
_TARGET_VARIABLES = (
    *("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "BITBUCKET_PR_DESTINATION_BRANCH"),
    *("SYSTEM_PULLREQUEST_TARGETBRANCH", "BUILDKITE_PULL_REQUEST_BASE_BRANCH", "CHANGE_TARGET"),
    "CI_DEFAULT_BRANCH",
)
_USUAL_BRANCHES = ("main", "master", "develop", "development", "dev", "devel", "trunk")
_DEEPEN = (
    "this is a shallow clone, so run `git fetch --unshallow`, or set `fetch-depth: 0` in the "
    "workflow"
)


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
    return Path(top).resolve()


def merge_base(repo: Path) -> tuple[str, str]:
    """The commit at which HEAD left the default branch, and that branch's name."""
    branches = _default_branches(repo)
    bases = {try_git(repo, "merge-base", "HEAD", branch): branch for branch in reversed(branches)}
    if len(bases) > 1:
        raise InputError(
            f"the default branch may be {' or '.join(branches)}; name a commit with --against, or "
            "let git know with `git remote set-head origin --auto`"
        )
    if not (base := next(iter(bases), None)):
        raise InputError(
            f"{branches[0]} shares no history with HEAD here; {_remedy(repo)}"
            if branches
            else f"no default branch was found; {_remedy(repo)}"
        )
    return base, bases[base]


def _default_branches(repo: Path) -> list[str]:
    """The one that CI or the remote names, or else all that have a usual name."""
    refs = git(repo, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes")
    remotes, known = git(repo, "remote").split(), refs.split()
    remote = remotes[0] if len(remotes) == 1 else "origin"

    def found(name: str) -> str | None:
        return next((each for each in (f"{remote}/{name}", name) if each in known), None)

    if target := _target_of_ci():
        if branch := found(target):
            return [branch]
        raise InputError(f"the branch {shown(target, 60)} is not in this clone; {_remedy(repo)}")
    head = try_git(repo, "symbolic-ref", "--short", f"refs/remotes/{remote}/HEAD")
    return [head] if head and head in known else [*filter(None, map(found, _USUAL_BRANCHES))]


def _target_of_ci() -> str:
    for target in filter(None, map(os.environ.get, _TARGET_VARIABLES)):
        return target.removeprefix("refs/heads/")
    with contextlib.suppress(OSError, ValueError, KeyError):
        event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        return event["repository"]["default_branch"]
    return ""


def _is_shallow(repo: Path) -> bool:
    return git(repo, "rev-parse", "--is-shallow-repository") == "true"


def _remedy(repo: Path, otherwise: str = "fetch it, or name a commit with --against") -> str:
    return _DEEPEN if _is_shallow(repo) else otherwise


def commit_of(repo: Path, ref: str) -> str:
    commit = try_git(repo, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if commit is None:
        remedy = _remedy(repo, "check the name with `git branch -a`, or `git fetch` it first")
        raise InputError(f"git knows no commit {shown(ref, 60)}; {remedy}")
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
    if _is_shallow(repo) and not try_git(repo, "rev-parse", "--verify", f"{commits[0]}^"):
        raise InputError(f"commits of {shown(span, 60)} are missing; {_DEEPEN}")
    return old, commits


def subject_of(repo: Path, commit: str) -> str:
    return git(repo, "log", "-1", "--no-show-signature", "--format=%s", commit)
