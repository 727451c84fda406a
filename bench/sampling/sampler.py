"""The sampler: it gives rivals turns in one set of fresh workers after another.

A race says who is to meet in the next set, for as long as its comparison is not clear. In a set,
each rival makes a first call, and then all take samples in rounds of random order, so that noise
hits all alike.
"""

import contextlib
import itertools
import math
import random
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import psutil

from solverlab.solvers.interface import ANSWERED

from ..analysis import comparison
from .client import Stuck, Worker
from .outcome import Message, Outcome
from .pool import WorkerPool
from .sessions import Sessions
from .source import Source

PEAK_INSTRUMENTS = ("resident", "traced")
ENOUGH_BYTES = 4 * 2**20  # tracing then adds little, and on a deep stack it takes very long


@dataclass(eq=False)
class Trial:
    """One rival on one seed, in one set of workers."""

    rival: Any
    source: Source
    request: Message
    seed: int
    worker: int  # the set's number
    first: Outcome = field(init=False)
    samples: dict[int, Outcome] = field(default_factory=dict)  # by round
    failure: Outcome | None = None

    @property
    def outcomes(self) -> list[Outcome]:
        """All that claim an answer or a failure, the first call among them."""
        return [self.failure] if self.failure else [self.first, *self.samples.values()]

    @property
    def outcome(self) -> Outcome:
        return self.failure or self.first

    def fail(self, outcome: Outcome) -> None:
        """Take a failure that came after a good first call."""
        if outcome.status == "wrong" and outcome is not self.first:
            was = "gave no answer" if self.first.status == "gave-up" else "was right"
            outcome.message = f"its first solve {was}, but not a repeat: {outcome.message}"
        self.failure = outcome


@dataclass(frozen=True)
class Quota:
    """How many samples a trial takes: as many as fit in `seconds`, within two bounds."""

    fewest: float
    most: float
    seconds: float = 0.0
    sample_seconds: float = 0.01  # a sample repeats a quick call until this much has passed

    def wants(self, taken: Collection[Outcome]) -> bool:
        spent = sum(max(o.seconds + o.setup_seconds, self.sample_seconds) for o in taken)
        fits = len(taken) < self.most and spent < self.seconds
        return (len(taken) < self.fewest or fits) and not any(o.is_last for o in taken)


@dataclass
class Visit:
    """A race's part in one set. Afterwards it holds the trials that took place."""

    trials: list[Trial]
    quota: Quota
    first: Message = field(default_factory=dict)  # added to the request for a first call
    repeat: Message = field(default_factory=dict)  # and to that for a sample


class Race(ABC):
    """Some rivals on one case, with the rules in which the commands differ."""

    timed: Collection[str] = ANSWERED  # the statuses that are worth samples
    long_seconds = math.inf  # a first call this long is a sample too
    unranked: Collection[Hashable] = ()
    shared: Hashable = None  # the rival that takes part in every batch of a large field
    rounds = 0

    @abstractmethod
    def visits(self) -> Iterator[Visit]:
        """Each is asked for when the one before has taken place."""

    @abstractmethod
    def goes_on(self, trial: Trial, failed: list[Trial]) -> bool:
        """Is it worth beginning, after those of this visit that have failed?"""

    @abstractmethod
    def examine(self, trial: Trial) -> None:
        """Find out more than its times, while its worker is warm."""


def times_of(
    fields: Sequence[Sequence[Trial]], first_calls: bool = False, by_cpu: bool | None = None
) -> tuple[list[comparison.Times], bool]:
    """The times of each list of trials, all by one clock; and whether that is CPU time."""
    taken: list[dict[tuple[int, int, int], Outcome]] = [
        {
            (trial.seed, trial.worker, round_): outcome
            for trial in trials
            for round_, outcome in ({0: trial.first} if first_calls else trial.samples).items()
            if not trial.failure
        }
        for trials in fields
    ]
    alike = defaultdict(list)
    for index, own in enumerate(taken):
        for (seed, *_), outcome in own.items():
            alike[index, seed].append((outcome.cpu_seconds, outcome.seconds))
    by_cpu = comparison.clocks_agree(alike.values()) if by_cpu is None else by_cpu
    clock = "cpu_seconds" if by_cpu else "seconds"
    return [{turn: getattr(o, clock) for turn, o in own.items()} for own in taken], by_cpu


