"""Measuring one case: its rivals take turns, in one set of workers after another."""

import itertools
import math
import random
import time
import weakref
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from solverlab.solvers.interface import ANSWERED

from ..sampling.cores import free_core
from ..sampling.turns import take_turns
from ..store.row import Row
from ..worker.pool import WorkerPool
from ..worker.protocol import Outcome
from ..worker.source import Source
from . import schedule
from .agreement import settle
from .examine import Learnt, Traits, examine
from .rivals import Contest, Rival
from .rows import rows_of
from .schedule import Quota
from .trial import Trial

LONG_SECONDS = 2.0  # a first solve this long is a sample too: warming up is lost in it

_learnt = weakref.WeakKeyDictionary[WorkerPool, Learnt]()


@dataclass
class Measured:
    rows: list[Row] = field(default_factory=list)
    pictures: dict[str, str] = field(default_factory=dict)  # by solver


def measure(pool: WorkerPool, contest: Contest) -> Measured:
    race = _Race(pool, contest)
    race.run()
    settle(pool, contest, [trial for own in race.trials.values() for trial in own])
    measured = Measured()
    for rival in contest.rivals:
        trials = race.trials[rival]
        measured.rows += rows_of(contest, trials, race.traits.get(rival, Traits()), race.learnt)
        if trials[0].first.picture:
            measured.pictures[rival.label] = trials[0].first.picture
    for row in measured.rows:
        row.case_rows = len(measured.rows)
    return measured


