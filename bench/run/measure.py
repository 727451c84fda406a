"""Measuring cases for a report: which seeds in which workers, and how many samples."""

import itertools
import math
import statistics
import time
import weakref
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from solverlab.solvers.interface import ANSWERED

from .. import machine, text
from ..analysis import comparison
from ..sampling import remembering
from ..sampling.outcome import FINISHED, Outcome
from ..sampling.pool import WorkerPool
from ..sampling.sampler import (
    ENOUGH_BYTES,
    PEAK_INSTRUMENTS,
    Quota,
    Race,
    Sampler,
    Trial,
    Visit,
    highest_peak,
    times_of,
)
from ..sampling.sessions import Sessions
from ..sampling.source import HASH_SEEDS, Source
from ..store.row import Row
from .agreement import settle
from .rivals import Contest, Rival

MOST_SAMPLES = 12  # of a solver on an instance, over all seeds, unless its race is close
FEWEST_SAMPLES = 3
SAMPLING_SECONDS = 1.0  # slow solves get as many samples as fit in this, or the fewest
LONG_SECONDS = 2.0  # warming up is lost in a first solve this long
FEWEST_SETS, MOST_SETS = 3, 16  # of workers, for rivals
SAMPLES_WORTH_A_SET = 5  # where a suite asks for a number

CLOSE_PLACES = 4  # a close race further down is left a tie
CLOSE_QUOTA = Quota(fewest=1, most=16, seconds=0.2)
CLOSE_SECONDS = 3.0  # of solving, for each rival in all further sets
CLOSE_WALL_SECONDS = 60.0  # for all further sets, whose workers may be slow to start
CALL_SECONDS = 2e-6  # rivals this quick differ by their calls, not by their work

SLOW_SECONDS = 0.5  # from here on, one way of seeing the peak is enough if it sees any
COLD_SECONDS = 0.005  # what loading kernels, or any start, leaves on a first solve


@dataclass
class Measured:
    rows: list[Row] = field(default_factory=list)
    pictures: dict[str, str] = field(default_factory=dict)  # by solver


@dataclass
class _Learnt:
    """What a job learns about solvers from case to case."""

    warmup_seconds: defaultdict[Rival, float] = field(default_factory=lambda: defaultdict(float))
    remembering: set[Rival] = field(default_factory=set)
    cleared: set[Rival] = field(default_factory=set)  # of a suspicion of remembering
    hosts: dict[Source, Rival] = field(default_factory=dict)  # who has a source's plain worker


_learnt = weakref.WeakKeyDictionary[WorkerPool, _Learnt]()


def measure(
    pool: WorkerPool, contests: Sequence[Contest], sessions: Sessions | None = None
) -> list[Measured]:
    sampler = Sampler(pool, sessions or Sessions(pool, apart=True))
    races = [CaseRace(sampler, contest) for contest in contests]
    sampler.run(races)
    return [race.measured() for race in races]


