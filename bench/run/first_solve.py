"""What a first solve cost beyond a repeat: warm-up, or else a sign of kept answers."""

import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from solverlab.solvers.interface import ANSWERED
from solverlab.solvers.registry import task_named

from ..worker.protocol import Outcome
from .rivals import Rival
from .trial import Trial

REMEMBERING_FACTOR = 20
REMEMBERING_SECONDS = 2e-4  # a quicker first solve may differ that much through cold caches alone


@dataclass
class Learnt:
    """What a job learns about solvers from case to case."""

    warmup_seconds: defaultdict[Rival, float] = field(default_factory=lambda: defaultdict(float))
    remembering: set[Rival] = field(default_factory=set)

    def note_warm_up(self, rival: Rival, seconds: float) -> None:
        self.warmup_seconds[rival] = max(self.warmup_seconds[rival], seconds)


def learn(learnt: Learnt, trial: Trial) -> None:
    rival, first = trial.rival, trial.first
    repeat_seconds = statistics.median(sample.seconds for sample in trial.samples)
    extra = first.setup_seconds - min(sample.setup_seconds for sample in trial.samples)
    unproven = rival.source.is_users and rival not in learnt.remembering
    suspect = unproven and _implausible(first, repeat_seconds)
    if suspect and _implausible(_anew(trial), repeat_seconds):
        learnt.remembering.add(rival)
    if rival not in learnt.remembering and first.seconds > 2 * repeat_seconds:
        extra += first.seconds - repeat_seconds
    if first is trial.samples[0] and len(trial.samples) == 1:
        extra = 0.0 if rival.source.library else first.setup_seconds
    learnt.note_warm_up(rival, extra)


def _implausible(first: Outcome, repeat_seconds: float) -> bool:
    slow = first.seconds > max(REMEMBERING_SECONDS, REMEMBERING_FACTOR * repeat_seconds)
    return slow and first.status in ANSWERED


def _anew(trial: Trial) -> Outcome:
    """The first solve again, in a fresh worker that has warmed up on other instances."""
    task = task_named(trial.rival.task)
    trial.pool.retire(trial.rival.source)
    for keys in task.examples:
        if task.instance(task.from_keys(keys)) != trial.contest.case.instance:
            trial.solve(keys=keys)
    return trial.solve()