@dataclass
class Sampler:
    pool: WorkerPool
    sessions: Sessions
    fresh: bool = False  # do a set's workers end with it? Else later races use them again.
    show: Callable[[Any, int], None] = lambda *_: None  # is told a race, and the set's number
    inspect: Callable[[Source, Worker], None] = lambda *_: None  # a worker that is about to end
    company: int = 0  # how many races took part in the last set

    def run(self, races: Sequence[Race]) -> None:
        plans = {race: race.visits() for race in races}
        for number in itertools.count():
            due = {race: visit for race, plan in plans.items() if (visit := next(plan, None))}
            if not due:
                return
            self.company, planned = len(due), {race: visit.trials for race, visit in due.items()}
            while not self._take_set(due, number):
                for race, visit in due.items():
                    visit.trials = [
                        Trial(t.rival, t.source, t.request, t.seed, t.worker) for t in planned[race]
                    ]

    def call(self, trial: Trial, **options: object) -> Outcome:
        taker = self.sessions if trial.source.tests else self.pool
        return taker.sample(trial.source, trial.request | {"seed": trial.seed} | options)

    def peaks(self, trial: Trial, instruments: Sequence[str], enough: float) -> list[Outcome]:
        """Calls under these instruments, until one has seen `enough` bytes."""
        seen: list[Outcome] = []
        for instrument in instruments:
            if self.pool.has(trial.source) and (highest_peak(seen) or 0) < enough:
                seen.append(self.call(trial, instrument=instrument))
        return seen

    def _take_set(self, due: dict[Race, Visit], number: int) -> bool:
        """False if it has to be taken again, with sessions run in another way."""
        by_source: defaultdict[Source, list[tuple[Race, Trial]]] = defaultdict(list)
        for race, visit in due.items():
            for trial in visit.trials:
                by_source[trial.source].append((race, trial))
            visit.trials = []
        try:
            if self.sessions.apart and any(source.tests for source in by_source):
                for source in random.sample([*by_source], len(by_source)):
                    self._take_session(source, by_source[source], due, number)
            else:
                self._take_together(by_source, due, number)
        except Stuck:
            self.sessions.apart = True
            self.sessions.clear()
            return False
        trials = [trial for visit in due.values() for trial in visit.trials if trial.source.tests]
        for race, visit in due.items():
            self._count_rounds(race, visit)
        return not self.sessions.adapt(
            [(t.source, t.request["test"], t.failure) for t in trials if t.failure]
        )

    def _take_together(
        self, by_source: dict[Source, list[tuple[Race, Trial]]], due: dict[Race, Visit], number: int
    ) -> None:
        waiting = defaultdict(list)
        for source, entries in by_source.items():
            if source.tests:
                self.sessions.plan(source, [trial.request["test"] for _, trial in entries])
            for race, trial in entries:
                waiting[race].append(trial)
        for race, visit in due.items():
            self.show(race, number)
            shared: dict[int, list[Trial]] = {trial.seed: [] for trial in waiting[race]}
            for batch, seed in itertools.product(self._batches(race, waiting[race]), shared):
                trials = [trial for trial in batch if trial.seed == seed]
                alive = self._meet(race, visit, trials, shared[seed])
                self._count_rounds(race, visit)
                shared[seed] = self._to_share(race, alive)
        for source, entries in by_source.items() if self.fresh else ():
            self._end(source, [trial for _, trial in entries])
        if self.fresh:
            self.pool.retire()

    def _take_session(
        self, source: Source, entries: list[tuple[Race, Trial]], due: dict[Race, Visit], number: int
    ) -> None:
        """With no other session alive, so that its samples pair with others' only by number."""
        by_test = {trial.request["test"]: (race, trial) for race, trial in entries}
        self.sessions.plan(source, tests := self.sessions.in_order(source, by_test))
        for race, trial in map(by_test.__getitem__, tests):
            self.show(race, number)
            self._meet(race, due[race], [trial], [])
        self._end(source, [trial for _, trial in entries])

    def _end(self, source: Source, trials: list[Trial]) -> None:
        if self.pool.has(source):
            self.inspect(source, self.pool.worker(source))
        failures = self.sessions.finish(source)[0] if source.tests else {}
        for trial in trials:
            trial.failure = trial.failure or failures.get(trial.request.get("test", ""))

    def _meet(self, race: Race, visit: Visit, new: list[Trial], shared: list[Trial]) -> list[Trial]:
        """Returns those that have not failed."""
        failed = [trial for trial in visit.trials if trial.failure]
        new = [trial for trial in random.sample(new, len(new)) if race.goes_on(trial, failed)]
        if not new:
            return shared
        visit.trials += new
        self.pool.reserve([trial.source for trial in shared + new])
        for trial in new:
            self._first_call(race, visit, trial)
        self._take_turns(race, visit, [t for t in shared + new if not t.failure], new)
        for trial in new:
            if not trial.failure:
                race.examine(trial)
        return [trial for trial in shared + new if not trial.failure]

    def _first_call(self, race: Race, visit: Visit, trial: Trial) -> None:
        """It compiles what it needs, and shows whether samples are worth taking."""
        trial.first = first = self.call(trial, **visit.first)
        if first.status in race.timed:
            return
        trial.failure = first
        if first.status == "gave-up" and first.seconds < race.long_seconds:
            again = self.call(trial)  # its time counts too, so it is taken warm
            trial.fail(first if again.status in ANSWERED else again)

    def _take_turns(self, race: Race, visit: Visit, trials: list[Trial], new: list[Trial]) -> None:
        quota = visit.quota
        taken: dict[Trial, list[Outcome]] = {
            trial: [trial.first]
            * (trial.first.is_last or (trial.first.seconds >= race.long_seconds and trial in new))
            for trial in trials
        }
        options = {"min_seconds": quota.sample_seconds} | visit.repeat
        with contextlib.ExitStack() as pinned:
            is_pinned = self.pool.jobs == 1 and not any(t.first.threaded for t in trials)
            if is_pinned:
                alive = filter(self.pool.has, {trial.source for trial in trials})
                pinned.enter_context(_on_one_core([self.pool.worker(each) for each in alive]))
            while racing := [t for t in trials if not t.failure and quota.wants(taken[t])]:
                for trial in random.sample(racing, len(racing)):
                    outcome = self.call(trial, **options)
                    if outcome.threaded and is_pinned and not outcome.is_last:
                        pinned.close()
                        is_pinned = False
                        outcome = self.call(trial, **options)
                    taken[trial].append(outcome)
                    if outcome.status not in race.timed:
                        trial.fail(outcome)
        for trial, own in taken.items():
            trial.samples |= dict(enumerate(own, race.rounds))

    @staticmethod
    def _count_rounds(race: Race, visit: Visit) -> None:
        race.rounds = max([race.rounds, *(n + 1 for t in visit.trials for n in t.samples)])

    def _batches(self, race: Race, trials: list[Trial]) -> Iterator[list[Trial]]:
        """Each as large as the pool holds workers for. The shared rival is in the first."""
        by_source = defaultdict(list)
        shuffled = random.sample(trials, len(trials))
        for trial in sorted(shuffled, key=lambda t: (t.rival != race.shared, t.source.is_users)):
            by_source[trial.source].append(trial)
        groups, capacity = list(by_source.values()), self.pool.capacity
        count = 1 if len(groups) <= capacity else math.ceil(len(groups) / (capacity - 1))
        for index in range(count):
            yield list(itertools.chain(*groups[index::count]))

    @staticmethod
    def _to_share(race: Race, trials: list[Trial]) -> list[Trial]:
        """The rival through which batches are compared: the same if it can be, else a cheap one."""
        ranked = [trial for trial in trials if trial.rival not in race.unranked]
        ranked.sort(key=lambda t: (t.rival != race.shared, min(o.seconds for o in t.outcomes)))
        race.shared = ranked[0].rival if ranked else None
        return ranked[:1]


def highest_peak(outcomes: Sequence[Outcome]) -> int | None:
    return max((each.peak_bytes or 0 for each in outcomes if each.status in ANSWERED), default=None)


@contextlib.contextmanager
def _on_one_core(workers: list[Worker]) -> Iterator[None]:
    """One core of a shared machine can be a third slower than the next for seconds at a time.
    The one that runs this call is free now."""
    here = psutil.Process()
    if not (hasattr(here, "cpu_affinity") and hasattr(here, "cpu_num")):
        yield
        return

    def pin(cores: list[int]) -> None:
        for worker in workers:
            with contextlib.suppress(psutil.Error, OSError, ValueError):
                worker.process.cpu_affinity(cores)

    pin([here.cpu_num()])
    try:
        yield
    finally:
        pin(here.cpu_affinity())
