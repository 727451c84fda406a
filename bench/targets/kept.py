"""Inside a worker that is tested for remembering: what it keeps, other than in memory.

These calls slow the worker for good, so it takes no samples afterwards.
"""

import builtins
import contextlib
import hashlib
import importlib
import os
import sys
from pathlib import Path
from typing import Any

from solverlab.solvers.errors import InputError
from solverlab.solvers.registry import task_named
from solverlab.solvers.runtime import clock

Message = dict[str, Any]

_CODE = (".py", ".pyc", ".nbi", ".nbc", ".so", ".dll", ".dylib", ".c", ".h")

_read: set[str] = set()


def watch(_: object) -> None:
    """From now on, note the files that are read."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        reads = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_TRUNC)
        if (reads or event == "sqlite3.connect") and not isinstance(arguments[0], int):
            path = os.path.abspath(os.fsdecode(arguments[0]))
            if not (clock.current().paused or path.endswith(_CODE) or path.startswith("/proc/")):
                _read.add(path)

    sys.addaudithook(audit)


def import_untimed(_: object) -> None:
    """Imports may be kept between solves, so from now on they stop the clock."""
    for home, name in ((builtins, "__import__"), (importlib, "import_module")):
        setattr(home, name, clock.untimed()(getattr(home, name)))


def files(since: float, _: object) -> dict[str, str]:
    """A digest of each file that has been read, and was written after the time `since`."""
    digests = {}
    for file in map(Path, list(_read)):
        with contextlib.suppress(OSError):
            if file.is_file() and file.stat().st_size and file.stat().st_mtime >= since:
                with open(file, "rb") as opened:
                    digests[str(file)] = hashlib.file_digest(opened, "sha256").hexdigest()
    return digests


def other_questions(request: Message, _: object) -> list[Message]:
    """Changes to a request which warm a solver up, and cannot teach it that request's answer."""
    task, keys = task_named(request["task"]), request["keys"]
    problem = task.from_keys(keys)
    others = list(task.examples)
    with contextlib.suppress(InputError):
        if not others and (tiny := task.tiny(problem)) is not None:
            own = task.keys(problem)
            others = [keys | {k: v for k, v in task.keys(tiny).items() if v != own.get(k)}]
    name = task.instance(problem)
    changes: list[Message] = [
        {"keys": k} for k in others if task.instance(task.from_keys(k)) != name
    ]
    if task.is_random(problem):  # the same size, so that tables of its geometry are built
        changes.append({"seed": request["seed"] ^ 2**20})
    return changes
