"""The worker process: it loads solvers and answers the requests in `protocol`."""

import contextlib
import dataclasses
import json
import mmap
import os
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path

import psutil

from solverlab.solvers.errors import InputError
from solverlab.solvers.runtime import clock

from .. import peers, plugins
from . import lifeline, loading, protocol
from .protocol import Message
from .sample import sample


def main() -> None:
    _, _, gauge_file, lifeline_fd, *import_folders = sys.argv
    lifeline.hold(int(lifeline_fd))
    for folder in import_folders:
        plugins.reach(Path(folder))
    sys.argv = sys.argv[:1]
    sys.set_int_max_str_digits(0)
    _show_clock(gauge_file)
    # A solver's prints and input() must not touch the conversation.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        for line in requests:
            replies.write(json.dumps(_answer(json.loads(line))).encode() + b"\n")
            replies.flush()


def _show_clock(gauge_file: str) -> None:
    """Keep the gauge true. Between solves the clock stands still."""
    with open(gauge_file, "r+b") as file:
        gauge = mmap.mmap(file.fileno(), protocol.GAUGE.size)
    with contextlib.suppress(OSError):
        os.unlink(gauge_file)
    process = psutil.Process()

    def show(running: bool) -> None:
        protocol.GAUGE.pack_into(gauge, 0, running, process.memory_info().rss)

    clock.current().on_change = show
    clock.current().pause()


def _answer(request: Message) -> Message:
    try:
        what = request["do"]
        return (_HANDLERS.get(what) or pkgutil.resolve_name(f"solverlab.{what}"))(request)
    except InputError as error:
        return {"refused": str(error)}
    except Exception as error:
        return {"refused": plugins.describe(error, None)}


def _solve(request: Message) -> Message:
    if peers.library_of(request.get("name") or request["solver"]):
        peers.load()
    return dataclasses.asdict(sample(request))


def _call(request: Message) -> Message:
    return {"result": protocol.pack(protocol.unpack(request["work"])())}


def _modules(_: Message) -> Message:
    files = (getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()])
    return {"files": [file for file in files if isinstance(file, str)]}


_HANDLERS: dict[str, Callable[[Message], Message]] = {
    "load": loading.load,
    "cases": loading.cases,
    "solve": _solve,
    "modules": _modules,
    "call": _call,
}
