"""One solver on one seed, in one of a case's sets of workers."""

from dataclasses import dataclass, field

from ..worker.pool import WorkerPool
from ..worker.protocol import Message, Outcome
from ..worker.source import Source
from .rivals import Rival


@dataclass(eq=False)
class Trial:
    pool: WorkerPool
    rival: Rival
    source: Source  # the rival's, made particular to this worker
    request: Message
    worker: int
    first: Outcome = field(init=False)
    samples: dict[int, Outcome] = field(default_factory=dict)  # by round
    failure: Outcome | None = None

    @property
    def seed(self) -> int:
        return self.request["seed"]

    @property
    def outcomes(self) -> list[Outcome]:
        """All that claim an answer or a failure, the warm-up among them."""
        return [self.failure] if self.failure else [self.first, *self.samples.values()]

    def solve(self, **options: object) -> Outcome:
        return self.pool.solve(self.source, self.request | options)

    def fail(self, outcome: Outcome) -> None:
        """Take a failure that came after a good first solve."""
        if outcome.status == "wrong" and outcome is not self.first:
            was = "gave no answer" if self.first.status == "gave-up" else "was right"
            outcome.message = f"its first solve {was}, but not a repeat: {outcome.message}"
        self.failure = outcome
