"""Measuring one case: warm-up, interleaved samples, peak memory, and the rows they make."""

import math
import random
import re
import statistics
from dataclasses import dataclass, field

from solverlab.solvers.interface import ANSWERED
from solverlab.solvers.registry import task_named

from .. import machine, text
from ..store.row import Row
from ..worker.pool import WorkerPool
from ..worker.protocol import Outcome
from .agreement import settle
from .rivals import Contest, Rival

SAMPLE_SECONDS = 0.01  # a sample repeats a quick solve until this much has passed
MOST_SAMPLES = 12  # of a solver on an instance, over all seeds
FEWEST_SAMPLES = 3
SAMPLING_SECONDS = 1.0  # slow solves get as many samples as fit in this, or the fewest
LONG_SECONDS = 2.0  # a first solve this long is a sample too: warming up is lost in it
REMEMBERING_FACTOR = 20
REMEMBERING_SECONDS = 2e-4  # a quicker first solve may differ that much through cold caches alone
MAX_MESSAGE_LENGTH = 300


@dataclass
class Measured:
    rows: list[Row] = field(default_factory=list)
    pictures: dict[str, str] = field(default_factory=dict)  # by solver


@dataclass
class _Trial:
    """One solver on one seed."""

    entrant: Rival
    seed: int
    first: Outcome
    samples: list[Outcome] = field(default_factory=list)
    failure: Outcome | None = None

    @property
    def outcomes(self) -> list[Outcome]:
        return [self.failure] if self.failure else self.samples


def measure(pool: WorkerPool, contest: Contest) -> Measured:
    trials: list[_Trial] = []
    peaks: dict[Rival, int | None] = {}
    rivals = list(contest.entrants)
    for seed in contest.seeds:
        pool.choose_core()
        random.shuffle(rivals)
        round_ = [_warm_up(pool, contest, entrant, seed) for entrant in rivals]
        _interleave(pool, contest, round_)
        for trial in round_:
            if trial.entrant not in peaks and not trial.failure:
                peaks[trial.entrant] = _peak_bytes(pool, contest, trial)
                _learn(pool, contest, trial)
        trials += round_
        rivals = [trial.entrant for trial in round_ if _deserves_another_seed(contest, trial)]
    settle(pool, contest, [(t.entrant, t.seed, o) for t in trials for o in t.outcomes])
    trials.sort(key=lambda trial: contest.entrants.index(trial.entrant))
    rows = [
        row for trial in trials for row in _rows(pool, contest, trial, peaks.get(trial.entrant))
    ]
    for row in rows:
        row.case_rows = len(rows)
    return Measured(rows, {t.entrant.label: t.first.picture for t in trials if t.first.picture})


def _solve(
    pool: WorkerPool, contest: Contest, entrant: Rival, seed: int, **options: object
) -> Outcome:
    return pool.solve(entrant, contest.case.settings, contest.case.keys, seed, **options)


def _warm_up(pool: WorkerPool, contest: Contest, entrant: Rival, seed: int) -> _Trial:
    """The first solve compiles what it needs, and shows whether samples are worth taking."""
    first = _solve(pool, contest, entrant, seed, picture=seed == contest.seeds[0])
    trial = _Trial(entrant, seed, first)
    if first.status == "gave-up":  # its time counts too, so it is taken warm
        trial.failure = (
            first if first.seconds >= LONG_SECONDS else _solve(pool, contest, entrant, seed)
        )
    elif first.status not in ANSWERED:
        trial.failure = first
    elif first.seconds >= LONG_SECONDS:
        trial.samples.append(first)
    return trial


def _interleave(pool: WorkerPool, contest: Contest, trials: list[_Trial]) -> None:
    """Take the rivals' samples in rounds of random order, so that noise hits all alike."""
    while waiting := [t for t in trials if not t.failure and len(t.samples) < _wanted(contest, t)]:
        for trial in random.sample(waiting, len(waiting)):
            outcome = _solve(pool, contest, trial.entrant, trial.seed, min_seconds=SAMPLE_SECONDS)
            if outcome.status in ANSWERED:
                trial.samples.append(outcome)
            else:
                trial.failure = outcome


def _wanted(contest: Contest, trial: _Trial) -> int:
    if contest.case.settings.samples or not trial.samples:
        return contest.case.settings.samples or 1
    latest = trial.samples[-1]
    fit = SAMPLING_SECONDS / max(latest.seconds + latest.setup_seconds, SAMPLE_SECONDS)
    return math.ceil(min(MOST_SAMPLES, max(FEWEST_SAMPLES, fit)) / len(contest.seeds))


