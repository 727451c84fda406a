"""`--instructions`: both sides' solves counted under callgrind, which no other load disturbs."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from ..analysis.statistics import Interval
from ..analysis.verdicts import by_time
from ..sampling.turns import FINISHED
from ..worker.pool import WorkerPool
from . import callgrind
from .evidence import PART_THRESHOLD
from .finding import Finding
from .options import Show
from .side import Side, fresh_pair

COUNTS = 3  # of each seed: a garbage collection or another thread may fall into one
SHORTEST_SECONDS = 1e-3  # a quicker pytest benchmark is looped, or the lab's own work would show
_VALGRIND_BYTES = 2**30


class _Uncountable(Exception):
    pass


def count_cases(findings: list[Finding], old: Side, new: Side, show: Show) -> list[Finding]:
    """Give each finding its ratio and verdict. Returns those that have to be timed instead."""
    sides = [replace(side, counting=True) for side in (old, new)]
    uncounted = []
    with ThreadPoolExecutor(2) as threads, fresh_pair(*sides) as pool:
        for done, finding in enumerate(findings):
            show(f"counting {finding.name}", done, len(findings))
            jobs = [threads.submit(_count, finding, pool, side) for side in sides]
            faults = [job.exception() for job in jobs]
            if fault := next((each for each in faults if isinstance(each, _Uncountable)), None):
                finding.remark(f"timed, not counted: {fault}")
                uncounted.append(finding)
            else:
                _judge(finding, *(job.result() for job in jobs))
    return uncounted


def _count(finding: Finding, pool: WorkerPool, side: Side) -> list[list[int]]:
    """The counts of each seed."""
    if finding.remembers:
        raise _Uncountable("it keeps results from call to call")
    stretched = {
        "time_limit": finding.case["time_limit"] * callgrind.SLOWDOWN,
        "memory_bytes": finding.case["memory_bytes"] + _VALGRIND_BYTES,
        "calls": math.ceil(SHORTEST_SECONDS / max(finding.solve_seconds, 1e-6)),
    }
    folder, counted = side.beside("counts"), []
    for seed in finding.timed_seeds:
        for is_on, repeats in ((False, 1), (True, COUNTS)):
            callgrind.switch(folder, is_on)
            for _ in range(repeats):
                outcome = pool.solve(side, side.request(finding.case, seed) | stretched)
                if outcome.status not in FINISHED:
                    raise _Uncountable(f"under valgrind, {outcome.status} {outcome.message}")
        if not (counts := callgrind.counts(folder)):
            pool.retire(side)  # its children would be taken for the next case's
            raise _Uncountable("it runs other processes, which callgrind does not follow")
        counted.append(counts)
    return counted


def _judge(finding: Finding, old: list[list[int]], new: list[list[int]]) -> None:
    """The least count of a seed is its work; the next least shows how far counts differ."""
    (before, before_next), (after, after_next) = (
        [sum(sorted(counts)[rank] for counts in side) for rank in (0, 1)] for side in (old, new)
    )
    ratios = after / before, after / before_next, after_next / before
    finding.ratio, finding.low, finding.high = ratios
    verdict = by_time(Interval(*map(math.log, ratios)), finding.threshold)
    by_seed = zip(old, new, finding.timed_seeds, strict=True)
    worst, seed = max((min(now) / min(then), seed) for then, now, seed in by_seed)
    if verdict == "slower":
        finding.decide(verdict, f"more instructions: {before:,} before, {after:,} now")
    elif worst > 1 + max(finding.threshold, PART_THRESHOLD):
        finding.decide("slower", f"{worst:.2f} times the instructions on seed {seed}")
    else:
        finding.decide(verdict, "its count differs from solve to solve" * (verdict == "unsure"))
