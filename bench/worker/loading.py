"""The requests by which a worker loads solvers, and tells which cases they would run."""

import gc
import importlib
import pickle
import sys
from pathlib import Path

from solverlab.solvers import registry
from solverlab.solvers.errors import InputError

from .. import peers, plugins, suite
from ..run.rivals import Rival, contests_of, own_rivals
from . import protocol
from .protocol import Message
from .sample import timed
from .source import Source


def load(request: Message) -> Message:
    import solverlab.solvers.core.jit  # noqa: F401  (from here on, compiling stops the clock)

    if request.get("peers"):
        peers.load()
    files: dict[tuple[str, str], Path | None] = {}
    for plugin in dict.fromkeys([*request.get("task_files", []), *request.get("plugins", [])]):
        with timed():
            plugins.load(Path(plugin))
        for solver in registry.outsiders():
            if files.setdefault((solver.task, solver.name), solver.plugin) != solver.plugin:
                raise InputError(f"two plug-ins have a {solver.task} solver {solver.name!r}")
    if request.get("pickled"):
        sys.path[:], packed = protocol.unpack(request["pickled"])
        for solver in pickle.loads(packed):
            registry.add(solver)
    if request.get("program"):
        programs = importlib.import_module("..programs", __package__)
        programs.register(protocol.unpack(request["program"]))
    gc.freeze()  # so that a collection inside a sample walks the solver's objects alone
    found = [s for s in registry.outsiders() if not peers.is_peer(s)]
    told = ("task", "name", "random", "unit", "description")
    return {
        "protocol": protocol.VERSION,
        "solvers": [{key: getattr(solver, key) for key in told} for solver in found],
    }


def cases(request: Message) -> Message:
    chosen = suite.load(request["suite"])
    users = [Rival.of(s, Source(plugin=str(s.plugin))) for s in registry.outsiders() if s.plugin]
    found = []
    for contest in contests_of(chosen, own_rivals(chosen) + users):
        named = () if chosen.built_in else contest.case.settings.solvers or ()
        found += [
            contest.request(rival) | {"instance": contest.case.instance, "seeds": contest.seeds}
            for rival in contest.rivals
            if rival.source.is_users or rival.name in named or not request.get("users_only")
        ]
    return {"cases": found}
