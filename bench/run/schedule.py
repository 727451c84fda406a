"""How much of a case is measured: which seeds in which workers, and how many samples."""

import itertools
import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from solverlab.solvers.interface import ANSWERED

from ..analysis import paired
from ..worker.protocol import Outcome
from .rivals import Contest, Rival
from .trial import Trial

SAMPLE_SECONDS = 0.01  # a sample repeats a quick solve until this much has passed
MOST_SAMPLES = 12  # of a solver on an instance, over all seeds, unless its race is close
FEWEST_SAMPLES = 3
SAMPLING_SECONDS = 1.0  # slow solves get as many samples as fit in this, or the fewest

HASH_SEEDS = 4  # a process has one for life, so each takes a worker
FEWEST_SETS, MOST_SETS = 3, 16  # of workers, for rivals
SAMPLES_WORTH_A_SET = 5  # where a suite asks for a number

CLOSE_PLACES = 4  # a close race further down is left a tie
CLOSE_SECONDS = 3.0  # of solving, for each rival in all further sets
CLOSE_WALL_SECONDS = 60.0  # for all further sets, whose workers may be slow to start
CALL_SECONDS = 2e-6  # rivals this quick differ by their calls, not by their work


@dataclass(frozen=True)
class Quota:
    """How many samples a rival takes in one of `visits` visits: as asked, or as many as fit."""

    asked: int | None
    visits: int
    most: int = MOST_SAMPLES
    seconds: float = SAMPLING_SECONDS
    fewest: int = FEWEST_SAMPLES

    def wants(self, trial: Trial, taken: Mapping[Trial, Sequence[Outcome]]) -> bool:
        own = taken[trial]
        if own and own[-1].status not in ANSWERED:
            return False
        if self.asked or not own:
            return len(own) < (self.asked or 1)
        fit = self.seconds / max(own[-1].seconds + own[-1].setup_seconds, SAMPLE_SECONDS)
        return len(own) < min(self.most, max(self.fewest, fit)) / self.visits


CLOSE_QUOTA = Quota(None, visits=1, most=16, seconds=0.2, fewest=1)


def seed_groups(contest: Contest) -> list[list[int]]:
    """The seeds that can share a worker."""
    groups: dict[int, list[int]] = {}
    for seed in contest.seeds:
        groups.setdefault(seed % HASH_SEEDS, []).append(seed)
    return list(groups.values())


def quotas(contest: Contest) -> list[Quota]:
    """One for each time that all seeds are visited, in other workers than the time before."""
    asked, sets = contest.case.settings.samples, len(seed_groups(contest))
    copies = math.ceil(FEWEST_SETS / sets) if len(contest.rivals) > 1 else 1
    if asked:
        copies = max(1, min(copies, asked // SAMPLES_WORTH_A_SET))
    visits = copies * len(contest.seeds)
    return [Quota(asked and len(range(copy, asked, copies)), visits) for copy in range(copies)]


def goes_on(contest: Contest, rival: Rival, seed: int, trials: Sequence[Trial]) -> bool:
    """A failure is not paid for twice, unless another seed could turn out otherwise."""
    is_random, is_users = contest.case.random, rival.source.is_users
    excused = {"gave-up"} if is_random or rival.random or is_users else set()
    if rival.random or (is_random and not is_users):
        excused |= {"timeout", "memory"}
    return all(t.seed != seed and t.failure.status in excused for t in trials if t.failure)


def too_close(trials: Mapping[Rival, Sequence[Trial]]) -> list[Rival]:
    """The rivals near the top whose order more samples could settle."""
    times = {
        rival: {(t.seed, t.worker, n): o.seconds for t in own for n, o in t.samples.items()}
        for rival, own in trials.items()
        if not any(trial.failure for trial in own)
    }
    seconds = {rival: statistics.median(own.values()) for rival, own in times.items()}
    # Where rivals rank by cost, time only parts those that tie on it.
    cost = {
        rival: sum({t.seed: t.first.figures.get("cost", 0) for t in trials[rival]}.values())
        for rival in times
    }
    top = sorted(times, key=lambda rival: (cost[rival], seconds[rival]))[:CLOSE_PLACES]
    close = [
        (a, b)
        for a, b in itertools.combinations(top, 2)
        if cost[a] == cost[b] and seconds[b] > CALL_SECONDS and paired.is_close(times[a], times[b])
    ]
    return list(dict.fromkeys(itertools.chain(*close)))
