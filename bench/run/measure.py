"""Measuring one case: its rivals take turns, in one set of workers after another."""

import itertools
import math
import random
import statistics
import weakref
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from solverlab.solvers.interface import ANSWERED

from ..analysis import paired
from ..sampling.cores import free_core
from ..sampling.turns import take_turns
from ..store.row import Row
from ..worker.pool import WorkerPool
from ..worker.protocol import Outcome
from ..worker.source import Source
from .agreement import settle
from .examine import Learnt, Traits, examine
from .rivals import Contest, Rival
from .rows import rows_of
from .trial import Trial

SAMPLE_SECONDS = 0.01  # a sample repeats a quick solve until this much has passed
MOST_SAMPLES = 12  # of a solver on an instance, over all seeds, unless its race is close
FEWEST_SAMPLES = 3
SAMPLING_SECONDS = 1.0  # slow solves get as many samples as fit in this, or the fewest
LONG_SECONDS = 2.0  # a first solve this long is a sample too: warming up is lost in it

HASH_SEEDS = 4  # a process has one for life, so each takes a worker
FEWEST_SETS, MOST_SETS = 3, 16  # of workers, for rivals
CLOSE_PLACES = 4  # a close race further down is left a tie
CLOSE_ROUNDS, CLOSE_SET_SECONDS = 16, 0.2  # in each further set: the most, and the time they get
CLOSE_SECONDS = 3.0  # of solving, for each rival in all further sets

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
        self._asked = contest.case.settings.samples
        self._sets: dict[tuple[int, int], int] = {}  # their numbers, by hash seed and copy
        self._round = 0
        self._shared: Rival | None = None  # it takes part in every batch

    def run(self) -> None:
        seeds = self.contest.seeds
        copies = math.ceil(FEWEST_SETS / len(seeds)) if len(self.contest.rivals) > 1 else 1
        if self._asked:  # a handful is not worth more workers
            copies = max(1, min(copies, self._asked // FEWEST_SETS**2 * 2))
        for copy, seed in itertools.product(range(copies), seeds):
            quota = self._asked and len(range(copy, self._asked, copies))
            rivals = [rival for rival in self.contest.rivals if self._goes_on(rival, seed)]
            self._visit(rivals, seed, copy, _Quota(quota, len(seeds) * copies))
        if not self._asked:
            self._sample_on(copies)

    def _sample_on(self, copies: int) -> None:
        """Further sets of workers for the rivals that are too close to call."""
        spent: defaultdict[Rival, float] = defaultdict(float)
        firsts = {seed % HASH_SEEDS: seed for seed in reversed(self.contest.seeds)}
        by_hash = [[s for s in self.contest.seeds if s % HASH_SEEDS == h] for h in sorted(firsts)]
        for copy, seeds in itertools.product(range(copies, MOST_SETS), by_hash):
            seed = seeds[copy % len(seeds)]
            able = [r for r in self._close() if spent[r] < CLOSE_SECONDS and self._goes_on(r, seed)]
            if len(able) < 2 or len(self._sets) >= MOST_SETS:
                return
            self._visit(able, seed, copy, _Quota(None, 1, CLOSE_ROUNDS, CLOSE_SET_SECONDS, 1))
            for rival in able:
                outcomes = {id(each): each for each in self.trials[rival][-1].outcomes}.values()
                spent[rival] += sum((o.seconds + o.setup_seconds) * o.iterations for o in outcomes)

    def _close(self) -> list[Rival]:
        times = {
            rival: {(t.seed, t.worker, n): o.seconds for t in own for n, o in t.samples.items()}
            for rival, own in self.trials.items()
            if rival not in self.learnt.remembering and not any(t.failure for t in own)
        }
        costs = {rival: self._cost(rival) for rival in times}
        places = sorted(times, key=lambda r: (costs[r], statistics.median(times[r].values())))
        close = [
            pair
            for pair in itertools.combinations(places[:CLOSE_PLACES], 2)
            if costs[pair[0]] == costs[pair[1]] and paired.is_close(times[pair[0]], times[pair[1]])
        ]
        return list(dict.fromkeys(itertools.chain(*close)))

    def _cost(self, rival: Rival) -> float:
        """Where rivals rank by cost, time only parts those that tie on it."""
        return sum({t.seed: t.first.figures.get("cost", 0) for t in self.trials[rival]}.values())

    def _goes_on(self, rival: Rival, seed: int) -> bool:
        """A failure is not paid for twice, unless another seed could turn out otherwise."""
        is_random, is_users = self.contest.case.random, rival.source.is_users
        excused = {"gave-up"} if is_random or rival.random or is_users else set()
        if rival.random or (is_random and not is_users):
            excused |= {"timeout", "memory"}
        failed = (trial for trial in self.trials[rival] if trial.failure)
        return all(t.seed != seed and t.failure and t.failure.status in excused for t in failed)

    def _visit(self, rivals: list[Rival], seed: int, copy: int, quota: "_Quota") -> None:
        """One seed in one set of workers."""
        worker = self._sets.setdefault((seed % HASH_SEEDS, copy), len(self._sets))
        trials = {
            rival: Trial(
                self.pool,
                rival,
                self._source(rival, seed, copy),
                self.contest.request(rival) | {"seed": seed},
                worker,
            )
            for rival in random.sample(rivals, len(rivals))
        }
        shared: list[Trial] = []
        for batch in self._batches(list(trials.values())):
            self.pool.reserve([trial.source for trial in shared + batch])
            core = free_core() if self.pool.jobs == 1 else None
            for trial in shared + batch:
                trial.request["core"] = core
            for trial in batch:
                self._warm_up(trial)
            self._sample([trial for trial in shared + batch if not trial.failure], shared, quota)
            new = [t for t in batch if not t.failure and t.rival not in self.traits]
            self.traits |= examine(new, self.learnt)
            shared = self._to_share([trial for trial in shared + batch if not trial.failure])

    def _source(self, rival: Rival, seed: int, copy: int) -> Source:
        """A user's solver has workers to itself, so no neighbour's garbage or cache reaches it."""
        is_guest = (
            rival.source.is_users and self.learnt.hosts.setdefault(rival.source, rival) != rival
        )
        tenant = f"{rival.task}/{rival.label}" if is_guest else ""
        return replace(rival.source, hash_seed=seed % HASH_SEEDS, copy=copy, tenant=tenant)

    def _batches(self, trials: list[Trial]) -> Iterator[list[Trial]]:
        """As many as the pool holds workers for. The shared rival is in the first."""
        by_source = defaultdict(list)
        for trial in sorted(trials, key=lambda t: (t.rival != self._shared, t.source.is_users)):
            by_source[trial.source].append(trial)
        groups = list(by_source.values())
        count = math.ceil(len(groups) / (self.pool.capacity - 2))  # less the shared, and a spare
        for index in range(count):
            batch = [trial for group in groups[index::count] for trial in group]
            yield random.sample(batch, len(batch))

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

    def _sample(self, trials: list[Trial], shared: list[Trial], quota: "_Quota") -> None:
        unused = {trial for trial in trials if trial.first.seconds >= LONG_SECONDS} - {*shared}

        def sample(trial: Trial) -> Outcome:
            if trial in unused:
                unused.remove(trial)
                return trial.first
            return trial.solve(min_seconds=SAMPLE_SECONDS)

        rounds = take_turns(trials, sample, quota.wants)
        for trial, taken in rounds.items():
            trial.samples |= dict(enumerate(taken, self._round))
            if taken[-1].status not in ANSWERED:
                trial.fail(taken[-1])
        self._round += max(map(len, rounds.values()), default=0)


@dataclass(frozen=True)
class _Quota:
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
