"""The worker: it loads a target, and lets that answer requests. Started as

    python main.py GAUGE-FILE

Requests and replies are JSON objects, one to a line. The first names the `target`, a file or a
module with a function `serve(worker, request)`, and the `folders` to import users' code from.
Any request may get {"refused": why}.

Nothing of the worker stays in `sys.modules`, where freezegun, pyfakefs and the like look for
what to replace, and it holds the functions that it needs from before any user's code is imported.
"""

import importlib
import importlib.util
import os
import sys
import sysconfig
import types
from json import dumps, loads
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .stopwatch import Stopwatch

Message = dict[str, Any]

_HERE = os.path.dirname(os.path.abspath(__file__))


class Worker:
    """What a target is given."""

    def __init__(self, stopwatch: "Stopwatch") -> None:
        self.stopwatch = stopwatch
        # A target's prints and input() must not touch the conversation.
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        self._installed = [entry for entry in sys.path if entry.endswith("-packages")]
        self._installed.append(sysconfig.get_path("scripts"))

    def receive(self) -> Message:
        """The target's next request; an empty one when no more will come."""
        while (request := loads(self._requests.readline() or "{}")).get("do") == "modules":
            self.reply(self.modules())
        return request

    def reply(self, message: Message) -> None:
        self._replies.write(dumps(message).encode() + b"\n")
        self._replies.flush()

    def modules(self) -> Message:
        """The files of all that is imported, and the folders of this Python's environment."""
        found = (getattr(each, "__dict__", {}).get("__file__") for each in [*sys.modules.values()])
        files = [file for file in found if isinstance(file, str)]
        return {"files": files, "installed": self._installed, "tops": [sys.prefix, sys.base_prefix]}


def reach(folder: object) -> None:
    """Make a folder importable: after the standard library, before the installed packages."""
    if str(folder) not in sys.path:
        standard = sysconfig.get_path("stdlib")
        own = standard, os.path.join(standard, "lib-dynload")
        ends = [index for index, entry in enumerate(sys.path) if entry in own]
        sys.path.insert(max(ends, default=-1) + 1, str(folder))


def _hidden(*path: str) -> Any:
    """A module that `sys.modules` does not list."""
    file = os.path.join(_HERE, *path)
    spec = importlib.util.spec_from_file_location("solverlab_worker", file)
    assert spec is not None
    assert spec.loader is not None
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def main() -> None:
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != _HERE]
    sys.modules["__main__"] = types.ModuleType("__main__")
    # glibc keeps twice as much freed memory as the largest block yet freed, up to this size. Left
    # to chance, one worker faults its pages in for every call, and is five times as slow.
    bytes(2**25 - 2**16)
    clocks = _hidden("..", "..", "solvers", "runtime", "clock.py")
    clocks.stop_for_compiling()
    instruments = _hidden("instruments.py").INSTRUMENTS
    worker = Worker(
        _hidden("stopwatch.py").Stopwatch(clocks.current(), sys.argv.pop(), instruments)
    )
    if not (request := worker.receive()):
        return
    if root := request.get("root"):  # where the target's own Solverlab lies
        sys.path.insert(0, root)
        importlib.import_module("solverlab")
        sys.path.remove(root)
    name = request["target"]
    target = _hidden(name) if name.endswith(".py") else importlib.import_module(name)
    for folder in request["folders"]:
        reach(folder)
    target.serve(worker, request)


if __name__ == "__main__":
    main()
