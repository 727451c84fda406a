"""A pytest-benchmark file, or a folder of them, as a suite. See docs/pytest.md.

Only workers import pytest, which is an optional dependency.
"""

import importlib.util
import os
from pathlib import Path

from solverlab.solvers.errors import InputError
from solverlab.solvers.io.files import StrPath

from .. import plugins
from ..run.rivals import Rival
from ..suite import Suite
from ..suite_file import BUILT_IN
from ..worker.client import Lost
from ..worker.pool import WorkerPool
from ..worker.protocol import Message, Outcome
from ..worker.source import Source
from . import listing
from .task import IN_USERS_FOLDER, TASK

__all__ = ["FINISH", "TASK", "is_suite", "listing", "sample", "suite"]

FINISH = "bench.pytests.running:finish"


def is_suite(name: StrPath, here: Path = Path()) -> bool:
    """Does this name a Python file or a folder? Refuses one that cannot be run."""
    path = here / name
    if (BUILT_IN / f"{name}.toml").is_file() or not (path.suffix == ".py" or path.is_dir()):
        return False
    if not path.exists():
        raise InputError(f"the benchmark file {name} does not exist")
    if not all(map(importlib.util.find_spec, ("pytest", "pytest_benchmark"))):
        raise InputError(
            f"running {path.name} needs pytest-benchmark: pip install pytest-benchmark"
        )
    return True


def suite(name: StrPath) -> tuple[Suite, list[Rival]]:
    """The benchmarks as cases and rivals. A worker finds them."""
    path = Path(os.path.abspath(name))
    folders = tuple(map(str, plugins.project_folders(path / "_")))
    source = Source(folders=folders, environment=((IN_USERS_FOLDER, "1"),))
    with WorkerPool() as pool:
        try:
            reply = pool.worker(source).ask({"do": listing.REQUEST, "suite": str(path)})
        except Lost as lost:
            reply = {"refused": f"pytest cannot load {path.name}: {lost}"}
    if "refused" in reply:
        raise InputError(reply["refused"])
    if not reply["cases"]:
        raise listing.nothing_in(path.name)
    lines = {test["solver"]: test["description"] for test in reply["cases"]}
    rivals = [Rival(TASK, name, name, False, source, description=lines[name]) for name in lines]
    return listing.as_suite(path, reply["cases"]), rivals


def sample(request: Message) -> Outcome:
    """Inside a worker: run a test, and time what it hands to its `benchmark` fixture."""
    from .running import sample

    return sample(request)
