"""From paired samples to a verdict. Pure arithmetic on logarithms of new time ÷ old time.

Each process has a bias of its own that no number of samples removes. So a pair of workers
gives one reading, and the interval is over the readings.
"""

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..analysis.statistics import Interval, interval
from ..analysis.verdicts import by_time

FALSE_ALARM_RATE = 0.002  # of a whole check, however many cases it has
WALL_THRESHOLD = 0.10  # wall time is noisier, and is there for sleeps and lost threads
PART_THRESHOLD = 0.50  # for one seed or the first call, which the case's total could hide
TRIM = 1 / 6  # from each end: a busy machine gives a few wild readings

Times = Sequence[tuple[float, float]]  # the CPU and wall seconds of one side's samples


class Reading(NamedTuple):
    """One pair of workers on one case."""

    cpu: float
    wall: float
    parts: Mapping[str, float] = {}  # of CPU time, by the words that name the part


class Judgement(NamedTuple):
    verdict: str
    interval: Interval
    by_wall: bool = False
    marginal: bool = False  # slower, but perhaps by less than the threshold
    part: str = ""  # the interval is this part's


def read(seeds: Mapping[int, tuple[Times, Times]]) -> Reading:
    """A reading from each seed's paired samples, the old side's and the new side's.

    Its ratios are of the time for all seeds together, so a difference between seeds is no noise.
    Wall time is taken at its least, in the samples that no other process cut into.
    """
    parts, weights = {}, []
    for seed, (old, new) in seeds.items():
        pairs = zip(old, new, strict=True)
        parts[f"on seed {seed}"] = statistics.median(log_ratio(n[0], o[0]) for o, n in pairs)
        weights.append(max(statistics.median(cpu for cpu, _ in old), 1e-9))
    cpu = math.log(statistics.fmean([math.exp(part) for part in parts.values()], weights))
    old_wall, new_wall = (
        sum(min(wall for _, wall in times) for times in side)
        for side in zip(*seeds.values(), strict=True)
    )
    return Reading(cpu, log_ratio(new_wall, old_wall), parts if len(parts) > 1 else {})


def log_ratio(new: float, old: float) -> float:
    return math.log(max(new, 1e-9) / max(old, 1e-9))


def tail_chance(cases: int) -> float:
    """The chance that one measuring may wrongly say `slower`.

    An alarm needs two independent measurings to agree, and each case has two clocks.
    """
    return min(0.025, math.sqrt(FALSE_ALARM_RATE / (2 * cases)))


def judge(readings: Sequence[Reading], threshold: float, cases: int) -> Judgement:
    tail = tail_chance(cases)
    cpu = interval([reading.cpu for reading in readings], tail, TRIM)
    wall = interval([reading.wall for reading in readings], tail, TRIM)
    if (verdict := by_time(cpu, threshold)) == "slower":
        return Judgement(verdict, cpu, marginal=cpu.low <= math.log1p(threshold))
    if wall.middle > math.log1p(max(threshold, WALL_THRESHOLD)):
        return Judgement("slower" if wall.low > 0 else "unsure", wall, by_wall=True)
    parts = [
        (interval([reading.parts[name] for reading in readings], tail, TRIM), name)
        for name in readings[0].parts
    ]
    if parts and (worst := max(parts))[0].middle > math.log1p(max(threshold, PART_THRESHOLD)):
        return Judgement("slower" if worst[0].low > 0 else "unsure", worst[0], part=worst[1])
    is_harmless = verdict == "unsure" and cpu.high <= math.log1p(threshold)  # and perhaps a gain
    return Judgement("same" if is_harmless else verdict, cpu)
