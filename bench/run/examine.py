"""What is found out once about each rival on a case, besides its times."""

import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from solverlab.solvers.interface import ANSWERED

from .. import text
from ..sampling import memory, remembering
from ..sampling.turns import take_turns
from ..worker.protocol import Outcome
from ..worker.source import Source
from .rivals import Rival
from .trial import Trial

SLOW_SECONDS = 0.5  # from here on, one way of seeing the peak is enough if it sees any
COLD_SECONDS = 0.005  # what loading kernels, or any start, leaves on a first solve


@dataclass
class Learnt:
    """What a job learns about solvers from case to case."""

    warmup_seconds: defaultdict[Rival, float] = field(default_factory=lambda: defaultdict(float))
    remembering: set[Rival] = field(default_factory=set)
    cleared: set[Rival] = field(default_factory=set)  # of a suspicion of remembering
    hosts: dict[Source, Rival] = field(default_factory=dict)  # who has a source's plain worker

    def note_warm_up(self, rival: Rival, seconds: float) -> None:
        self.warmup_seconds[rival] = max(self.warmup_seconds[rival], seconds)


@dataclass(frozen=True)
class Traits:
    peak_bytes: int | None = None
    calls_lab: bool = False


def examine(trials: list[Trial], learnt: Learnt) -> dict[Rival, Traits]:
    """The trials have their samples, and their workers are warm."""
    ways = {trial: _ways(trial) for trial in trials}

    def wanted(trial: Trial, taken: Mapping[Trial, Sequence[Outcome]]) -> bool:
        seen = memory.highest(taken[trial]) or 0
        is_large = seen >= memory.ENOUGH_BYTES and not _is_ours(trial)  # ours may reserve more
        has_enough = is_large or (seen and _is_slow(trial))
        return bool(ways[trial]) and not has_enough

    found = {}
    for trial, solves in take_turns(
        trials, lambda t: t.solve(trace=ways[t].pop(0)), wanted
    ).items():
        peak, limit = memory.highest(solves), trial.request["memory_bytes"]
        found[trial.rival] = Traits(
            peak or None if trial.source.program else peak, solves[0].calls_lab
        )
        if solves[0].status == "memory":
            trial.failure = Outcome(status="memory", message=solves[0].message)
        elif peak and peak > limit:  # too brief for the watch
            message = f"it took {text.byte_count(peak)} of the {text.byte_count(limit)} allowed"
            trial.failure = Outcome(status="memory", message=message)
        else:
            _explain_first_solve(trial, solves, learnt)
    return found


def _ways(trial: Trial) -> list[str]:
    if trial.source.program:  # tracing would see only the lab at work around it
        return ["resident"]
    return ["traced"] if _is_ours(trial) and _is_slow(trial) else list(memory.WAYS)


def _is_ours(trial: Trial) -> bool:
    return not (trial.source.is_users or trial.source.library)


def _is_slow(trial: Trial) -> bool:
    return min(sample.seconds for sample in trial.samples.values()) > SLOW_SECONDS


def _explain_first_solve(trial: Trial, untimed: list[Outcome], learnt: Learnt) -> None:
    """What it cost beyond a repeat is warm-up, or else a sign of kept answers."""
    rival, first = trial.rival, trial.first
    repeats = [sample for sample in trial.samples.values() if sample is not first]
    seen = repeats or [each for each in untimed if each.status in ANSWERED] or [first]
    repeat_seconds = statistics.median(each.seconds for each in seen)
    # A fresh worker is dear, so a start that is known to be cold is allowed for.
    is_cold = rival in learnt.cleared or (_is_ours(trial) and first.setup_seconds > 0)
    beyond = replace(first, seconds=first.seconds - COLD_SECONDS * is_cold)
    if rival not in learnt.remembering and remembering.is_suspect(beyond, repeat_seconds):
        spare = replace(trial.source, copy=-1)
        kept = remembering.remembers(trial.pool, spare, trial.request, first, repeat_seconds)
        (learnt.remembering if kept else learnt.cleared).add(rival)
    extra = first.setup_seconds - min((each.setup_seconds for each in repeats), default=0.0)
    if rival not in learnt.remembering and first.seconds > 2 * repeat_seconds:
        extra += first.seconds - repeat_seconds
    if repeats or not rival.source.library:  # a peer's set-up is mostly its input, every time
        learnt.note_warm_up(rival, extra)
