"""The request by which a worker loads solvers."""

import gc
import pickle
import sys
from pathlib import Path

from solverlab.solvers import registry
from solverlab.solvers.errors import InputError

from .. import peers, plugins, programs
from . import protocol
from .protocol import Message
from .sample import timed


def load(request: Message) -> Message:
    import solverlab.solvers.core.jit  # noqa: F401  (from here on, compiling stops the clock)

    if request.get("peers"):
        peers.load()
    if request.get("pickled"):
        path, packed = protocol.unpack(request["pickled"])
        sys.path[:0] = [entry for entry in path if entry not in sys.path]
    for file in request.get("task_files", []):
        with timed():
            plugins.load(Path(file))
    if request.get("pickled"):
        for definition in pickle.loads(packed):
            registry.add(definition)
    _load_plugins(list(map(Path, request.get("plugins", []))), not request.get("no_tasks"))
    if request.get("program"):
        registry.add(programs.solver_of(protocol.unpack(request["program"])))
    gc.freeze()  # so that a collection inside a sample walks the solver's objects alone
    found = [s for s in registry.outsiders() if not peers.is_peer(s)]
    told = ("task", "name", "random", "unit", "description")
    return {
        "protocol": protocol.VERSION,
        "solvers": [{key: getattr(solver, key) for key in told} for solver in found],
    }


def _load_plugins(files: list[Path], tasks: bool) -> None:
    owners: dict[tuple[str, str], Path | None] = {}
    for file in files:
        with timed():
            plugins.load(file, tasks)
        for solver in (each for each in registry.outsiders() if each.plugin in files):
            if owners.setdefault((solver.task, solver.name), solver.plugin) != solver.plugin:
                raise InputError(f"two plug-ins have a {solver.task} solver {solver.name!r}")
