"""A project's pytest benchmarks as a suite: which Python runs them, and what each is called."""

import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

from solverlab.solvers.errors import InputError, shown
from solverlab.solvers.io.files import StrPath

from .sampling.outcome import Message
from .suite_file import BUILT_IN

TASK = "pytest"
DESCRIPTION = "A project's own pytest benchmarks; their asserts check the answers."
_PLACES = ("bin/python", "Scripts/python.exe", "python.exe")  # in an environment
_HAS_PYTEST = (
    "import sys, importlib.util as u; "
    "sys.exit(sys.version_info < (3, 10) or not u.find_spec('pytest'))"
)


def is_suite(name: StrPath, here: Path = Path()) -> bool:
    """Does this name a Python file or a folder?"""
    path = here / name
    if (BUILT_IN / f"{name}.toml").is_file() or not (path.suffix == ".py" or path.is_dir()):
        return False
    if not path.exists():
        raise InputError(f"the benchmark file {name} does not exist")
    return True


def refuse_options(python: str | None, arguments: tuple[str, ...]) -> None:
    if python or arguments:
        what = "--python" if python else f"the extra word {shown(arguments[0])}"
        raise InputError(f"{what} can only be for pytest, but this suite is not of its benchmarks")


def interpreter(tests: Path, named: str | None) -> str:
    """The one that is named, or else the first that has pytest. A link to it is not followed,
    since that would lead out of its environment."""
    if named:
        python = next(_pythons_in(named), None) or shutil.which(named)
        if not python:
            raise InputError(f"--python {named}: there is no such program")
        if not _has_pytest(python):
            raise InputError(f"--python {named} is not a Python of 3.10 or newer that has pytest")
        return os.path.abspath(python)
    above = [tests, *tests.parents]
    top = next((n for n, folder in enumerate(above) if (folder / ".git").exists()), 1)
    homes = [os.environ.get("VIRTUAL_ENV"), *(folder / ".venv" for folder in above[: top + 1])]
    homes.append(os.environ.get("CONDA_PREFIX"))
    for python in (
        *(found for home in homes if home for found in _pythons_in(home)),
        sys.executable,
    ):
        if _has_pytest(python):
            return os.path.abspath(python)
    raise InputError(
        f"no Python with pytest was found for {tests.name}; activate the project's environment, "
        "or name its Python with --python"
    )


def _pythons_in(home: StrPath) -> "filter[str]":
    return filter(os.path.isfile, (os.path.join(home, place) for place in _PLACES))


def _has_pytest(python: str) -> bool:
    try:
        return not subprocess.run(
            [python, "-c", _HAS_PYTEST], capture_output=True, input=b""
        ).returncode
    except OSError:
        return False


def named(tests: list[Message]) -> list[Message]:
    """Each with its `instance` and `solver`. The tests of a group are each other's rivals."""
    cases = []
    for test in tests:
        parameters = f"[{test['parameters']}]" * bool(test["parameters"])
        instance = test["id"] if test["group"] is None else test["group"] + parameters
        cases.append(test | {"task": TASK, "instance": instance, "solver": test["name"]})
    uses = Counter((case["instance"], case["name"]) for case in cases)
    for case in (case for case in cases if uses[case["instance"], case["name"]] > 1):
        case["solver"] = case["id"].partition("[")[0]
    return cases


def fault_of(listing: Message, name: str) -> str:
    """Why a file or folder does not load whole; empty if it does."""
    errors = (f"pytest cannot load {name}: {error}" for error in listing.get("errors", ()))
    return listing.get("refused") or next(errors, "")


def nothing_in(name: str) -> InputError:
    return InputError(f"no test in {name} calls the `benchmark` fixture without being skipped")
