"""What action.yml runs: `solverlab check`, with its inputs taken from the environment."""

import contextlib
import os
import shlex
import sys
from pathlib import Path

from solverlab._cli import output
from solverlab._cli.app import run
from solverlab.bench import pytests
from solverlab.bench.git import git, try_git
from solverlab.solvers.errors import InputError


def fetch_history(against: str) -> None:
    """actions/checkout fetches one commit, unless it is told otherwise."""
    here, branches = Path(), "+refs/heads/*:refs/remotes/origin/*"
    if try_git(here, "rev-parse", "--is-shallow-repository") != "true":
        return
    if not (against and try_git(here, "rev-parse", "--verify", f"{against}^{{commit}}")):
        output.note("fetching the history that this shallow clone lacks")
        head = git(here, "rev-parse", "HEAD")
        git(here, "fetch", "--unshallow", "--tags", "origin", branches, head, online=True)


def jobs_python(suite: str) -> list[str]:
    """A job often installs into the Python on its PATH, where `check` would not look."""
    with contextlib.suppress(InputError):
        pytests.interpreter(Path(suite).absolute(), None)
        return []
    with contextlib.suppress(InputError):
        return ["--python", pytests.interpreter(Path(suite), "python")]
    return []


def main() -> int:
    names = "SUITE", "AGAINST", "THRESHOLD", "ARGS"
    suite, against, threshold, args = (os.environ.get(f"INPUT_{name}", "") for name in names)
    try:
        if not suite:
            raise InputError("the action needs its input `suite`")
        words = shlex.split(args)
        fetch_history(against)
        if pytests.is_suite(suite) and not any(word.startswith("--python") for word in words):
            words[:0] = jobs_python(suite)
    except (InputError, ValueError) as error:
        output.error(str(error))
        return 2
    words[:0] = ["--against", against] * bool(against) + ["--threshold", threshold] * bool(
        threshold
    )
    return run(["check", suite, *words])


if __name__ == "__main__":
    sys.exit(main())
