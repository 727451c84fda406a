"""The timed layer: both sides in random order, in one fresh pair of workers after another."""

import math
import random
from collections.abc import Callable, Mapping, Sequence

from ..sampling.cores import on_one_core
from ..sampling.turns import FINISHED, take_turns
from ..worker.pool import WorkerPool
from ..worker.protocol import Outcome
from . import evidence
from .evidence import Judgement, Reading
from .finding import Finding
from .side import Side, fresh_pair

FEWEST_PAIRS = 5  # of workers; a case that is still in doubt gets more, one at a time
ENOUGH_PAIRS = 12
MOST_PAIRS = 16  # for a case that is unsure with its estimate past the threshold
MOST_CONFIRMATIONS = 3  # noise can lift a real 1.5% over a threshold of 2% twice, but seldom more
SAMPLE_SECONDS = 0.002
READING_SECONDS = 0.075  # of samples, for one case in one pair of workers
FEWEST_SAMPLES = 4  # of each side in a reading

Show = Callable[[str, int, int | None], None]


def time_cases(findings: list[Finding], old: Side, new: Side, threshold: float, show: Show) -> None:
    """Give each finding its ratio and, unless it has one, its verdict."""

    def measure(which: list[Finding], confirming: bool) -> dict[Finding, Judgement]:
        doing = "confirming" if confirming else "timing"
        readings: dict[Finding, list[Reading]] = {finding: [] for finding in which}
        judged: dict[Finding, Judgement] = {}
        for pair in range(MOST_PAIRS):
            if not readings:
                break
            with fresh_pair(old, new) as pool:
                for finding in random.sample(list(readings), len(readings)):
                    show(f"{doing} {finding.name}", pair, MOST_PAIRS)
                    if reading := _read(finding, (pool, old, new), pair):
                        readings[finding].append(reading)
                    else:
                        del readings[finding]
            for finding in list(readings) if pair + 1 >= FEWEST_PAIRS else []:
                judged[finding] = found = evidence.judge(
                    readings[finding], threshold, len(findings)
                )
                if finding.verdict or pair + 1 >= _pairs_wanted(found, threshold, confirming):
                    del readings[finding]
        return judged

    latest = measure(findings, confirming=False)
    suspects = [f for f, found in latest.items() if found.verdict == "slower" and not f.verdict]
    unproved = suspects
    for _ in range(MOST_CONFIRMATIONS):
        latest |= measure(unproved, confirming=True)
        unproved = [f for f in unproved if latest[f].marginal and not f.verdict]
    for finding, found in latest.items():
        finding.ratio, finding.low, finding.high = map(math.exp, found.interval)
        finding.decide(found.verdict, _why(found, finding in suspects))


def _pairs_wanted(found: Judgement, threshold: float, confirming: bool) -> int:
    if found.verdict == "unsure":
        return MOST_PAIRS if found.interval.middle > math.log1p(threshold) else ENOUGH_PAIRS
    return ENOUGH_PAIRS if confirming and found.marginal else FEWEST_PAIRS


def _why(found: Judgement, suspected: bool) -> str:
    if found.verdict == "slower":
        return "by wall time, not CPU time: a new wait, or a lost thread" if found.by_wall else ""
    if suspected:
        return "slower at first, but not with new workers"
    return "the interval is too wide" if found.verdict == "unsure" else ""


def _read(finding: Finding, workers: tuple[WorkerPool, Side, Side], pair: int) -> Reading | None:
    """One reading, or None after deciding the case because a solve failed."""
    pool, *sides = workers
    request = finding.case | {"seed": finding.timed_seeds[pair % len(finding.timed_seeds)]}
    warm_ups = [pool.solve(side, request) for side in random.sample(sides, 2)]
    pinned = [] if any(outcome.threaded for outcome in warm_ups) else sides
    request["min_seconds"] = SAMPLE_SECONDS
    with on_one_core([pool.worker(side).usage for side in pinned]):
        taken = take_turns(sides, lambda side: pool.solve(side, request), _wanted)
    for side, (*_, last) in reversed(taken.items()):
        if last.status not in FINISHED:
            note = f"{last.status} on a repeat in {side.name} {last.message}"
            finding.decide("broken" if side is sides[1] else "unsure", note.strip())
            return None
    finding.sampling_seconds += sum(o.cpu_seconds * o.iterations for s in sides for o in taken[s])
    return evidence.read(*([(o.cpu_seconds, o.seconds) for o in taken[side]] for side in sides))


def _wanted(side: Side, taken: Mapping[Side, Sequence[Outcome]]) -> bool:
    samples = [outcome for own in taken.values() for outcome in own]
    # By wall time too, or a solver that sleeps would be sampled for ever.
    batches = (max(each.cpu_seconds, each.seconds / 4) * each.iterations for each in samples)
    spent_seconds = sum(max(seconds, SAMPLE_SECONDS / 2) for seconds in batches)
    short = spent_seconds < READING_SECONDS or len(taken[side]) < FEWEST_SAMPLES
    return short and all(outcome.status in FINISHED for outcome in samples)
