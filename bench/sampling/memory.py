"""Peak memory of a warm solver, from the two ways in which a worker can see it."""

from collections.abc import Sequence

from solverlab.solvers.interface import ANSWERED

from ..worker.pool import Loadable, WorkerPool
from ..worker.protocol import Message, Outcome

WAYS = ("resident", "traced")  # values of a request's `trace`: see `worker.peak`


def highest(outcomes: Sequence[Outcome]) -> int | None:
    return max((each.peak_bytes or 0 for each in outcomes if each.status in ANSWERED), default=None)


def peak_bytes(pool: WorkerPool, source: Loadable, request: Message) -> int | None:
    """The source's worker must have solved this before, or its imports would count."""
    outcomes = [pool.solve(source, request | {"trace": way}) for way in WAYS if pool.has(source)]
    return highest(outcomes)
