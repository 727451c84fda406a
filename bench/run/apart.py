"""One solve of a plug-in or a peer in a worker, where a hang or a crash cannot take the command."""

import contextlib
import math

from solverlab.solvers.errors import InputError
from solverlab.solvers.interface import Result, Solver
from solverlab.solvers.problem import Problem
from solverlab.solvers.runtime.budget import Budget

from .. import peers
from ..worker.client import Lost, Worker, hard_limit
from ..worker.protocol import pack, unpack


def solve_apart(problem: Problem, solver: Solver, budget: Budget, seed: int) -> Result:
    """A checked solve of a prepared problem. What the solver prints goes to standard error."""
    job = pack((problem, solver.name, budget.seconds, budget.memory_bytes, seed))
    with contextlib.closing(Worker(echo=True)) as worker:
        try:
            reply = worker.load(
                [str(solver.plugin)] if solver.plugin else [], peers.is_peer(solver)
            )
            if "refused" not in reply:
                seconds = hard_limit(budget.seconds or math.inf)
                reply = worker.ask({"do": "apart", "job": job}, seconds, budget._room_bytes())
        except Lost as lost:
            seconds = (budget.seconds or 0.0) if lost.status == "timeout" else 0.0
            return Result(lost.status, message=str(lost), seconds=seconds)
    if "refused" in reply:
        raise InputError(reply["refused"])
    return unpack(reply["result"])
