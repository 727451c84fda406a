"""Peak memory of a warm solver, from the two ways in which a worker can see it."""

from collections.abc import Sequence

from solverlab.solvers.interface import ANSWERED

from ..worker.pool import Loadable, WorkerPool
from ..worker.protocol import Message, Outcome

WAYS = ("resident", "traced")  # values of a request's `trace`: see `worker.peak`
ENOUGH_BYTES = 4 * 2**20  # tracing then adds little, and on a deep stack it takes very long


def highest(outcomes: Sequence[Outcome]) -> int | None:
    return max((each.peak_bytes or 0 for each in outcomes if each.status in ANSWERED), default=None)


def peak_bytes(pool: WorkerPool, source: Loadable, request: Message) -> int | None:
    """The source's worker must have solved this before, or its imports would count."""
    outcomes: list[Outcome] = []
    for way in WAYS:
        if pool.has(source) and (highest(outcomes) or 0) < ENOUGH_BYTES:
            outcomes.append(pool.solve(source, request | {"trace": way}))
    return highest(outcomes)