class _Race:
    def __init__(self, pool: WorkerPool, contest: Contest) -> None:
        self.pool, self.contest = pool, contest
        self.learnt = _learnt.setdefault(pool, Learnt())
        self.trials: defaultdict[Rival, list[Trial]] = defaultdict(list)
        self.traits: dict[Rival, Traits] = {}
        self._sets: dict[tuple[int, int], int] = {}  # their numbers, by hash seed and copy
        self._round = 0
        self._shared: Rival | None = None  # it takes part in every batch

    def run(self) -> None:
        groups, quotas = schedule.seed_groups(self.contest), schedule.quotas(self.contest)
        for (copy, quota), seeds in itertools.product(enumerate(quotas), groups):
            self._visit(list(self.contest.rivals), seeds, copy, quota)
        if not self.contest.case.settings.samples:
            self._sample_on(groups, len(quotas))

    def _sample_on(self, groups: list[list[int]], first_copy: int) -> None:
        """Further sets of workers for the rivals that are too close to call."""
        spent: defaultdict[Rival, float] = defaultdict(float)
        ends_at = time.monotonic() + schedule.CLOSE_WALL_SECONDS
        for copy, seeds in itertools.product(range(first_copy, schedule.MOST_SETS), groups):
            honest = {r: own for r, own in self.trials.items() if r not in self.learnt.remembering}
            able = [r for r in schedule.too_close(honest) if spent[r] < schedule.CLOSE_SECONDS]
            if len(able) < 2 or len(self._sets) >= schedule.MOST_SETS or time.monotonic() > ends_at:
                return
            self._visit(able, [seeds[copy % len(seeds)]], copy, schedule.CLOSE_QUOTA)
            for rival in able:
                outcomes = {id(each): each for each in self.trials[rival][-1].outcomes}.values()
                spent[rival] += sum((o.seconds + o.setup_seconds) * o.iterations for o in outcomes)

    def _visit(self, rivals: list[Rival], seeds: list[int], copy: int, quota: Quota) -> None:
        """Some seeds in one set of workers."""
        hash_seed = seeds[0] % schedule.HASH_SEEDS
        worker = self._sets.setdefault((hash_seed, copy), len(self._sets))
        sources = {
            rival: self._source(rival, hash_seed, copy)
            for rival in rivals
            if any(self._goes_on(rival, seed) for seed in seeds)
        }
        shared: dict[int, list[Trial]] = {seed: [] for seed in seeds}
        for batch, seed in itertools.product(self._batches(sources), seeds):
            trials = [
                Trial(self.pool, r, sources[r], self.contest.request(r) | {"seed": seed}, worker)
                for r in random.sample(batch, len(batch))
                if self._goes_on(r, seed)
            ]
            shared[seed] = self._race(trials, shared[seed], quota) if trials else shared[seed]

    def _goes_on(self, rival: Rival, seed: int) -> bool:
        return schedule.goes_on(self.contest, rival, seed, self.trials[rival])

    def _race(self, batch: list[Trial], shared: list[Trial], quota: Quota) -> list[Trial]:
        """Returns the trial to share with the next batch, if any."""
        self.pool.reserve([trial.source for trial in shared + batch])
        for trial in batch:
            self._warm_up(trial)
        core = free_core() if self.pool.jobs == 1 else None
        for trial in shared + batch:
            trial.request["core"] = core
        self._sample([trial for trial in shared + batch if not trial.failure], shared, quota)
        new = [trial for trial in batch if not trial.failure and trial.rival not in self.traits]
        self.traits |= examine(new, self.learnt)
        return self._to_share([trial for trial in shared + batch if not trial.failure])

    def _source(self, rival: Rival, hash_seed: int, copy: int) -> Source:
        """A user's solver has workers to itself, so no neighbour's garbage or cache reaches it."""
        is_guest = (
            rival.source.is_users and self.learnt.hosts.setdefault(rival.source, rival) != rival
        )
        tenant = f"{rival.task}/{rival.label}" if is_guest else ""
        return replace(rival.source, hash_seed=hash_seed, copy=copy, tenant=tenant)

    def _batches(self, sources: dict[Rival, Source]) -> Iterator[list[Rival]]:
        """Each as large as the pool holds workers for. The shared rival is in the first."""
        by_source = defaultdict(list)
        shuffled = random.sample(list(sources), len(sources))
        for rival in sorted(shuffled, key=lambda r: (r != self._shared, r.source.is_users)):
            by_source[sources[rival]].append(rival)
        groups, capacity = list(by_source.values()), self.pool.capacity
        count = 1 if len(groups) <= capacity else math.ceil(len(groups) / (capacity - 1))
        for index in range(count):
            yield list(itertools.chain(*groups[index::count]))

    def _to_share(self, trials: list[Trial]) -> list[Trial]:
        """The rival through which batches are compared: the same if it can be, else a cheap one."""
        honest = [trial for trial in trials if trial.rival not in self.learnt.remembering]
        honest.sort(key=lambda t: (t.rival != self._shared, min(o.seconds for o in t.outcomes)))
        self._shared = honest[0].rival if honest else None
        return honest[:1]

    def _warm_up(self, trial: Trial) -> None:
        """The first solve compiles what it needs, and shows whether samples are worth taking."""
        trial.first = first = trial.solve(picture=not self.trials[trial.rival])
        self.trials[trial.rival].append(trial)
        if first.status == "gave-up" and first.seconds < LONG_SECONDS:
            again = trial.solve()  # its time counts too, so it is taken warm
            trial.fail(first if again.status in ANSWERED else again)
        elif first.status not in ANSWERED:
            trial.failure = first
        if trial.failure and not trial.source.library:
            self.learnt.note_warm_up(trial.rival, first.setup_seconds)

    def _sample(self, trials: list[Trial], shared: list[Trial], quota: Quota) -> None:
        unused = {trial for trial in trials if trial.first.seconds >= LONG_SECONDS} - {*shared}

        def sample(trial: Trial) -> Outcome:
            if trial in unused:
                unused.remove(trial)
                return trial.first
            return trial.solve(min_seconds=schedule.SAMPLE_SECONDS)

        rounds = take_turns(trials, sample, quota.wants)
        for trial, taken in rounds.items():
            trial.samples |= dict(enumerate(taken, self._round))
            if taken[-1].status not in ANSWERED:
                trial.fail(taken[-1])
        self._round += max(map(len, rounds.values()), default=0)