def _deserves_another_seed(contest: Contest, trial: _Trial) -> bool:
    """A failure is not paid for twice, unless another seed could turn out otherwise."""
    if trial.failure is None:
        return True
    if trial.failure.status == "gave-up":
        return contest.case.random or trial.entrant.random or trial.entrant.source.is_users
    chance = trial.entrant.random or (contest.case.random and not trial.entrant.source.is_users)
    return chance and trial.failure.status in ("timeout", "memory")


def _peak_bytes(pool: WorkerPool, contest: Contest, trial: _Trial) -> int | None:
    if trial.entrant.source.library:
        return None  # tracing is blind to other libraries' allocators
    traced = _solve(pool, contest, trial.entrant, trial.seed, trace=True)
    peak = traced.peak_bytes if traced.status in ANSWERED else None
    if peak and peak > (limit := contest.case.settings.memory_bytes):  # too brief for the watch
        message = f"it took {text.byte_count(peak)} of the {text.byte_count(limit)} allowed"
        trial.failure = Outcome(status="memory", message=message)
    return peak


def _learn(pool: WorkerPool, contest: Contest, trial: _Trial) -> None:
    """What the first solve cost beyond a repeat is warm-up, or else a sign of kept answers."""
    entrant, first = trial.entrant, trial.first
    repeat_seconds = statistics.median(sample.seconds for sample in trial.samples)
    extra = first.setup_seconds - min(sample.setup_seconds for sample in trial.samples)
    unproven = entrant.source.is_users and entrant not in pool.remembering
    suspect = unproven and _implausible(first, repeat_seconds)
    if suspect and _implausible(_anew(pool, contest, trial), repeat_seconds):
        pool.remembering.add(entrant)
    if entrant not in pool.remembering and first.seconds > 2 * repeat_seconds:
        extra += first.seconds - repeat_seconds
    if first is trial.samples[0] and len(trial.samples) == 1:
        extra = 0.0 if entrant.source.library else first.setup_seconds
    pool.warmup_seconds[entrant] = max(pool.warmup_seconds[entrant], extra)


def _implausible(first: Outcome, repeat_seconds: float) -> bool:
    slow = first.seconds > max(REMEMBERING_SECONDS, REMEMBERING_FACTOR * repeat_seconds)
    return slow and first.status in ANSWERED


def _anew(pool: WorkerPool, contest: Contest, trial: _Trial) -> Outcome:
    """The first solve again, in a fresh worker that has warmed up on other instances."""
    task = task_named(trial.entrant.task)
    pool.start(trial.entrant.source)
    for keys in task.examples:
        if task.from_keys(keys).name != contest.case.instance:
            pool.solve(trial.entrant, contest.case.settings, keys, trial.seed)
    return _solve(pool, contest, trial.entrant, trial.seed)


def _rows(pool: WorkerPool, contest: Contest, trial: _Trial, peak_bytes: int | None) -> list[Row]:
    case, entrant = contest.case, trial.entrant
    if trial.failure and not entrant.source.library:
        pool.warmup_seconds[entrant] = max(pool.warmup_seconds[entrant], trial.first.setup_seconds)
    rows = []
    for index, outcome in enumerate(trial.outcomes):
        was_timed = outcome.status in (*ANSWERED, "gave-up")
        rows.append(
            Row(
                race=case.settings.race,
                case=case.number,
                task=entrant.task,
                instance=case.instance,
                size=case.size,
                keys=case.normal_keys,
                solver=entrant.label,
                seed=trial.seed,
                sample=index,
                status=outcome.status,
                seconds=outcome.seconds if was_timed else None,
                iterations=outcome.iterations if was_timed else None,
                nodes=outcome.nodes,
                peak_bytes=peak_bytes,
                warmup_seconds=pool.warmup_seconds[entrant],
                time_limit=case.settings.time_limit,
                threads=case.normal_keys.get("threads", 1),
                answer=outcome.answer,
                verified=outcome.verified,
                remembers=entrant in pool.remembering,
                message=tidy(outcome.message),
                figures=outcome.figures,
                **machine.facts(),
            )
        )
    return rows


def tidy(message: str) -> str:
    """A message fit for a shared file: one short line, with files named but not their folders."""
    without_folders = re.sub(r"(?<![\w.<-])(?:[A-Z]:)?(?:[/\\][\w.@~-]+)+[/\\]", "", message[:2000])
    return text.one_line(without_folders)[:MAX_MESSAGE_LENGTH]
