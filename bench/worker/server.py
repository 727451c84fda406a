"""The worker process: it loads solvers and answers the requests in `protocol`."""

import contextlib
import dataclasses
import gc
import json
import mmap
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path

import psutil

from solverlab.solvers import registry
from solverlab.solvers.errors import InputError
from solverlab.solvers.interface import Result
from solverlab.solvers.runtime import clock
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.solving import solve_warm

from .. import peers, plugins, suite
from ..run import rivals
from . import lifeline, protocol
from .protocol import Message
from .sample import sample, timed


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
        return _HANDLERS[request["do"]](request)
    except InputError as error:
        return {"refused": str(error)}
    except Exception as error:
        return {"refused": plugins.describe(error, None)}


def _load(request: Message) -> Message:
    import solverlab.solvers.core.jit  # noqa: F401  (from here on, compiling stops the clock)

    if request.get("peers"):
        peers.load()
    if request.get("pickled"):
        sys.path[:], packed = protocol.unpack(request["pickled"])
        for solver in pickle.loads(packed):
            registry.add(solver)
    files: dict[tuple[str, str], Path | None] = {}
    for plugin in request.get("plugins", []):
        with timed():
            plugins.load(Path(plugin))
        for solver in registry.outsiders():
            if files.setdefault((solver.task, solver.name), solver.plugin) != solver.plugin:
                raise InputError(f"two plug-ins have a {solver.task} solver {solver.name!r}")
    gc.freeze()  # so that a collection inside a sample walks the solver's objects alone
    found = [s for s in registry.outsiders() if not peers.is_peer(s)]
    return {
        "protocol": protocol.VERSION,
        "solvers": [{"task": s.task, "name": s.name, "random": s.random} for s in found],
    }


def _cases(request: Message) -> Message:
    chosen = suite.load(request["suite"])
    users = [s for s in registry.outsiders() if s.plugin]
    entrants = rivals.own_entrants(chosen)
    entrants += [rivals.Rival.of(s, rivals.Source(plugin=str(s.plugin))) for s in users]
    cases = []
    for contest in rivals.line_up(chosen, entrants):
        case, settings = contest.case, contest.case.settings
        named = () if chosen.built_in else settings.solvers or ()
        cases += [
            {
                "task": settings.task,
                "instance": case.instance,
                "solver": entrant.name,
                "keys": case.keys,
                "seeds": contest.seeds,
                "time_limit": settings.time_limit,
                "memory_bytes": settings.memory_bytes,
            }
            for entrant in contest.entrants
            if entrant.source.is_users or entrant.name in named or not request.get("users_only")
        ]
    return {"cases": cases}


def _solve(request: Message) -> Message:
    if peers.library_of(request["solver"]):
        peers.load()
    return dataclasses.asdict(sample(request))


def _apart(request: Message) -> Message:
    problem, name, seconds, memory_bytes, seed = protocol.unpack(request["job"])
    solver = registry.solver_named(problem.task, name)
    sys.stdout = sys.stderr
    try:
        with timed():
            result = solve_warm(problem, solver, Budget(seconds, memory_bytes), seed)
    except BaseException as error:
        result = Result("error", message=plugins.describe(error, solver.plugin))
    return {"result": protocol.pack(result)}


def _modules(_: Message) -> Message:
    files = (getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()])
    return {"files": [file for file in files if isinstance(file, str)]}


_HANDLERS: dict[str, Callable[[Message], Message]] = {
    "load": _load,
    "cases": _cases,
    "solve": _solve,
    "modules": _modules,
    "apart": _apart,
}
