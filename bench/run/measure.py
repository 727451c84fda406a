"""Measuring cases for a report: which seeds in which workers, and how many samples."""

import itertools
import math
import statistics
import time
import weakref
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from solverlab.solvers.interface import ANSWERED

from .. import machine, text
from ..analysis import comparison, luck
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

MOST_SEEDS = 48  # where luck could explain a lead in cost; they are doubled up to this
SEEDS_WALL_SECONDS = 30.0  # for those past the fewest that can decide

SLOW_SECONDS = 0.5  # from here on, one way of seeing the peak is enough if it sees any
COLD_SECONDS = 0.005  # what loading kernels, or any start, leaves on a first solve


@dataclass
class Measured:
    rows: list[Row] = field(default_factory=list)
    pictures: dict[str, str] = field(default_factory=dict)  # by solver
    answers: list[tuple[Row, str]] = field(default_factory=list)  # each rival's best, as JSON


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
        if contest.case.has_cost:  # a first call that uses up a long limit is a sample too
            limit = contest.case.settings.time_limit
            self.long_seconds = min(LONG_SECONDS, max(limit, SLOW_SECONDS))
        self.seeds = [*contest.seeds]
        self.trials: dict[Rival, list[Trial]] = {rival: [] for rival in contest.rivals}
        self.peaks: dict[Rival, int | None] = {}
        self.calling_lab: set[Rival] = set()
        self._sets: dict[tuple[int, int], int] = {}  # their numbers, by hash seed and copy

    def visits(self) -> Iterator[Visit]:
        groups, asked = _by_worker(self.seeds), self.contest.case.settings.samples
        copies = math.ceil(FEWEST_SETS / len(groups)) if len(self.trials) > 1 else 1
        copies = max(1, min(copies, asked // SAMPLES_WORTH_A_SET)) if asked else copies
        parts = copies * len(self.contest.seeds)
        quota = Quota(FEWEST_SAMPLES / parts, MOST_SAMPLES / parts, SAMPLING_SECONDS / parts)
        for copy, seeds in itertools.product(range(copies), groups):
            share = len(range(copy, asked or 0, copies))
            yield from self._visit([*self.trials], seeds, copy, Quota(share, 0) if asked else quota)
        if self.contest.case.has_cost and not self.contest.case.settings.seeds:
            yield from self._more_seeds(Quota(asked or 1, 0))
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

    def _more_seeds(self, quota: Quota) -> Iterator[Visit]:
        """Until luck cannot explain the order of the cheapest. All take part, since a mean cost
        depends on the seeds."""
        ends_at, pace = time.monotonic() + SEEDS_WALL_SECONDS, 1e-9
        while (count := len(self.seeds)) < MOST_SEEDS and self._could_be_luck():
            began = time.monotonic()
            more = min(count, MOST_SEEDS - count, int((ends_at - began) / pace))
            if more < count / 3:
                return
            self.seeds += range(count, count + more)
            for seeds in _by_worker(self.seeds[count:]):
                yield from self._visit([*self.trials], seeds, 0, quota)
            pace = max(time.monotonic() - began, 1e-9) / more

    def _could_be_luck(self) -> bool:
        costs = {
            rival: own
            for rival in self.trials
            if rival not in self.unranked and (own := self._costs(rival))
        }
        top = sorted(costs, key=lambda r: (-len(costs[r]), statistics.mean(costs[r].values())))
        if len(top := top[:CLOSE_PLACES]) < 2:
            return False
        table = np.array([[costs[rival].get(seed, np.nan) for rival in top] for seed in self.seeds])
        varies = [r.random or self._varies(r) or len({*costs[r].values()}) > 1 for r in top]
        draws, scale = np.arange(len(table)), np.nanmax(abs(table)) or 1
        found = luck.leads(table / scale, draws * 0, draws, np.array([varies]))
        differ = (abs(np.diff(table / scale)) > luck.EQUAL).any(axis=0)
        return bool((differ & ~found.clear.diagonal(1)).any())

    def _costs(self, rival: Rival) -> dict[int, float]:
        """The mean on each seed that it answered."""
        found: defaultdict[int, list[float]] = defaultdict(list)
        for trial in (trial for trial in self.trials[rival] if not trial.failure):
            found[trial.seed] += [o.figures.get("cost", 0) for o in trial.samples.values()]
        return {seed: statistics.fmean(costs) for seed, costs in found.items()}

    def _varies(self, rival: Rival) -> bool:
        """Does the seed change its input, or a repeat its cost?"""
        seen = [(t.seed, o) for t in self.trials[rival] for o in t.outcomes if o.curve]
        costs = {(seed, f"{outcome.figures['cost']:.10g}") for seed, outcome in seen}
        return any(outcome.input_varies for _, outcome in seen) or len(costs) > len(dict(costs))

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
        cost = {rival: float(f"{sum(self._costs(rival).values()):.10g}") for rival in sound}
        top = sorted(times, key=lambda rival: (cost[rival], seconds[rival]))[:CLOSE_PLACES]
        close = [
            (a, b)
            for a, b in itertools.combinations(top, 2)
            if cost[a] == cost[b]
            and seconds[b] > CALL_SECONDS
            and not (sound[a][0].first.at_limit and sound[b][0].first.at_limit)
            and comparison.is_close(times[a], times[b])
        ]
        return list(dict.fromkeys(itertools.chain(*close)))

    def examine(self, trial: Trial) -> None:
        """Once for each rival: its peak memory, and why its first solve took longer."""
        if (rival := trial.rival) in self.peaks or any(o.was_killed for o in trial.outcomes):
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
            rows = [*self._rows(rival, by_cpu)]
            measured.rows += [row for row, _ in rows]
            if answers := [(r, o.full_answer) for r, o in rows if r.curve and o.full_answer]:
                measured.answers.append(min(answers, key=lambda each: each[0].figures["cost"]))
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

    def _rows(self, rival: Rival, by_cpu: bool) -> Iterator[tuple[Row, Outcome]]:
        """By seed: each sample with its number and its round, or one failure in place of them."""
        case, own, remembers = self.contest.case, self.trials[rival], self._remembers(rival)
        varies = self._varies(rival)
        unwarmed = [t.first.setup_seconds for t in own if t.failure and not rival.source.library]
        for seed in dict.fromkeys(trial.seed for trial in sorted(own, key=self._place_of)):
            trials = [trial for trial in own if trial.seed == seed]
            failures = [(trial, None, trial.failure) for trial in trials if trial.failure]
            samples = [(trial, *sample) for trial in trials for sample in trial.samples.items()]
            for index, (trial, round_, outcome) in enumerate(failures[:1] or samples):
                was_timed = outcome.status in FINISHED
                seconds = outcome.cpu_seconds if by_cpu and not failures else outcome.seconds
                row = Row(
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
                    varies=varies,
                    curve=outcome.curve or None if outcome.status == "solved" else None,
                    **machine.facts(rival.source.python),
                )
                yield row, outcome

    def _place_of(self, trial: Trial) -> int:
        return self.seeds.index(trial.seed)


def _by_worker(seeds: list[int]) -> list[list[int]]:
    """Those that can share one."""
    by_hash = defaultdict(list)
    for seed in seeds:
        by_hash[seed % HASH_SEEDS].append(seed)
    return list(by_hash.values())
