"""Learning which solvers users brought, without importing their files in this process."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from bench import machine, peers, plugins
from bench.run.crew import Crew
from bench.run.lineup import Entrant, Home
from bench.run.measure import tidy
from bench.run.protocol import pack
from bench.store.row import PLUGIN_TASK, Row
from solvers import registry
from solvers.errors import InputError

_IDLE = "registers no solver; mark one with @solver(task, name)"


def plugin_entrants(crew: Crew, files: list[Path]) -> tuple[list[Entrant], list[Row]]:
    """The solvers in each file, and a row for each that does not load or serves no purpose."""
    homes = [Home(plugin=str(file)) for file in files]
    pool = ThreadPoolExecutor(2 * machine.cores())
    try:
        replies = list(pool.map(crew.start, homes))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    entrants, failures, idle = [], [], []
    for file, home, reply in zip(files, homes, replies, strict=True):
        if "refused" in reply:
            failures.append(_row(file, "error", reply["refused"]))
        elif not reply["solvers"]:
            idle.append(file)
        for found in reply.get("solvers", []):
            name = found["name"]
            entrants.append(Entrant(found["task"], name, name, found["random"], home))
    if files and not entrants:
        raise InputError(failures[0].message if failures else f"{files[0].name} {_IDLE}")
    imported = {source for file in files if idle for source in plugins.sources(file)[1:]}
    failures += [_row(file, "unsupported", f"it {_IDLE}") for file in idle if file not in imported]
    return entrants, failures


def _row(file: Path, status: str, why: str) -> Row:
    names: dict[str, Any] = {"task": PLUGIN_TASK, "instance": file.name, "solver": file.name}
    return Row(**names, status=status, message=tidy(why), **machine.facts())


def script_entrants() -> list[Entrant]:
    """The solvers that the calling script or notebook registered. They travel pickled."""
    import cloudpickle

    solvers = [s for s in registry.outsiders() if not peers.is_peer(s) and s.plugin is None]
    entrants = []
    for solver in solvers:
        try:
            packed = pack((sys.path, cloudpickle.dumps([solver])))
        except Exception as error:
            raise InputError(
                f"the solver {solver.name!r} cannot be sent to a worker ({error}); "
                "put it in a file and pass that as a plug-in"
            ) from None
        entrants.append(Entrant.of(solver, Home(pickled=packed)))
    return entrants