class CaseRace(Race):
    """The rules of `bench`. `race` overrides those that it must, in one_line.py."""

    close_quota = CLOSE_QUOTA

    def __init__(self, sampler: Sampler, contest: Contest) -> None:
        learnt = _learnt.setdefault(sampler.pool, _Learnt())
        self.sampler, self.contest, self.learnt = sampler, contest, learnt
        self.long_seconds, self.unranked = LONG_SECONDS, learnt.remembering
        self.trials: dict[Rival, list[Trial]] = {rival: [] for rival in contest.rivals}
        self.peaks: dict[Rival, int | None] = {}
        self.calling_lab: set[Rival] = set()
        self._sets: dict[tuple[int, int], int] = {}  # their numbers, by hash seed and copy

    def visits(self) -> Iterator[Visit]:
        by_hash = defaultdict(list)  # the seeds that can share a worker
        for seed in self.contest.seeds:
            by_hash[seed % HASH_SEEDS].append(seed)
        groups, asked = list(by_hash.values()), self.contest.case.settings.samples
        copies = math.ceil(FEWEST_SETS / len(groups)) if len(self.trials) > 1 else 1
        copies = max(1, min(copies, asked // SAMPLES_WORTH_A_SET)) if asked else copies
        parts = copies * len(self.contest.seeds)
        quota = Quota(FEWEST_SAMPLES / parts, MOST_SAMPLES / parts, SAMPLING_SECONDS / parts)
        for copy, seeds in itertools.product(range(copies), groups):
            share = len(range(copy, asked or 0, copies))
            yield from self._visit([*self.trials], seeds, copy, Quota(share, 0) if asked else quota)
        spent: defaultdict[Rival, float] = defaultdict(float)
        ends_at = self._deadline()
        for copy, seeds in itertools.product(range(copies, 0 if asked else MOST_SETS), groups):
            able = [rival for rival in self._too_close() if spent[rival] < CLOSE_SECONDS]
            if len(able) < 2 or len(self._sets) >= MOST_SETS or time.monotonic() > ends_at:
                return
            yield from self._visit(able, [seeds[copy % len(seeds)]], copy, self.close_quota)
            for rival in able:
                outcomes = {id(each): each for each in self.trials[rival][-1].outcomes}.values()
                spent[rival] += sum((o.seconds + o.setup_seconds) * o.iterations for o in outcomes)

    def _deadline(self) -> float:
        """For the further sets of a close race, which are about to begin."""
        return time.monotonic() + CLOSE_WALL_SECONDS

    def _visit(
        self, rivals: list[Rival], seeds: list[int], copy: int, quota: Quota
    ) -> Iterator[Visit]:
        hash_seed = seeds[0] % HASH_SEEDS
        worker = self._sets.setdefault((hash_seed, copy), len(self._sets))
        trials = [
            Trial(
                rival,
                self._source(rival, hash_seed, copy),
                self.contest.request(rival),
                seed,
                worker,
            )
            for rival, seed in itertools.product(rivals, seeds)
        ]
        visit = Visit([trial for trial in trials if self.goes_on(trial, [])], quota)
        visit.first = {"picture": seeds[0]} if not worker else {}
        yield visit
        for trial in visit.trials:
            self.trials[trial.rival].append(trial)

    def _source(self, rival: Rival, hash_seed: int, copy: int) -> Source:
        """A user's solver has workers to itself, so no neighbour's garbage or cache reaches it."""
        hosts = self.learnt.hosts
        is_guest = rival.source.is_users and hosts.setdefault(rival.source, rival) != rival
        tenant = f"{rival.task}/{rival.label}" if is_guest else ""
        return replace(rival.source, hash_seed=hash_seed, copy=copy, tenant=tenant)

    def goes_on(self, trial: Trial, failed: list[Trial]) -> bool:
        """A failure is not paid for twice, unless another seed could turn out otherwise."""
        rival, is_random = trial.rival, self.contest.case.random
        excused = {"gave-up"} if is_random or rival.random or rival.source.is_users else set()
        if rival.random or (is_random and not rival.source.is_users):
            excused |= {"timeout", "memory"}
        return all(
            each.seed != trial.seed and each.failure.status in excused
            for each in (*self.trials[rival], *failed)
            if each.failure and each.rival == rival
        )

    def _too_close(self) -> list[Rival]:
        """The rivals near the top whose order more samples could settle."""
        sound = {
            rival: own
            for rival, own in self.trials.items()
            if rival not in self.unranked and not any(trial.failure for trial in own)
        }
        times = dict(zip(sound, times_of([*sound.values()])[0], strict=True))
        seconds = {rival: statistics.median(own.values()) for rival, own in times.items()}
        # Where rivals rank by cost, time only parts those that tie on it.
        cost = {
            rival: sum({t.seed: t.first.figures.get("cost", 0) for t in own}.values())
            for rival, own in sound.items()
        }
        top = sorted(times, key=lambda rival: (cost[rival], seconds[rival]))[:CLOSE_PLACES]
        close = [
            (a, b)
            for a, b in itertools.combinations(top, 2)
            if cost[a] == cost[b]
            and seconds[b] > CALL_SECONDS
            and comparison.is_close(times[a], times[b])
        ]
        return list(dict.fromkeys(itertools.chain(*close)))

    def examine(self, trial: Trial) -> None:
        """Once for each rival: its peak memory, and why its first solve took longer."""
        if (rival := trial.rival) in self.peaks:
            return
        source, is_slow = trial.source, min(o.seconds for o in trial.outcomes) > SLOW_SECONDS
        instruments = ["traced"] if source.is_built_in and is_slow else PEAK_INSTRUMENTS
        enough = 1 if is_slow else math.inf if source.is_built_in else ENOUGH_BYTES  # ours reserve
        # Around a program, tracing would see only the lab at work.
        seen = self.sampler.peaks(trial, ["resident"] if source.program else instruments, enough)
        peak, limit = highest_peak(seen), trial.request["memory_bytes"]
        self.peaks[rival] = peak or None if source.program else peak
        self.calling_lab |= {rival for outcome in seen if outcome.calls_lab}
        if seen and seen[0].status == "memory":
            trial.failure = Outcome(status="memory", message=seen[0].message)
        elif peak and peak > limit:  # too brief for the watch
            message = f"it took {text.byte_count(peak)} of the {text.byte_count(limit)} allowed"
            trial.failure = Outcome(status="memory", message=message)
        else:
            self._explain_first_solve(trial, seen)

    def _explain_first_solve(self, trial: Trial, untimed: list[Outcome]) -> None:
        """What it cost beyond a repeat is warm-up, or else a sign of kept answers."""
        rival, first, learnt = trial.rival, trial.first, self.learnt
        repeats = [sample for sample in trial.samples.values() if sample is not first]
        seen = repeats or [each for each in untimed if each.status in ANSWERED] or [first]
        repeat_seconds = statistics.median(each.seconds for each in seen)
        # A fresh worker is dear, so a start that is known to be cold is allowed for.
        is_cold = rival in learnt.cleared or (trial.source.is_built_in and first.setup_seconds > 0)
        beyond = replace(first, seconds=first.seconds - COLD_SECONDS * is_cold)
        is_suspect = remembering.is_suspect(beyond, repeat_seconds) and not trial.source.tests
        if is_suspect and rival not in learnt.remembering:
            spare, request = replace(trial.source, copy=-1), trial.request | {"seed": trial.seed}
            kept = remembering.remembers(self.sampler.pool, spare, request, first, repeat_seconds)
            (learnt.remembering if kept else learnt.cleared).add(rival)
        extra = first.setup_seconds - min((each.setup_seconds for each in repeats), default=0.0)
        if rival not in learnt.remembering and first.seconds > 2 * repeat_seconds:
            extra += first.seconds - repeat_seconds
        if repeats or not rival.source.library:  # a peer's set-up is mostly its input, every time
            learnt.warmup_seconds[rival] = max(learnt.warmup_seconds[rival], extra)

    def _settle(self) -> None:
        settle(self.sampler.pool, self.contest, [t for own in self.trials.values() for t in own])

    def measured(self) -> Measured:
        self._settle()
        by_cpu, measured = times_of([*self.trials.values()])[1], Measured()
        for rival, trials in self.trials.items():
            if (
                trials[0].failure
                and trials[0].failure.status == "unsupported"
                and rival.source.tests
            ):
                continue  # it skips
            measured.rows += self._rows(rival, by_cpu)
            if picture := next(filter(None, (t.first.picture for t in trials)), None):
                measured.pictures[rival.label] = picture
        for row in measured.rows:
            row.case_rows = len(measured.rows)
        return measured

    def _remembers(self, rival: Rival) -> bool:
        trials = [trial for trial in self.trials[rival] if rival.source.tests and not trial.failure]
        repeats = [sample.seconds for trial in trials for sample in trial.samples.values()]
        firsts = (trial.first for trial in trials)
        return rival in self.learnt.remembering or (
            len(trials) > 1 and remembering.is_always_suspect(firsts, statistics.median(repeats))
        )

    def _rows(self, rival: Rival, by_cpu: bool) -> Iterator[Row]:
        """By seed: each sample with its number and its round, or one failure in place of them."""
        case, own, remembers = self.contest.case, self.trials[rival], self._remembers(rival)
        unwarmed = [t.first.setup_seconds for t in own if t.failure and not rival.source.library]
        for seed in dict.fromkeys(trial.seed for trial in sorted(own, key=self._place_of)):
            trials = [trial for trial in own if trial.seed == seed]
            failures = [(trial, None, trial.failure) for trial in trials if trial.failure]
            samples = [(trial, *sample) for trial in trials for sample in trial.samples.items()]
            for index, (trial, round_, outcome) in enumerate(failures[:1] or samples):
                was_timed = outcome.status in FINISHED
                seconds = outcome.cpu_seconds if by_cpu and not failures else outcome.seconds
                yield Row(
                    race=case.settings.race,
                    case=case.number,
                    task=rival.task,
                    instance=case.instance,
                    size=case.size,
                    keys=case.normal_keys,
                    solver=rival.label,
                    seed=seed,
                    sample=index,
                    status=outcome.status,
                    seconds=seconds if was_timed else None,
                    iterations=outcome.iterations if was_timed else None,
                    nodes=outcome.nodes,
                    peak_bytes=self.peaks.get(rival),
                    warmup_seconds=max(self.learnt.warmup_seconds[rival], *unwarmed, 0.0),
                    time_limit=case.settings.time_limit,
                    threads=case.normal_keys.get("threads", 1),
                    answer=outcome.answer,
                    verified=outcome.verified,
                    remembers=remembers,
                    message=text.tidy(outcome.message),
                    figures=outcome.figures,
                    params=rival.params,
                    plugin=rival.plugin,
                    submission=rival.submission,
                    calls_lab=rival in self.calling_lab,
                    worker=trial.worker,
                    round=round_,
                    random=rival.random,
                    startup_seconds=outcome.startup_seconds if was_timed else None,
                    unit=rival.unit,
                    description=rival.description,
                    task_description=case.task_description,
                    **machine.facts(rival.source.python),
                )

    def _place_of(self, trial: Trial) -> int:
        return self.contest.seeds.index(trial.seed)
