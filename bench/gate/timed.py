"""The timed layer: both sides in random order, in one fresh pair of workers after another."""

import itertools
import math
import random
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..run.schedule import HASH_SEEDS
from ..sampling.cores import on_one_core
from ..sampling.turns import FINISHED, take_turns
from ..worker.pool import WorkerPool
from ..worker.protocol import Outcome
from . import evidence
from .evidence import Judgement, Reading
from .finding import Finding
from .options import Show
from .side import Side, fresh_pair

FEWEST_PAIRS = 5  # of workers; a case that is still in doubt gets more, one at a time
ENOUGH_PAIRS = 12
MOST_PAIRS = 16  # for a case that is unsure with its estimate past the threshold
MOST_CONFIRMATIONS = 3  # noise can lift a real 1.5% over a threshold of 2% twice, but seldom more
SAMPLE_SECONDS = 0.002
READING_SECONDS = 0.075  # of samples, for one case in one pair of workers
FEWEST_SAMPLES = 4  # of each side in a reading, over all seeds
# Fewer cases than this share out its time, so a doubtful one gets more and longer readings.
# A larger suite gets as many more while not one of its cases is judged.
SMALL_SUITE = 4
SPARE_SECONDS = 60.0  # of samples, past which a case gets no such extra readings
SET_UP_FACTOR = 20  # a reading also ends once untimed work has made it this many times as long


def time_cases(
    findings: list[Finding], old: Side, new: Side, show: Show, confirm: bool = True
) -> None:
    """Give each finding its ratio and, unless it has one, its verdict."""
    latest = _measure(findings, len(findings), old, new, show, confirming=False)
    suspects = [f for f, found in latest.items() if found.verdict == "slower" and not f.verdict]
    unproved = suspects
    for _ in range(MOST_CONFIRMATIONS * confirm):
        latest |= _measure(unproved, len(findings), old, new, show, confirming=True)
        unproved = [f for f in unproved if latest[f].marginal and not f.verdict]
    for finding, found in latest.items():
        finding.ratio, finding.low, finding.high = map(math.exp, found.interval)
        finding.decide(found.verdict, _why(found, finding in suspects))


def _measure(
    findings: list[Finding], cases: int, old: Side, new: Side, show: Show, confirming: bool
) -> dict[Finding, Judgement]:
    share = max(1, SMALL_SUITE // max(cases, 1))
    readings: dict[Finding, list[Reading]] = {finding: [] for finding in findings}
    judged: dict[Finding, Judgement] = {}
    hash_seeds = itertools.cycle({seed % HASH_SEEDS for f in findings for seed in f.timed_seeds})
    pair = 0
    while readings:
        seconds = READING_SECONDS * (share if pair >= FEWEST_PAIRS else 1)
        hash_seed = next(hash_seeds)
        sides = [replace(side, hash_seed=hash_seed) for side in (old, new)]
        with fresh_pair(*sides) as pool:
            for finding in random.sample(list(readings), len(readings)):
                doing = "confirming" if confirming else "timing"
                show(f"{doing} {finding.name}", pair, max(MOST_PAIRS, pair + 2))
                if reading := _read(finding, pool, sides, seconds):
                    readings[finding].append(reading)
                else:
                    del readings[finding]
        pair += 1
        if pair < FEWEST_PAIRS:
            continue
        judged |= {f: evidence.judge(own, f.threshold, cases) for f, own in readings.items()}
        is_stuck = len(judged) == cases and all(j.verdict == "unsure" for j in judged.values())
        more = SMALL_SUITE if is_stuck else share
        for finding in list(readings):
            if finding.verdict or pair >= _pairs_wanted(finding, judged[finding], more, confirming):
                del readings[finding]
    return judged


def _pairs_wanted(finding: Finding, found: Judgement, share: int, confirming: bool) -> int:
    if found.verdict == "unsure":
        looks_slower = found.interval.middle > math.log1p(finding.threshold)
        has_time = finding.sampling_seconds < SPARE_SECONDS
        return (MOST_PAIRS if looks_slower else ENOUGH_PAIRS) * (share if has_time else 1)
    is_clearly_slower = found.verdict == "slower" and not found.marginal
    return ENOUGH_PAIRS if confirming and not is_clearly_slower else FEWEST_PAIRS


def _why(found: Judgement, suspected: bool) -> str:
    if found.verdict == "slower":
        if found.part:
            return f"the ratio is that {found.part}"
        return "by wall time, not CPU time: a new wait, or a lost thread" if found.by_wall else ""
    if suspected:
        return "slower at first, but not with new workers"
    return "the interval is too wide" if found.verdict == "unsure" else ""


def _read(finding: Finding, pool: WorkerPool, sides: list[Side], seconds: float) -> Reading | None:
    """One reading of every seed, or None after deciding the case because a solve failed."""
    old, new = sides
    seeds = random.sample(finding.timed_seeds, len(finding.timed_seeds))
    first = {s: pool.solve(s, s.request(finding.case, seeds[0])) for s in random.sample(sides, 2)}
    pinned = [] if any(outcome.threaded for outcome in first.values()) else sides
    times = {}
    with on_one_core([pool.worker(side).usage for side in pinned]):
        for seed in seeds:
            taken = _samples(finding, pool, sides, seed, seconds / len(seeds))
            for side in (new, old):
                for last in (first[side], taken[side][-1]):
                    if last.status not in FINISHED:
                        note = f"{last.status} on a repeat in {side.name} {last.message}"
                        finding.decide("broken" if side is new else "unsure", note.strip())
                        return None
            samples = [*taken[old], *taken[new]]
            finding.sampling_seconds += sum(o.cpu_seconds * o.iterations for o in samples)
            before, after = ([(o.cpu_seconds, o.seconds) for o in taken[side]] for side in sides)
            times[seed] = before, after
    reading = evidence.read(times)
    if finding.remembers:
        cold = evidence.log_ratio(first[new].cpu_seconds, first[old].cpu_seconds)
        return reading._replace(parts={"of the first call, whose result is kept": cold})
    return reading


def _samples(
    finding: Finding, pool: WorkerPool, sides: list[Side], seed: int, seconds: float
) -> dict[Side, list[Outcome]]:
    fewest = math.ceil(FEWEST_SAMPLES / len(finding.timed_seeds))
    give_up_at = time.monotonic() + SET_UP_FACTOR * seconds
    is_late = False

    def sample(side: Side) -> Outcome:
        nonlocal is_late
        request = side.request(finding.case, seed) | {"min_seconds": SAMPLE_SECONDS}
        outcome = pool.solve(side, request)
        is_late = time.monotonic() > give_up_at  # fixed between rounds, so both sides agree
        return outcome

    def wanted(side: Side, taken: Mapping[Side, Sequence[Outcome]]) -> bool:
        samples = [outcome for own in taken.values() for outcome in own]
        # By wall time too, or a solver that sleeps would be sampled for ever.
        batches = (max(each.cpu_seconds, each.seconds / 4) * each.iterations for each in samples)
        is_short = sum(max(batch, SAMPLE_SECONDS / 2) for batch in batches) < seconds
        is_due = len(taken[side]) < fewest or (is_short and not is_late)
        return is_due and all(outcome.status in FINISHED for outcome in samples)

    return take_turns(sides, sample, wanted)
