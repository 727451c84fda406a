"""One solver on one seed of a case."""

from dataclasses import dataclass, field

from ..worker.pool import WorkerPool
from ..worker.protocol import Outcome
from .rivals import Contest, Rival


@dataclass(eq=False)
class Trial:
    pool: WorkerPool
    contest: Contest
    rival: Rival
    seed: int
    core: int | None
    first: Outcome = field(init=False)
    samples: list[Outcome] = field(default_factory=list)
    failure: Outcome | None = None

    @property
    def outcomes(self) -> list[Outcome]:
        return [self.failure] if self.failure else self.samples

    def solve(self, **options: object) -> Outcome:
        request = self.contest.request(self.rival) | {"seed": self.seed, "core": self.core}
        return self.pool.solve(self.rival.source, request | options)
