from dataclasses import dataclass

from solverlab import solver, task


@task("near")
@dataclass(frozen=True)
class Near:
    """Name a number near n."""

    n: int = 9

    def check(self, answer):
        return isinstance(answer, int)

    def cost(self, answer):
        return abs(answer - self.n)


@solver("near", "guess", unit="guess")
def guess(problem, budget, seed, *, tries=1):
    """Counts up from 1."""
    return tries
