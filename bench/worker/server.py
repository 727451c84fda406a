"""The worker process: it loads solvers and answers the requests in `protocol`."""

import dataclasses
import json
import os
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path

from solverlab.solvers.errors import InputError

from .. import peers, plugins
from ..gate.cases import cases
from . import gauge, loading, protocol
from .protocol import Message
from .sample import sample


def main() -> None:
    _, _, gauge_file, _, *import_folders = sys.argv
    for folder in import_folders:
        plugins.reach(Path(folder))
    sys.argv = sys.argv[:1]
    sys.set_int_max_str_digits(0)
    gauge.show_in(gauge_file)
    # A solver's prints and input() must not touch the conversation.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        for line in requests:
            replies.write(json.dumps(_answer(json.loads(line))).encode() + b"\n")
            replies.flush()


def _answer(request: Message) -> Message:
    try:
        what = request["do"]
        return (_HANDLERS.get(what) or pkgutil.resolve_name(f"solverlab.{what}"))(request)
    except InputError as error:
        return {"refused": str(error)}
    except Exception as error:
        return {"refused": plugins.describe(error, None)}


def _solve(request: Message) -> Message:
    if request["task"] == "pytest":
        return dataclasses.asdict(pkgutil.resolve_name("solverlab.bench.pytests:sample")(request))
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
    "cases": cases,
    "solve": _solve,
    "modules": _modules,
    "call": _call,
}
