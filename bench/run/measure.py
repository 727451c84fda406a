"""Measuring one case: warm-up, interleaved samples, peak memory, and the rows they make."""

import random
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from solverlab.solvers.interface import ANSWERED

from .. import text
from ..sampling.cores import free_core
from ..sampling.turns import take_turns
from ..store.row import Row
from ..worker.pool import WorkerPool
from ..worker.protocol import Outcome
from .agreement import settle
from .first_solve import Learnt, learn
from .rivals import Contest, Rival
from .rows import rows_of
from .trial import Trial

SAMPLE_SECONDS = 0.01  # a sample repeats a quick solve until this much has passed
MOST_SAMPLES = 12  # of a solver on an instance, over all seeds
FEWEST_SAMPLES = 3
SAMPLING_SECONDS = 1.0  # slow solves get as many samples as fit in this, or the fewest
LONG_SECONDS = 2.0  # a first solve this long is a sample too: warming up is lost in it

_learnt = weakref.WeakKeyDictionary[WorkerPool, Learnt]()


@dataclass
class Measured:
    rows: list[Row] = field(default_factory=list)
    pictures: dict[str, str] = field(default_factory=dict)  # by solver


def measure(pool: WorkerPool, contest: Contest) -> Measured:
    learnt = _learnt.setdefault(pool, Learnt())
    trials: list[Trial] = []
    peaks: dict[Rival, int | None] = {}
    rivals = list(contest.rivals)
    for seed in contest.seeds:
        core = free_core() if pool.jobs == 1 else None
        random.shuffle(rivals)
        fresh = [_warm_up(Trial(pool, contest, rival, seed, core)) for rival in rivals]
        _sample([trial for trial in fresh if not trial.failure])
        for trial in fresh:
            if trial.rival not in peaks and not trial.failure:
                peaks[trial.rival] = _peak_bytes(trial)
                learn(learnt, trial)
            if trial.failure and not trial.rival.source.library:
                learnt.note_warm_up(trial.rival, trial.first.setup_seconds)
        trials += fresh
        rivals = [trial.rival for trial in fresh if _deserves_another_seed(contest, trial)]
    settle(pool, contest, [(t.rival, t.seed, o) for t in trials for o in t.outcomes])
    rows = []
    for trial in sorted(trials, key=lambda trial: contest.rivals.index(trial.rival)):
        rival = trial.rival
        rows += rows_of(
            trial, peaks.get(rival), learnt.warmup_seconds[rival], rival in learnt.remembering
        )
    for row in rows:
        row.case_rows = len(rows)
    return Measured(rows, {t.rival.label: t.first.picture for t in trials if t.first.picture})


def _warm_up(trial: Trial) -> Trial:
    """The first solve compiles what it needs, and shows whether samples are worth taking."""
    trial.first = first = trial.solve(picture=trial.seed == trial.contest.seeds[0])
    if first.status == "gave-up":  # its time counts too, so it is taken warm
        trial.failure = first if first.seconds >= LONG_SECONDS else trial.solve()
    elif first.status not in ANSWERED:
        trial.failure = first
    elif first.seconds >= LONG_SECONDS:
        trial.samples.append(first)
    return trial


def _sample(trials: list[Trial]) -> None:
    for trial, taken in take_turns(
        trials, lambda t: t.solve(min_seconds=SAMPLE_SECONDS), _wanted
    ).items():
        trial.samples += taken
        trial.failure = next((each for each in taken if each.status not in ANSWERED), None)


def _wanted(trial: Trial, taken: Mapping[Trial, Sequence[Outcome]]) -> bool:
    samples, asked = [*trial.samples, *taken[trial]], trial.contest.case.settings.samples
    if asked or not samples:
        return len(samples) < (asked or 1)
    fit = SAMPLING_SECONDS / max(samples[-1].seconds + samples[-1].setup_seconds, SAMPLE_SECONDS)
    return len(samples) < min(MOST_SAMPLES, max(FEWEST_SAMPLES, fit)) / len(trial.contest.seeds)


def _deserves_another_seed(contest: Contest, trial: Trial) -> bool:
    """A failure is not paid for twice, unless another seed could turn out otherwise."""
    if trial.failure is None:
        return True
    if trial.failure.status == "gave-up":
        return contest.case.random or trial.rival.random or trial.rival.source.is_users
    chance = trial.rival.random or (contest.case.random and not trial.rival.source.is_users)
    return chance and trial.failure.status in ("timeout", "memory")


def _peak_bytes(trial: Trial) -> int | None:
    if trial.rival.source.library:
        return None  # tracing is blind to other libraries' allocators
    traced = trial.solve(trace=True)
    peak = traced.peak_bytes if traced.status in ANSWERED else None
    if peak and peak > (
        limit := trial.contest.case.settings.memory_bytes
    ):  # too brief for the watch
        message = f"it took {text.byte_count(peak)} of the {text.byte_count(limit)} allowed"
        trial.failure = Outcome(status="memory", message=message)
    return peak
